import { defineConfig } from "vitest/config";
import baseConfig from "../vitest.config.ts";

// Checks that use external data or the installed package. `npm test` does not run them.
export default defineConfig({
  ...baseConfig,
  test: {
    ...baseConfig.test,
    include: [".ci/checks/*.test.ts"],
    testTimeout: 600_000,
    maxWorkers: 2,
  },
});
