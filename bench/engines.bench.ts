// Benchmarks Acts through the host: the worker round trip, Calls and replay, and the native engine.
import { compileFunction } from "node:vm";
import { createRunner, getHostFunctionContext } from "run";
import { openSession } from "../src/host/node.ts";
import { FAULT_CASES } from "../src/worker-sandbox/corpus/testing/fault-cases.ts";
import { previewSample } from "../src/worker-sandbox/corpus/testing/preview-sample.ts";
import { measureTiming, type BenchmarkRow } from "./measure.ts";
import {
  createResultAssertion,
  createItems,
  buildWorkspaceFiles,
  type WorkloadResult,
} from "./sandbox/workloads.ts";

const RINGSIDE_LABEL = "Ringside, through the host";

const COMPUTE_BODIES = {
  "recursive arithmetic": `const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
    return fib(36);`,
  "graph search": `const size = 300_000;
    const links = new Map();
    for (let node = 0; node < size; node++) links.set(node, [(node * 7 + 1) % size, (node + 13) % size]);
    const distance = new Map([[0, 0]]);
    let sum = 0;
    for (const [node, far] of distance) {
      sum += far;
      for (const next of links.get(node)) if (!distance.has(next)) distance.set(next, far + 1);
    }
    return sum;`,
  "sorting and grouping": `const rows = [];
    for (let i = 0; i < 200_000; i++) rows.push({ key: "k" + (i % 997), amount: (i * 7919) % 10_007 });
    const totals = {};
    for (const { key, amount } of rows.sort((a, b) => a.amount - b.amount)) totals[key] = (totals[key] ?? 0) + amount;
    return Math.max(...Object.values(totals));`,
  "floating point": `let sum = 0;
    for (let i = 1; i < 3_000_000; i++) sum += Math.sqrt(i) * Math.exp(-i / 1e6) + Math.log(i) ** 2;
    return Math.round(sum / 1000);`,
};

async function openBenchmarkSession(functionBodies?: Record<string, string>) {
  const files = buildWorkspaceFiles(createItems(1000), functionBodies);
  const session = await openSession({ files });
  await session.setFiles(files, { checked: true });
  return session;
}

async function benchmarkWarmAct(): Promise<BenchmarkRow[]> {
  const session = await openBenchmarkSession();
  const previewAct = async () => (await session.preview({ action: "small" })).record;
  const timing = await measureTiming(previewAct, {
    runCount: 3000,
    assertResult: createResultAssertion(7, 5),
  });
  await session.close();
  return [
    {
      scenario: "A warm Act with a fresh state: 1 read, 5 edits",
      implementation: RINGSIDE_LABEL,
      ...timing,
    },
  ];
}

async function benchmarkCalls(): Promise<BenchmarkRow[]> {
  const scenarioName = "200 Calls, run and then replayed";
  const assertResult = createResultAssertion(39_800, 0);
  const session = await openBenchmarkSession();
  const ringsideTiming = await measureTiming(
    async () => {
      const { record } = await session.preview({ action: "calls" });
      const replayReport = await session.replay(record.id);
      if (replayReport.outcome !== "ok" || record.calls.length !== 200)
        throw new Error(
          `Expected an ok replay of 200 Calls, got ${replayReport.outcome} and ${record.calls.length}.`,
        );
      return replayReport.record;
    },
    { runCount: 100, assertResult },
  );
  await session.close();

  // The peer replays its ledger when it resumes from an interruption.
  const runner = createRunner({ continuationSecret: "x".repeat(32) });
  const interruptOnce = (): void => {
    const context = getHostFunctionContext();
    if (!context.resume) context.interrupt({});
  };
  const job = {
    source: `let sum = 0; for (let n = 0; n < 200; n++) sum += await math.double(n); await math.pause(); return sum;`,
    hostFunctions: { math: { double: (operand: number) => operand * 2, pause: interruptOnce } },
  };
  const peerTiming = await measureTiming(
    async (): Promise<WorkloadResult> => {
      const firstRun = await runner.run(job);
      if (firstRun.status !== "interrupted")
        throw new Error(`Expected status "interrupted", got "${firstRun.status}".`);
      const resolutions = firstRun.interruptions.map(({ id }) => ({
        interruptionId: id,
        value: true,
      }));
      const resumedRun = await runner.run({
        ...job,
        continuation: firstRun.continuation,
        resolutions,
      });
      return { value: resumedRun.status === "completed" && resumedRun.value, edits: [] };
    },
    { runCount: 15, assertResult },
  );
  return [
    {
      scenario: scenarioName,
      implementation: RINGSIDE_LABEL,
      ...ringsideTiming,
      target: { text: "10×", isMet: ringsideTiming.median * 10 <= peerTiming.median },
    },
    { scenario: scenarioName, implementation: "run and its ledger", ...peerTiming },
  ];
}

