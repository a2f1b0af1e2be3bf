import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Session } from "../src/host/index.ts";
import { openJournal, openSession } from "../src/host/node.ts";
import { measureTiming, type BenchmarkRow } from "./measure.ts";

const MANIFEST_YAML = `
format: 1
name: Counters
kinds:
  Counter: { from: data/counters.csv, props: { n: integer } }
functions:
  bump: { input: { id: string }, output: integer, caps: [Counter.read, Counter.update] }
actions:
  bump: { function: bump }
`;

const INCREMENT_SOURCE = `import { sys, type Fn } from "ringside:sdk";
const bump: Fn<"bump"> = ({ id }, caps) => {
  const n = sys.Counter.get(caps, id).n + 1;
  sys.Counter.update(caps, id, { n });
  return n;
};
export default bump;
`;

const COUNTER_COUNT = 1000;
const files = new Map([
  ["ringside.yaml", MANIFEST_YAML],
  ["functions/bump.ts", INCREMENT_SOURCE],
  [
    "data/counters.csv",
    [
      "id,n",
      ...Array.from({ length: COUNTER_COUNT }, (_, counterIndex) => `${counterIndex},0`),
    ].join("\n"),
  ],
]);

const buildIncrementRequest = (requestIndex: number) => ({
  action: "bump",
  input: { id: String(requestIndex % COUNTER_COUNT) },
});
const queryTotal = async (session: Session) =>
  (await session.query("Counter.map(c, c.n).sum()")).value;

async function applyActs(session: Session, actCount: number, clientCount: number): Promise<void> {
  let nextIndex = 0;
  const runClient = async (): Promise<void> => {
    while (nextIndex < actCount)
      assert.ok((await session.act(buildIncrementRequest(nextIndex++))).applied);
  };
  await Promise.all(Array.from({ length: clientCount }, runClient));
}

function buildRow(
  scenarioName: string,
  median: number,
  overrides: Partial<BenchmarkRow> = {},
): BenchmarkRow {
  return { scenario: scenarioName, implementation: "Ringside", median, ...overrides };
}

const buildUpperBoundTarget = (upperBound: number, value: number, text: string) => ({
  text,
  isMet: value < upperBound,
});

async function benchmarkBacktest(journalPath: string): Promise<BenchmarkRow> {
  const session = await openSession({ files, journal: openJournal(journalPath) });
  await applyActs(session, 1000, 16);
  await session.setFiles(
    new Map(files).set(
      "functions/bump.ts",
      INCREMENT_SOURCE.replace(".n + 1", `.n + (id === "7" ? 2 : 1)`),
    ),
  );
  const { median, p95 } = await measureTiming(() => session.backtest({ current: true }), {
    runCount: 5,
    assertResult: ({ total, diverged }) => assert.deepEqual([total, diverged.length], [1000, 1]),
  });
  await session.close();
  return buildRow("A backtest of 1,000 small Acts", median, {
    p95,
    target: buildUpperBoundTarget(2000, median, "under 2 s"),
  });
}

/** Measures the RSS of the whole process, including workers and uncollected garbage. */
async function benchmarkMemory(journalPath: string): Promise<BenchmarkRow> {
  const session = await openSession({ files, journal: openJournal(journalPath) });
  const measureRssAfterActs = async (actCount: number): Promise<number> => {
    await applyActs(session, actCount, 1);
    globalThis.gc?.();
    return process.memoryUsage().rss / 2 ** 20;
  };
  const warmMegabytes = await measureRssAfterActs(10_000);
  const growthMegabytes = (await measureRssAfterActs(10_000)) - warmMegabytes;
  await session.close();
  const target = buildUpperBoundTarget(warmMegabytes / 10, growthMegabytes, "flat (under a tenth)");
  return buildRow(
    `Memory added by 10,000 more applied Acts, to ${Math.round(warmMegabytes)} MB`,
    growthMegabytes,
    {
      unit: "MB",
      target,
    },
  );
}

async function benchmarkLongJournal(journalPath: string): Promise<BenchmarkRow[]> {
  const actCount = 100_500;
  const writerSession = await openSession({ files, journal: openJournal(journalPath) });
  const startMs = performance.now();
  await applyActs(writerSession, actCount, 16);
  const actsPerSecond = actCount / ((performance.now() - startMs) / 1000);
  await writerSession.close();

  const openAndQuery = async (): Promise<unknown> => {
    const session = await openSession({ files, journal: openJournal(journalPath) });
    const observedCounts = [await queryTotal(session), (await session.history()).records.length];
    await session.close();
    return observedCounts;
  };
  const { median, p95 } = await measureTiming(openAndQuery, {
    runCount: 5,
    assertResult: (actualCounts) => assert.deepEqual(actualCounts, [actCount, 50]),
  });
  return [
    buildRow("Durable applied Acts through the library, 16 at once", actsPerSecond, {
      unit: "a second",
    }),
    buildRow("Opening a journal of 100,000 Acts, to a first query", median, {
      p95,
      target: buildUpperBoundTarget(2000, median, "under 2 s"),
    }),
  ];
}

export default async function benchmarkHost(): Promise<BenchmarkRow[]> {
  const directory = mkdtempSync(join(tmpdir(), "ringside-bench-"));
  try {
    const memoryRow = await benchmarkMemory(join(directory, "memory.db"));
    return [
      await benchmarkBacktest(join(directory, "backtest.db")),
      ...(await benchmarkLongJournal(join(directory, "long.db"))),
      memoryRow,
    ];
  } finally {
    rmSync(directory, { recursive: true });
  }
}
