import { resolve } from "node:path";
import type { Plugin } from "vite";

/** Resolves our own imports of "zod" to `zod-jitless.ts`. */
export function createZodPlugin(): Plugin {
  return {
    name: "zod-jitless",
    enforce: "pre",
    resolveId: {
      filter: { id: /^zod$/ },
      handler: (_, importer) =>
        importer?.includes("node_modules")
          ? undefined
          : { id: resolve("build/zod-jitless.ts"), moduleSideEffects: true },
    },
  };
}
