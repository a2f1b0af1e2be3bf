import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { openJournal, openSession } from "../src/host/node.ts";
import { writeFiles } from "../src/workspace/node.ts";
import type { BenchmarkRow } from "./measure.ts";

const OBJECT_COUNT = 10_000;
const RUN_COUNT = 9;
const MAX_RATIO = 1.5;

const MANIFEST_YAML = `
format: 1
kinds:
  Row: { from: data/rows.csv, props: { n: integer, text: string } }
functions:
  bump-all: { caps: [Row.read, Row.update] }
  read-large: { output: string }
actions:
  bump-all: { function: bump-all }
  read-large: { function: read-large }
`;
const rows = Array.from(
  { length: OBJECT_COUNT },
  (_, index) => `${index},0,${`row ${index} `.repeat(100).slice(0, 499)}.`,
);
const files = new Map([
  ["ringside.yaml", MANIFEST_YAML],
  ["data/rows.csv", `id,n,text\n${rows.join("\n")}\n`],
  [
    "functions/bump-all.ts",
    `import { sys, type Fn } from "ringside:sdk";
const bumpAll: Fn<"bump-all"> = (_, caps) => {
  for (const { id, n } of sys.Row.list(caps)) sys.Row.update(caps, id, { n: n + 1 });
};
export default bumpAll;`,
  ],
  ["functions/read-large.ts", `export default (): string => "x".repeat(4e6);`],
]);

async function applyBulkActs(journalPath: string, actCount: number): Promise<void> {
  const session = await openSession({ files, journal: openJournal(journalPath) });
  while (session.position < actCount)
    assert.ok((await session.act({ action: "bump-all" })).applied);
  await session.close();
}

interface OpenCost {
  readonly milliseconds: number;
  readonly megabytes: number;
}

/** Opens the journal and queries one object, in a new process. */
function measureOpen(directory: string, journalPath: string, actCount: number): OpenCost {
  const script = `import { openWorkspace } from ${JSON.stringify(pathToFileURL(resolve("dist/node/library.js")).href)};
    const workspace = await openWorkspace(process.argv[2], { journal: process.argv[3] });
    const { value } = await workspace.query("Row.get('7').n");
    const cost = { milliseconds: performance.now(), megabytes: process.resourceUsage().maxRSS / 1024 };
    console.log(JSON.stringify({ value, ...cost }));
    await workspace.close();`;
  writeFiles(directory, new Map([["open.mjs", script]]));
  const output = execFileSync(process.execPath, [
    join(directory, "open.mjs"),
    directory,
    journalPath,
  ]);
  const { value, ...cost } = JSON.parse(output.toString()) as OpenCost & { value: number };
  assert.equal(value, actCount);
  return cost;
}

const getMedian = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

async function benchmarkOpen(directory: string): Promise<BenchmarkRow[]> {
  const [shortPath, longPath] = [join(directory, "short.db"), join(directory, "long.db")];
  await applyBulkActs(shortPath, 25);
  await applyBulkActs(longPath, 250);
  // The runs alternate, so that a change in the machine's speed affects both journals.
  const runs = Array.from({ length: RUN_COUNT }, () => ({
    short: measureOpen(directory, shortPath, 25),
    long: measureOpen(directory, longPath, 250),
  }));
  const buildRows = (metric: keyof OpenCost, label: string, unit: string): BenchmarkRow[] => {
    const shortMedian = getMedian(runs.map(({ short }) => short[metric]));
    const longMedian = getMedian(runs.map(({ long }) => long[metric]));
    const scenario = `${label} to open a journal of Acts that each edit 10,000 objects`;
    const text = `${(longMedian / shortMedian).toFixed(2)}× of 25 Acts, at most ${MAX_RATIO}×`;
    const target = { text, isMet: longMedian <= MAX_RATIO * shortMedian };
    return [
      { scenario, implementation: "25 Acts", median: shortMedian, unit },
      { scenario, implementation: "250 Acts", median: longMedian, unit, target },
    ];
  };
  return [
    ...buildRows("milliseconds", "Time", "ms"),
    ...buildRows("megabytes", "Peak memory", "MB"),
    {
      scenario: "Size of that journal",
      implementation: "250 Acts",
      median: statSync(longPath).size / 2 ** 20,
      unit: "MB",
    },
  ];
}

async function benchmarkPreviewMemory(): Promise<BenchmarkRow> {
  const session = await openSession({ files });
  const measureAfter = async (previewCount: number): Promise<number> => {
    for (let index = 0; index < previewCount; index++)
      assert.equal((await session.preview({ action: "read-large" })).record.outcome, "ok");
    globalThis.gc?.();
    return process.memoryUsage.rss() / 2 ** 20;
  };
  const [earlyMegabytes, lateMegabytes] = [await measureAfter(110), await measureAfter(990)];
  await session.close();
  const text = `${(lateMegabytes / earlyMegabytes).toFixed(2)}× of 110 previews, at most ${MAX_RATIO}×`;
  return {
    scenario: "Memory after 1,100 previews that each return 4 MB",
    implementation: "Ringside",
    median: lateMegabytes,
    unit: "MB",
    target: { text, isMet: lateMegabytes <= MAX_RATIO * earlyMegabytes },
  };
}

export default async function benchmarkHistory(): Promise<BenchmarkRow[]> {
  const directory = mkdtempSync(join(tmpdir(), "ringside-bench-"));
  try {
    writeFiles(directory, files);
    return [await benchmarkPreviewMemory(), ...(await benchmarkOpen(directory))];
  } finally {
    rmSync(directory, { recursive: true });
  }
}
