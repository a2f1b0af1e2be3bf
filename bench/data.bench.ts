// Benchmarks 100,000 objects in the page and in a session, and up to 1,000,000 in the CLI.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../build/browser.ts";
import { RingsidePage } from "../e2e/support/ringside-page.ts";
import { serveSite } from "../e2e/support/site.ts";
import { openSession } from "../src/host/node";
import { readWorkspaceDirectory } from "../src/workspace/node";
import { summarizeSamples, type BenchmarkRow } from "./measure.ts";
import { installProbes } from "./page/probes.ts";
import { createManyObjectsWorkspace } from "./page/workspaces.ts";

const OBJECT_COUNT = 100_000;
const implementationName = "Ringside";
const getTotalStock = (itemCount: number): number =>
  Array.from({ length: itemCount }, (_, index) => index % 97).reduce((a, b) => a + b);

async function measureDuration(task: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await task();
  return performance.now() - startMs;
}

async function benchmarkPage(directory: string): Promise<BenchmarkRow[]> {
  const [siteServer, browser] = [await serveSite(), await chromium.launch(chromiumOptions)];
  const context = await browser.newContext({ baseURL: siteServer.url, serviceWorkers: "block" });
  await context.addInitScript(installProbes);
  const page = await context.newPage();
  const ringsidePage = new RingsidePage(page);
  await ringsidePage.open();
  await ringsidePage.openDirectory(directory);
  await ringsidePage.openExplorerItem("Kinds", "Item");
  await page.getByText("100,000 objects").waitFor();

  const openSamples = [];
  for (let visitIndex = 0; visitIndex < 5; visitIndex++) {
    await page.reload({ waitUntil: "commit" });
    openSamples.push(
      await page.evaluate(() =>
        probes.waitForPaint(() => document.querySelector(".grid")?.textContent.includes("Item 3")),
      ),
    );
    await page.waitForTimeout(3000);
  }
  const frameRate = await page.getByRole("grid").evaluate(async (grid) => {
    const startMs = performance.now();
    let frameCount = 0;
    for (; performance.now() - startMs < 3000; frameCount++) {
      grid.scrollTop += 90;
      await new Promise(requestAnimationFrame);
    }
    return frameCount / 3;
  });
  const previewMs = await measureDuration(() => page.evaluate(() => probes.pressButton("Preview")));
  const applyMs = await measureDuration(() => page.evaluate(() => probes.pressButton("Apply")));
  assert.match(await page.evaluate(() => probes.getRegionText("Result")), /100,000 edits.*Applied/);
  await browser.close();
  siteServer.close();

  const openTiming = summarizeSamples(openSamples);
  return [
    {
      scenario: "Page: from navigation to a table of 100,000 objects",
      implementation: implementationName,
      ...openTiming,
      target: { text: "2 s", isMet: openTiming.median < 2000 },
    },
    {
      scenario: "Page: scrolling it, three rows a frame",
      implementation: implementationName,
      median: frameRate,
      unit: "frames/s",
      target: { text: "50", isMet: frameRate >= 50 },
    },
    {
      scenario: "Page: previewing an Act that edits them all",
      implementation: implementationName,
      median: previewMs,
    },
    { scenario: "Page: applying it", implementation: implementationName, median: applyMs },
  ];
}

async function benchmarkDerivedSum(directory: string): Promise<BenchmarkRow[]> {
  const files = new Map(readWorkspaceDirectory(directory));
  const derivedYaml =
    "    derived:\n      worth: { type: number, expr: self.stock * self.price }\nfunctions:";
  files.set("ringside.yaml", files.get("ringside.yaml")!.replace("functions:", derivedYaml));
  const [coldSamples, warmSamples]: [number[], number[]] = [[], []];
  for (let runIndex = 0; runIndex < 5; runIndex++) {
    const session = await openSession({ files });
    const querySum = async (): Promise<unknown> =>
      (await session.query("Item.map(i, i.worth).sum()")).value;
    // Load the data file first, so that reading it is not timed.
    await session.query("size(Item)");
    let initialSum: unknown;
    coldSamples.push(await measureDuration(async () => (initialSum = await querySum())));
    for (let increment = 1; increment <= 5; increment++) {
      // Item 4 has a stock of 4 and a price of 1.
      const steps = [{ do: "Item.update", with: { id: "4", stock: 4 + increment } }];
      await session.act({ action: "objects.edit", input: { steps } });
      warmSamples.push(
        await measureDuration(async () =>
          assert.equal(await querySum(), Number(initialSum) + increment),
        ),
      );
    }
    await session.close();
  }
  const [coldTiming, warmTiming] = [summarizeSamples(coldSamples), summarizeSamples(warmSamples)];
  const scenarioName = "A sum over a derived prop of 100,000 objects";
  return [
    { scenario: scenarioName, implementation: "from cold", ...coldTiming },
    {
      scenario: scenarioName,
      implementation: "after a one-object edit",
      ...warmTiming,
      target: { text: "20× faster", isMet: coldTiming.median >= 20 * warmTiming.median },
    },
  ];
}

function measureCliQuery(itemCount: number): { time: number; memory: number } {
  const directory = createManyObjectsWorkspace(itemCount);
  const peakMemoryPath = join(directory, "peak");
  const reportScript = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(peakMemoryPath)}, String(process.resourceUsage().maxRSS)));`;
  const argv = [
    "--import",
    `data:text/javascript,${encodeURIComponent(reportScript)}`,
    "dist/node/ringside.js",
    "-w",
    directory,
  ];
  const samples = Array.from({ length: 3 }, () => {
    const startMs = performance.now();
    const { stdout, stderr } = spawnSync(
      process.execPath,
      [...argv, "query", "Item.map(i, i.stock).sum()"],
      { encoding: "utf8" },
    );
    const durationMs = performance.now() - startMs;
    assert.equal(Number(stdout), getTotalStock(itemCount), stderr);
    return durationMs;
  });
  const peakMegabytes = Number(readFileSync(peakMemoryPath, "utf8")) / 1000;
  rmSync(directory, { recursive: true });
  return { time: summarizeSamples(samples).median, memory: peakMegabytes };
}

export default async function benchmarkLargeData(): Promise<BenchmarkRow[]> {
  const directory = createManyObjectsWorkspace(OBJECT_COUNT);
  const rows = [...(await benchmarkDerivedSum(directory)), ...(await benchmarkPage(directory))];
  rmSync(directory, { recursive: true });
  const [smallResult, largeResult] = [
    measureCliQuery(OBJECT_COUNT),
    measureCliQuery(10 * OBJECT_COUNT),
  ];
  for (const [metric, unit] of [
    ["time", "ms"],
    ["memory", "MB"],
  ] as const) {
    const scenarioName = `\`ringside query\`, a sum: ${metric}`;
    const target = { text: "within 12×", isMet: largeResult[metric] <= 12 * smallResult[metric] };
    rows.push(
      {
        scenario: scenarioName,
        implementation: "100,000 objects",
        median: smallResult[metric],
        unit,
      },
      {
        scenario: scenarioName,
        implementation: "1,000,000 objects",
        median: largeResult[metric],
        unit,
        target,
      },
    );
  }
  return rows;
}
