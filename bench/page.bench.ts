// Benchmarks the page, in Chromium on the built site.
// PAGE_WORK=name,name runs only those entries of `BENCHMARKS`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium, type Browser } from "@playwright/test";
import { chromiumOptions } from "../build/browser.ts";
import { RingsidePage } from "../e2e/support/ringside-page.ts";
import { serveSite } from "../e2e/support/site.ts";
import { summarizeSamples, type BenchmarkRow } from "./measure.ts";
import { installProbes } from "./page/probes.ts";
import { createManyDeclarationsWorkspace, createManyObjectsWorkspace } from "./page/workspaces.ts";

/** Returns a page with an empty cache and store. Default `directory`: the first example. */
type PageOpener = (directory?: string) => Promise<RingsidePage>;

const SETTLE_MS = 3000;

function buildRow(
  scenarioName: string,
  samples: number[],
  maxValue: number,
  statistic: "median" | "p95" = "median",
  unit = "ms",
): BenchmarkRow {
  const timing = summarizeSamples(samples);
  const target = {
    text: `${maxValue} ${unit}${statistic === "p95" ? " at p95" : ""}`,
    isMet: timing[statistic] <= maxValue,
  };
  const p95 = samples.length > 1 ? timing.p95 : undefined;
  return {
    scenario: `Page: ${scenarioName}`,
    implementation: "Ringside",
    median: timing.median,
    p95,
    unit,
    target,
  };
}

async function benchmarkFirstVisit(openPage: PageOpener): Promise<BenchmarkRow[]> {
  const [timeSamples, sizeSamples]: [number[], number[]] = [[], []];
  for (let visitIndex = 0; visitIndex < 7; visitIndex++) {
    const { page } = await openPage();
    await page.addInitScript(() => {
      const diffPaintTime = probes
        .pressButton("Preview")
        .then(() =>
          probes.waitForPaint(() => probes.getRegionText("Edit-set").includes("Product 46")),
        );
      // The skeleton in index.html is painted without scripts, so measure the workspace's first
      // paint.
      const workspaceOpenTime = probes.waitUntil(() => document.querySelector("main"));
      Object.assign(globalThis, { diffPaintTime, workspaceOpenTime });
    });
    await page.goto("./");
    timeSamples.push(await page.evaluate<number>("diffPaintTime"));
    const scriptPaths = await page.evaluate(
      (workspaceOpenTime) => {
        const resourceTimings = performance.getEntriesByType(
          "resource",
        ) as PerformanceResourceTiming[];
        // Worker scripts do not block painting.
        const earlyResources = resourceTimings.filter(
          (resourceTiming) =>
            resourceTiming.startTime < workspaceOpenTime && !resourceTiming.name.includes("worker"),
        );
        return earlyResources.flatMap(({ name }) => /assets\/.+\.js$/.exec(name)?.[0] ?? []);
      },
      await page.evaluate<number>("workspaceOpenTime"),
    );
    sizeSamples.push(
      scriptPaths.reduce(
        (totalBytes, path) => totalBytes + gzipSync(readFileSync(`dist/site/${path}`)).length,
        0,
      ) / 1000,
    );
    await page.context().close();
  }
  return [
    buildRow("from navigation to the first example's diff, empty cache", timeSamples, 1500),
    buildRow("gzipped script before first paint", [Math.max(...sizeSamples)], 300, "median", "KB"),
  ];
}

