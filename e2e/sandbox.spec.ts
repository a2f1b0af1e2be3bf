import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test as base, type Page } from "@playwright/test";
import { build, preview } from "vite";
import { createScriptImportsPlugin } from "../build/script-plugin.ts";
import { FAULT_CASES } from "../src/worker-sandbox/corpus/testing/fault-cases.ts";
import {
  serializeForComparison,
  readGoldenRecords,
  CORPUS_PROGRAMS,
} from "../src/worker-sandbox/corpus/testing/programs.ts";
import {
  ENGINE_NAMES,
  type SamplePreviewOptions,
} from "../src/worker-sandbox/corpus/testing/preview-sample.ts";

/**
 * Serves the real session and workers without the UI, so that a Function can skip the type checker.
 */
const test = base.extend<object, { harness: string }>({
  harness: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads fixture dependencies from it.
    async ({}, provideFixture) => {
      const outDir = mkdtempSync(join(tmpdir(), "ringside-engines-"));
      const viteConfig = {
        configFile: false,
        root: "e2e/sandbox",
        logLevel: "error",
        build: { outDir },
      } as const;
      await build({
        ...viteConfig,
        plugins: [createScriptImportsPlugin()],
        worker: { format: "es", plugins: () => [createScriptImportsPlugin()] },
      });
      const previewServer = await preview({
        ...viteConfig,
        preview: { host: "127.0.0.1", port: 0 },
      });
      await provideFixture(previewServer.resolvedUrls!.local[0]!);
      await previewServer.close();
      rmSync(outDir, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

test.use({ timezoneId: "America/Los_Angeles" });
test.beforeEach(({ page, harness }) => page.goto(harness).then(() => {}));

const previewInPage = async (page: Page, options: SamplePreviewOptions) =>
  JSON.parse(
    await page.evaluate(
      (sampleOptions) => Reflect.get(globalThis, "previewSampleAsJson")(sampleOptions),
      options,
    ),
  );

for (const engine of ENGINE_NAMES) {
  test(
    `RULE-13: the ${engine} engine produces the same records as in Node @firefox`,
    { tag: "@smoke" },
    async ({ page }) => {
      const goldenRecords = readGoldenRecords();
      for (const { name, body } of CORPUS_PROGRAMS) {
        expect
          .soft(serializeForComparison(await previewInPage(page, { body, engine })), name)
          .toBe(goldenRecords[name]);
      }
    },
  );

  test(`RULE-15: on the ${engine} engine each fault case has its expected outcome, and the next Act succeeds @firefox`, async ({
    page,
  }) => {
    for (const { name, expected, interpreterOnly, ...options } of FAULT_CASES) {
      if (interpreterOnly && engine === "native") continue;
      expect.soft(await previewInPage(page, { ...options, engine }), name).toMatchObject(expected);
      expect
        .soft(await previewInPage(page, { body: "return 1;", engine }), name)
        .toMatchObject({ value: 1 });
    }
  });
}
