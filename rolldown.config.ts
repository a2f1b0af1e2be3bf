import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { defineConfig, type OutputOptions, type RolldownOptions } from "rolldown";
import { viteImportGlobPlugin } from "rolldown/experimental";
import { createExamplesPlugin } from "./build/examples-plugin.ts";
import { createScriptImportsPlugin } from "./build/script-plugin.ts";
import { createZodPlugin } from "./build/zod-plugin.ts";
import manifest from "./package.json" with { type: "json" };

const sourcePaths = readdirSync("src", { recursive: true, encoding: "utf8" }).map(
  (path) => `src/${path.replaceAll("\\", "/")}`,
);
const findSourcePaths = (pattern: RegExp): string[] =>
  sourcePaths.filter((path) => pattern.test(path));

/** Each entry `NAME.ts` is found at run time as `#built/NAME`. */
function createBundleOptions(entries: readonly string[], output: OutputOptions): RolldownOptions {
  return {
    input: Object.fromEntries(entries.map((path) => [basename(path, ".ts"), path])),
    platform: "node",
    // Everything else is bundled, as one file loads several times faster than hundreds.
    external: Object.keys(manifest.dependencies).filter((name) => name !== "quickjs-wasi"),
    // An index file then brings in only what is used of it.
    treeshake: {
      moduleSideEffects: [{ test: /\/src\/.*\.ts$/, external: false, sideEffects: false }],
    },
    plugins: [
      createScriptImportsPlugin(),
      createExamplesPlugin(),
      createZodPlugin(),
      viteImportGlobPlugin({ root: process.cwd() }),
    ],
    output: { dir: "dist/node", ...output },
  };
}

// A script is CommonJS, as only that can be run from cached bytecode. Each is bundled alone, so
// that it has no more of the kernel than it uses.
const scriptOutputOptions: OutputOptions = {
  format: "cjs",
  strict: true,
  dynamicImportInCjs: false,
  entryFileNames: "[name].js",
  chunkFileNames: "[name]-[hash].script.js",
  minify: { mangle: false },
};

export default defineConfig([
  createBundleOptions(findSourcePaths(/(\.node-worker|^src\/cli\/ringside|^src\/library)\.ts$/), {
    cleanDir: true,
  }),
  ...findSourcePaths(/\.script\.ts$/).map((path) =>
    createBundleOptions([path], scriptOutputOptions),
  ),
]);