async function benchmarkComputation(name: string, body: string): Promise<BenchmarkRow[]> {
  const scenarioName = `Computing: ${name}`;
  const runInNode = compileFunction(`"use strict"; ${body}`) as () => number;
  const assertResult = createResultAssertion(runInNode(), 0);
  const nodeTiming = await measureTiming(() => ({ value: runInNode(), edits: [] }), {
    runCount: 10,
    assertResult,
  });
  const session = await openBenchmarkSession({ main: body });
  const measureEngine = (engine: "native" | "sandbox", runCount: number) =>
    measureTiming(
      async () =>
        (await session.preview({ action: "main" }, { engine, limits: { time: 60 } })).record,
      { runCount, assertResult },
    );
  const [nativeTiming, sandboxTiming] = [
    await measureEngine("native", 10),
    await measureEngine("sandbox", 1),
  ];
  await session.close();
  const target = { text: "within 1.5×", isMet: nativeTiming.median <= 1.5 * nodeTiming.median };
  return [
    { scenario: scenarioName, implementation: "Ringside, native engine", ...nativeTiming, target },
    { scenario: scenarioName, implementation: "Ringside, sandbox", ...sandboxTiming },
    { scenario: scenarioName, implementation: "plain Node", ...nodeTiming },
  ];
}

/** Measures how far non-terminating Functions overrun `time`, and the RSS growth under `heap`. */
async function benchmarkLimits(): Promise<BenchmarkRow[]> {
  const session = await openBenchmarkSession();
  const overshootsMs: number[] = [];
  for (const { body, limits } of FAULT_CASES.filter(({ name }) => name.endsWith("time limit"))) {
    await previewSample(session, { body: "return 1;", engine: "sandbox" });
    const startMs = performance.now();
    const { outcome } = await previewSample(session, { body, limits, engine: "sandbox" });
    if (outcome !== "limit") throw new Error(`Expected outcome "limit", got "${outcome}".`);
    overshootsMs.push(performance.now() - startMs - 1000 * limits!.time!);
  }

  await previewSample(session, { body: "return 1;", engine: "sandbox" });
  const initialRss = process.memoryUsage.rss();
  let peakRss = initialRss;
  const samplingTimer = setInterval(
    () => (peakRss = Math.max(peakRss, process.memoryUsage.rss())),
    1,
  );
  const allocationFault = FAULT_CASES.find(({ name }) => name.includes("200 typed arrays"))!;
  await previewSample(session, { ...allocationFault, engine: "sandbox" });
  clearInterval(samplingTimer);
  await session.close();

  const [maxOvershootMs, rssGrowthMegabytes] = [
    Math.max(...overshootsMs),
    (peakRss - initialRss) / 2 ** 20,
  ];
  return [
    {
      scenario: "Time limit overrun: the worst of 5 non-terminating Functions",
      implementation: RINGSIDE_LABEL,
      median: maxOvershootMs,
      target: { text: "under 1 s", isMet: maxOvershootMs < 1000 },
    },
    {
      scenario: "Allocating 200 MB under a 32 MB heap: RSS growth",
      implementation: RINGSIDE_LABEL,
      median: rssGrowthMegabytes,
      unit: "MB",
      target: { text: "within 1.5× of the cap", isMet: rssGrowthMegabytes < 48 },
    },
  ];
}

export default async function (): Promise<BenchmarkRow[]> {
  const rows = [
    ...(await benchmarkLimits()),
    ...(await benchmarkWarmAct()),
    ...(await benchmarkCalls()),
  ];
  for (const [name, body] of Object.entries(COMPUTE_BODIES))
    rows.push(...(await benchmarkComputation(name, body)));
  return rows;
}
