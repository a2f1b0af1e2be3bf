import { createRequire } from "node:module";
import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { createCompiler } from "./checker/compiler";
import type { TypeScript } from "./compiler-options";
import { readLib } from "./read-lib";

// `import` would first scan the 9 MB CommonJS module for its named exports.
const ts = createRequire(import.meta.url)("typescript") as TypeScript;

expose(createCompiler(ts, readLib), nodeEndpoint(parentPort!));
