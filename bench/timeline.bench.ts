// Benchmarks the debugger with a record of 5,000 Calls, in Chromium on the built site.
import assert from "node:assert/strict";
import { chromium } from "@playwright/test";
import { chromiumOptions } from "../build/browser.ts";
import { RingsidePage } from "../e2e/support/ringside-page.ts";
import { serveSite } from "../e2e/support/site.ts";
import { toLink } from "../src/workspace/sharing/link/index.ts";
import { summarizeSamples, type BenchmarkRow } from "./measure.ts";
import { installProbes } from "./page/probes.ts";

const WORKSPACE_FILES = new Map([
  [
    "ringside.yaml",
    `format: 1
name: Pings
kinds:
  Reply: { props: { delay: integer } }
functions:
  sweep: { caps: [net.ping, Reply.create] }
actions:
  sweep: { function: sweep }
drivers:
  net:
    ops:
      ping: { input: { host: integer }, output: integer, mock: =input.host % 90 }
`,
  ],
  [
    "functions/sweep.ts",
    `import { sys, type Fn } from "ringside:sdk";
const sweep: Fn<"sweep"> = async (_, caps) => {
  for (let first = 0; first < 5000; first += 5) {
    const delays = await Promise.all([0, 1, 2, 3, 4].map((n) => sys.net.ping(caps, { host: first + n })));
    sys.Reply.create(caps, { delay: Math.max(...delays) });
  }
};
export default sweep;
`,
  ],
]);

/**
 * Runs in the page. Returns the milliseconds from clicking Replay until the timeline is painted.
 */
async function measureTimelineOpen(): Promise<number> {
  const findElement = (selector: string, labelPrefix: string): HTMLElement =>
    [...document.querySelectorAll<HTMLElement>(selector)].find((element) =>
      (element.ariaLabel ?? element.textContent).startsWith(labelPrefix),
    )!;
  const startMs = performance.now();
  findElement('section[aria-label="History"] button', "Replay").click();
  findElement('[role="tab"]', "Timeline").dispatchEvent(
    new MouseEvent("mousedown", { bubbles: true }),
  );
  return (
    (await probes.waitForPaint(() => probes.getRegionText("Timeline").includes("6,001 / 6,001"))) -
    startMs
  );
}

/** Runs in the page. Moves the scrubber in every frame, and returns each frame's duration. */
async function measureScrubFrames(): Promise<number[]> {
  const scrubber = document.querySelector<HTMLInputElement>('input[aria-label="Scrub"]')!;
  const frameDurationsMs: number[] = [];
  let previousMs = await new Promise(requestAnimationFrame);
  for (let frameIndex = 1; frameIndex <= 240; frameIndex++) {
    scrubber.valueAsNumber = frameIndex * 25;
    scrubber.dispatchEvent(new Event("input", { bubbles: true }));
    const nowMs = await new Promise(requestAnimationFrame);
    frameDurationsMs.push(nowMs - previousMs);
    previousMs = nowMs;
  }
  return frameDurationsMs;
}

export default async function benchmarkTimeline(): Promise<BenchmarkRow[]> {
  const siteServer = await serveSite();
  const browser = await chromium.launch(chromiumOptions);
  const context = await browser.newContext({ baseURL: siteServer.url, serviceWorkers: "block" });
  await context.addInitScript(installProbes);
  const ringsidePage = new RingsidePage(await context.newPage());
  const { page } = ringsidePage;
  await ringsidePage.open(await toLink("./", { files: WORKSPACE_FILES }));
  await page.evaluate(() => probes.pressButton("Preview"));
  await page.evaluate(() => probes.pressButton("Apply"));

  const openSamples: number[] = [];
  for (let runIndex = 0; runIndex < 5; runIndex++) {
    await page.reload();
    await ringsidePage.editor.waitFor();
    await (
      await ringsidePage.showPane("History")
    )
      .getByRole("button", { name: "Replay" })
      .waitFor();
    await page.waitForTimeout(3000);
    openSamples.push(await page.evaluate(measureTimelineOpen));
  }
  const frameTiming = summarizeSamples(await page.evaluate(measureScrubFrames));
  assert.match(await ringsidePage.getRegion("Details").innerText(), /create Reply/);
  await browser.close();
  siteServer.close();

  const openTiming = summarizeSamples(openSamples);
  const implementationName = "Ringside";
  return [
    {
      scenario: "Page: opening a record of 5,000 Calls",
      implementation: implementationName,
      ...openTiming,
      target: { text: "1,000 ms", isMet: openTiming.median < 1000 },
    },
    {
      scenario: "Page: a frame while scrubbing it",
      implementation: implementationName,
      ...frameTiming,
      target: { text: "20 ms", isMet: frameTiming.median <= 20 },
    },
  ];
}
