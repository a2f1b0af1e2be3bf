import { defineConfig } from "vitest/config";
import { createExamplesPlugin } from "./build/examples-plugin.ts";
import { createScriptImportsPlugin } from "./build/script-plugin.ts";

export default defineConfig({
  plugins: [createScriptImportsPlugin(), createExamplesPlugin()],
  test: {
    include: ["{src,examples,docs}/**/*.test.ts"],
    setupFiles: ["build/test-setup.ts"],
    tags: [{ name: "soak", description: "Crash, load and other long tests: npm run test:soak" }],
    maxWorkers: "100%",
    // Test files share a process, which then loads each module and compiles QuickJS only once.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