async function benchmarkPreviews(openPage: PageOpener): Promise<BenchmarkRow[]> {
  const ringsidePage = await openPage();
  await ringsidePage.open();
  await ringsidePage.editor.waitFor();
  await ringsidePage.page.waitForTimeout(SETTLE_MS);
  const samples = await ringsidePage.page.evaluate(async () => {
    const durationsMs = [];
    for (let runIndex = 0; runIndex < 120; runIndex++) {
      const startMs = performance.now();
      await probes.pressButton("Preview");
      durationsMs.push(
        (await probes.waitForPaint(() => probes.getRegionText("Edit-set").includes("Product 46"))) -
          startMs,
      );
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return durationsMs.slice(20);
  });
  return [
    buildRow("from Preview to the diff", samples, 50, "p95"),
    ...(await benchmarkKeystrokes(ringsidePage, "")),
  ];
}

/**
 * Types at the end of the active Function: first a letter that causes a type error, then digits
 * that change its log output.
 */
async function benchmarkKeystrokes(
  ringsidePage: RingsidePage,
  labelSuffix: string,
): Promise<BenchmarkRow[]> {
  const { page } = ringsidePage;
  const collectKeystrokeSamples = async (
    measureKeystroke: (runIndex: number) => Promise<number>,
  ): Promise<number[]> => {
    const samples = [];
    for (let runIndex = 0; runIndex < 15; runIndex++) {
      await page.waitForTimeout(400);
      samples.push(await measureKeystroke(runIndex));
    }
    return samples.slice(3);
  };
  const measureLatencyUntil = (conditionSource: string): Promise<number> =>
    page.evaluate<number>(
      `probes.waitForPaint(() => ${conditionSource}).then((paintTime) => paintTime - probes.lastKeyTimeMs)`,
    );
  const ERROR_MARKER_QUERY = `document.querySelector(".squiggly-error")`;

  await ringsidePage.editor.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("console.log(Math.PI, 1)");
  for (const _ of ", 1)") await page.keyboard.press("ArrowLeft");
  const errorSamples = await collectKeystrokeSamples(async () => {
    const [latencyMs] = await Promise.all([
      measureLatencyUntil(ERROR_MARKER_QUERY),
      page.keyboard.press("x"),
    ]);
    await Promise.all([
      measureLatencyUntil(`!${ERROR_MARKER_QUERY}`),
      page.keyboard.press("Backspace"),
    ]);
    return latencyMs;
  });

  await page.getByRole("switch", { name: "Auto" }).click();
  await ringsidePage.previewAction();
  await ringsidePage.editor.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowLeft");
  const previewSamples = await collectKeystrokeSamples(async (runIndex) => {
    const logCondition = `probes.getRegionText("Logs").includes(" 1${"0".repeat(runIndex + 1)}")`;
    return (await Promise.all([measureLatencyUntil(logCondition), page.keyboard.press("0")]))[0];
  });
  return [
    buildRow(`from a keystroke to its type error${labelSuffix}`, errorSamples, 300),
    buildRow(`from a keystroke to a new preview${labelSuffix}`, previewSamples, 300),
  ];
}

async function benchmarkManyEdits(openPage: PageOpener): Promise<BenchmarkRow[]> {
  const ringsidePage = await openPage(createManyObjectsWorkspace(100_000));
  const { page } = ringsidePage;
  await ringsidePage.editor.waitFor();
  const measureLongestTask = async (task: () => Promise<void>): Promise<number[]> => {
    await page.waitForTimeout(SETTLE_MS);
    await page.evaluate("probes.longestTaskMs = 0");
    await task();
    await page.waitForTimeout(500);
    return [await page.evaluate<number>("probes.longestTaskMs")];
  };
  const scrollDown = async (): Promise<void> => {
    for (let iterationIndex = 0; iterationIndex < 60; iterationIndex++)
      await page.mouse.wheel(0, iterationIndex < 30 ? 400 : 60_000);
  };
  const diffSamples = await measureLongestTask(async () => {
    await page.evaluate(() => probes.pressButton("Preview"));
    assert.match(await page.evaluate(() => probes.getRegionText("Result")), /100,000 edits/);
    await ringsidePage.getRegion("Edit-set").hover();
    await scrollDown();
  });
  const tableSamples = await measureLongestTask(async () => {
    await ringsidePage.openExplorerItem("Kinds", "Item");
    await page.getByRole("row").filter({ hasText: "Item 3" }).first().hover();
    await scrollDown();
  });
  // The browser reports only tasks of 50 ms or more, so 0 means that there were none.
  return [
    buildRow("longest task, diff of 100,000 edits", diffSamples, 100),
    buildRow("longest task, table of 100,000 objects", tableSamples, 100),
  ];
}

async function benchmarkLargeWorkspace(openPage: PageOpener): Promise<BenchmarkRow[]> {
  const ringsidePage = await openPage(createManyDeclarationsWorkspace(200, 500));
  const timeToEditableMs = await ringsidePage.page.evaluate(() =>
    probes.waitForPaint(() => document.querySelector(".view-line")),
  );
  await ringsidePage.previewAction();
  await ringsidePage.page.waitForTimeout(3 * SETTLE_MS);
  const labelSuffix = ", 200 kinds and 500 Functions";
  return [
    buildRow(`from navigation to editable${labelSuffix}`, [timeToEditableMs], 5000),
    ...(await benchmarkKeystrokes(ringsidePage, labelSuffix)),
  ];
}

async function benchmarkManyActs(openPage: PageOpener, browser: Browser): Promise<BenchmarkRow[]> {
  const ringsidePage = await openPage(createManyObjectsWorkspace(1));
  const { page } = ringsidePage;
  await ringsidePage.editor.waitFor();
  const measureRssAfterActs = async (actCount: number): Promise<number> => {
    await page.evaluate(async (actCount) => {
      for (let actIndex = 0; actIndex < actCount; actIndex++) {
        await probes.pressButton("Preview");
        if (actIndex % 10 === 9) await probes.pressButton("Apply");
      }
    }, actCount);
    for (const thread of [page, ...page.workers()])
      await thread.evaluate("gc({ flavor: 'last-resort' })");
    const { processInfo } = await (
      await browser.newBrowserCDPSession()
    ).send("SystemInfo.getProcessInfo");
    const processIds = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
    const rssOutput = execFileSync("ps", ["-o", "rss=", "-p", processIds.join()], {
      encoding: "utf8",
    });
    return Math.max(...rssOutput.trim().split(/\s+/).map(Number));
  };
  const [initialRss, finalRss] = [await measureRssAfterActs(1000), await measureRssAfterActs(9000)];
  assert.match(await page.evaluate(() => probes.getRegionText("Edit-set")), /stock9991000/);
  return [
    buildRow(
      "memory after 10,000 Acts (a tenth applied), against that after 1,000",
      [finalRss / initialRss],
      1.1,
      "median",
      "×",
    ),
  ];
}

const BENCHMARKS = {
  firstVisit: benchmarkFirstVisit,
  previews: benchmarkPreviews,
  manyEdits: benchmarkManyEdits,
  largeWorkspace: benchmarkLargeWorkspace,
  manyActs: benchmarkManyActs,
};

export default async function benchmarkPage(): Promise<BenchmarkRow[]> {
  const siteServer = await serveSite();
  const browser = await chromium.launch({
    ...chromiumOptions,
    args: [...chromiumOptions.args, "--js-flags=--expose-gc"],
  });
  const openPage: PageOpener = async (directory) => {
    const context = await browser.newContext({ baseURL: siteServer.url, serviceWorkers: "block" });
    await context.addInitScript(installProbes);
    const ringsidePage = new RingsidePage(await context.newPage());
    if (directory === undefined) return ringsidePage;
    await ringsidePage.open();
    await ringsidePage.openDirectory(directory);
    rmSync(directory, { recursive: true });
    return ringsidePage;
  };
  const rows = [];
  for (const [name, runBenchmark] of Object.entries(BENCHMARKS)) {
    if (process.env.PAGE_WORK?.includes(name) === false) continue;
    rows.push(...(await runBenchmark(openPage, browser)));
    for (const context of browser.contexts()) await context.close();
  }
  await browser.close();
  siteServer.close();
  return rows;
}
