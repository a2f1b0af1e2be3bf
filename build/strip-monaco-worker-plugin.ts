import type { Plugin } from "vite";

const MONACO_WORKER_PATTERN = /createWorker: \(\) => new Worker\(.*/;

/**
 * Removes Monaco's built-in TypeScript worker. The page supplies its own, so the built-in one would
 * never run but would add 7 MB to the site.
 */
export function createStripMonacoWorkerPlugin(): Plugin {
  return {
    name: "strip-monaco-worker",
    enforce: "pre",
    transform: {
      filter: { id: /monaco-editor.*typescript\/workerManager\.js$/ },
      handler: (code) => ({ code: code.replace(MONACO_WORKER_PATTERN, ""), map: null }),
    },
  };
}
