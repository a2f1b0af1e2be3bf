// Benchmarks the recipe canvas with 200 steps, in Chromium on the built site.
import assert from "node:assert/strict";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../build/browser.ts";
import { CanvasPage, buildLongRecipe } from "../e2e/canvas/canvas-page.ts";
import { RingsidePage } from "../e2e/support/ringside-page.ts";
import { serveSite } from "../e2e/support/site.ts";
import { summarizeSamples, type BenchmarkRow } from "./measure.ts";
import { installProbes } from "./page/probes.ts";

const STEP_COUNT = 200;
const DRAG_MS = 3000;
const SETTLE_MS = 500;

/**
 * Returns the frames per second while the first step is dragged up and down to the canvas edges.
 */
async function measureDragFrameRate(canvas: CanvasPage): Promise<number> {
  const { page } = canvas;
  const { x, y } = await canvas.getStableCenter(canvas.getCard("steps.0"));
  const boardBounds = (await canvas.board.boundingBox())!;
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y + 20);
  const frameRatePromise = page.evaluate(async (durationMs) => {
    const startMs = await new Promise(requestAnimationFrame);
    let [nowMs, frameCount] = [startMs, 0];
    for (; nowMs - startMs < durationMs; frameCount++)
      nowMs = await new Promise(requestAnimationFrame);
    return (1000 * frameCount) / (nowMs - startMs);
  }, DRAG_MS);
  // The pointer stays at the bottom edge for a third of the time, so that the canvas pans.
  for (const startMs = Date.now(); Date.now() - startMs < DRAG_MS;) {
    const heightRatio = Math.min(0.98, 0.7 - 0.55 * Math.cos((Date.now() - startMs) / 240));
    await page.mouse.move(x + Math.random(), boardBounds.y + heightRatio * boardBounds.height);
  }
  const frameRate = await frameRatePromise;
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await canvas.pressKeys("Home");
  return frameRate;
}

/** Returns the milliseconds from dropping the first step at index 1 until it is painted there. */
async function measureDropLatency(canvas: CanvasPage): Promise<number> {
  const { page } = canvas;
  await page.waitForTimeout(SETTLE_MS);
  const title = await canvas.getCard("steps.0").getAttribute("aria-label");
  const [startPoint, endPoint] = [
    await canvas.getStableCenter(canvas.getCard("steps.0")),
    await canvas.getStableCenter(canvas.getSlot("steps.2")),
  ];
  await page.mouse.move(startPoint.x, startPoint.y);
  await page.mouse.down();
  await page.mouse.move(startPoint.x, startPoint.y + 20);
  await page.mouse.move(endPoint.x, endPoint.y, { steps: 5 });
  await page.waitForTimeout(100);
  const measurementHandle = await page.evaluateHandle((movedTitle) => {
    let startMs = NaN;
    addEventListener("pointerup", (event) => (startMs = event.timeStamp), {
      capture: true,
      once: true,
    });
    const isStepMoved = () =>
      document.querySelector('[data-step="steps.1"]')?.ariaLabel === movedTitle;
    return { time: probes.waitForPaint(isStepMoved).then((endMs) => endMs - startMs) };
  }, title);
  await page.mouse.up();
  const latencyMs = await measurementHandle.evaluate((measurement) => measurement.time);
  assert(latencyMs > 0);
  return latencyMs;
}

async function collectSamples(
  runCount: number,
  takeSample: () => Promise<number>,
): Promise<number[]> {
  const samples = [];
  for (let runIndex = 0; runIndex <= runCount; runIndex++) samples.push(await takeSample());
  return samples.slice(1);
}

export default async function benchmarkCanvas(): Promise<BenchmarkRow[]> {
  const siteServer = await serveSite();
  const browser = await chromium.launch(chromiumOptions);
  const context = await browser.newContext({ baseURL: siteServer.url, serviceWorkers: "block" });
  await context.addInitScript(installProbes);
  const canvas = await CanvasPage.open(
    new RingsidePage(await context.newPage()),
    buildLongRecipe(STEP_COUNT),
  );
  await canvas.board.focus();
  await canvas.pressKeys("Home");

  const rows: BenchmarkRow[] = [];
  const addFrameRateRow = async (labelSuffix: string): Promise<void> => {
    const { median } = summarizeSamples(
      await collectSamples(3, () => measureDragFrameRate(canvas)),
    );
    const target = { text: "50 frames a second", isMet: median >= 50 };
    rows.push({
      scenario: `Canvas: dragging one of ${STEP_COUNT} steps${labelSuffix}`,
      implementation: "Ringside",
      median,
      unit: "frames a second",
      target,
    });
  };
  await addFrameRateRow("");
  const dropTiming = summarizeSamples(await collectSamples(20, () => measureDropLatency(canvas)));
  rows.push({
    scenario: `Canvas: from a drop to its paint, among ${STEP_COUNT} steps`,
    implementation: "Ringside",
    ...dropTiming,
    target: { text: "100 ms", isMet: dropTiming.median < 100 },
  });
  for (let zoomStep = 0; zoomStep < 8; zoomStep++) {
    await canvas.pressKeys("Minus");
    await canvas.page.waitForTimeout(SETTLE_MS);
  }
  await canvas.pressKeys("Home");
  await addFrameRateRow(", zoomed far out");

  await browser.close();
  siteServer.close();
  return rows;
}
