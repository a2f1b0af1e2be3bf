import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";

const V8_DEFAULT_TIERING_BUDGET = 1_800_000;

export function compileQuickJs(): WebAssembly.Module {
  const file = createRequire(import.meta.url).resolve("quickjs-wasi/quickjs.wasm");
  return new WebAssembly.Module(readFileSync(file));
}

/**
 * Compiles QuickJS with a high tiering budget, so that V8 optimizes it only under heavy use. By
 * default V8 starts optimizing during boot, which takes longer than a small Act and delays process
 * exit.
 */
export function compileForShortUse(): WebAssembly.Module {
  setFlagsFromString("--wasm-tiering-budget=2000000000");
  const wasm = compileQuickJs();
  // Restore the flag: bytecode caches, including Node's, are valid only under the flags that they
  // were created with.
  setFlagsFromString(`--wasm-tiering-budget=${V8_DEFAULT_TIERING_BUDGET}`);
  return wasm;
}
