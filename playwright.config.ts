import { defineConfig } from "@playwright/test";
import { chromiumOptions, findExecutable } from "./build/browser.ts";

const firefoxPath = process.env.FIREFOX ?? findExecutable("firefox", "firefox-esr");

// The tests run against dist/site, so build it first. e2e/support serves it on a free port.
export default defineConfig({
  testDir: "e2e",
  workers: 2,
  retries: 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 720 }, actionTimeout: 30_000, serviceWorkers: "block" },
  projects: [
    // `npm test` runs this project, and `npm run test:soak` the other two.
    { name: "smoke", grep: /@smoke/, use: { launchOptions: chromiumOptions } },
    { name: "chromium", grepInvert: /@smoke/, use: { launchOptions: chromiumOptions } },
    {
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        ...(firefoxPath && {
          channel: "moz-firefox",
          launchOptions: { executablePath: firefoxPath },
        }),
      },
    },
  ],
});
