import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { createCspPlugin } from "./build/csp-plugin.ts";
import { createExamplesPlugin } from "./build/examples-plugin.ts";
import { createOfflinePlugins } from "./build/offline-plugin.ts";
import { createStripMonacoWorkerPlugin } from "./build/strip-monaco-worker-plugin.ts";
import { createScriptImportsPlugin } from "./build/script-plugin.ts";
import { createZodPlugin } from "./build/zod-plugin.ts";

/**
 * These do nothing by being imported, so an index file costs the page only what it takes from it.
 */
const SIDE_EFFECT_FREE_PATTERN =
  /src\/(kernel-sim|recipes|languages|workspace|journal|host)\/.*\.ts$/;

export default defineConfig({
  base: "./",
  plugins: [
    react(),
    createScriptImportsPlugin(),
    createExamplesPlugin(),
    createZodPlugin(),
    createStripMonacoWorkerPlugin(),
    createCspPlugin(),
    createOfflinePlugins(),
  ],
  worker: { format: "es", plugins: () => [createScriptImportsPlugin(), createZodPlugin()] },
  server: { open: true },
  // Found late, a worker's dependencies would reload the page under its first visitor.
  optimizeDeps: { entries: ["index.html", "src/**/*.worker.ts"] },
  build: {
    outDir: "dist/site",
    // The first releases with light-dark() and CSS nesting.
    target: ["chrome123", "firefox128", "safari17.5"],
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // TypeScript and Monaco are large, and load after first paint.
    chunkSizeWarningLimit: 8000,
    rolldownOptions: {
      checks: { moduleLevelDirective: false, ineffectiveChunkOptimization: false },
      treeshake: { moduleSideEffects: [{ test: SIDE_EFFECT_FREE_PATTERN, sideEffects: false }] },
      output: { codeSplitting: { groups: [{ name: "page", tags: ["$initial"] }] } },
    },
  },
});
