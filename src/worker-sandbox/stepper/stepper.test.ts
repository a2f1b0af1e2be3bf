import { expect, test } from "vitest";
import type { ActRecord } from "../../kernel-sim";
import { CORPUS_PROGRAMS } from "../corpus/testing/programs";
import { guest, openTestWorkspace } from "../guest/testing/run";
import { buildSampleFiles } from "../guest/testing/sample";
import { pauseAct, type Pause, type StepQuery } from "./index";

const MAIN_SOURCE = `import { sys } from "ringside:sdk";
import { double } from "./lib/double";
export default async function main(input: { n: number }, caps: never) {
  const seen = new Set<string>();
  for (const id of ["1", "2"]) {
    const stock: number = double(seen.size);
    seen.add(id);
    sys.Item.update(caps, id, { stock });
  }
  const answer = await sys.echo.say(caps, { value: { deep: [1] } });
  return answer;
}`;

const DOUBLE_SOURCE = `export function double(n: number): number {
  const twice = n * 2;
  return twice;
}`;

function createStepper(files: Map<string, string>) {
  const { evaluateAct, sources } = openTestWorkspace(files);
  return async (query: StepQuery) =>
    (await pauseAct(guest, sources, query, (engine) => evaluateAct({}, { engine, trace: true })))!;
}

const pauseSample = createStepper(
  buildSampleFiles("", {
    "functions/main.ts": MAIN_SOURCE,
    "functions/lib/double.ts": DOUBLE_SOURCE,
  }),
);
const formatLocation = ({ location }: Pause) =>
  `${location.file!.slice(-9, -3).replace(/.*\//, "")}:${location.line}`;
const getLocals = (pauseSample: Pause) =>
  Object.fromEntries(pauseSample.locals.map(({ name, text }) => [name, text]));

test("stepping advances line by line, into helpers and past an await", async () => {
  const { steps } = await pauseSample({ step: 0 });
  const lines: string[] = [];
  for (let stepIndex = 0; stepIndex < steps; stepIndex++)
    lines.push(formatLocation(await pauseSample({ step: stepIndex })));
  const iterationLocations = ["main:5", "main:6", "double:2", "double:3", "main:7", "main:8"];
  expect(lines).toEqual([
    "main:4",
    "main:5",
    ...iterationLocations,
    ...iterationLocations,
    "main:10",
    "main:11",
  ]);
});

test("a pause has the initialized variables, the call stack and the timeline position", async () => {
  const loopPause = await pauseSample({ step: 12 });
  expect(getLocals(loopPause)).toEqual({
    stock: "2",
    id: '"2"',
    seen: 'Set(1) { "1" }',
    input: "{ n: 0 }",
  });
  expect(loopPause).toMatchObject({ events: 1, location: { line: 7, column: 5 } });
  expect((await pauseSample({ step: 11 })).stack).toMatchObject([
    { name: "double", location: { file: "functions/lib/double.ts", line: 3 } },
    { name: "main", location: { file: "functions/main.ts", line: 6 } },
  ]);
  expect((await pauseSample({ step: Infinity })).locals[0]).toEqual({
    name: "answer",
    text: "{ deep: [1] }",
    children: [{ name: "deep", text: "[1]", children: [{ name: "0", text: "1" }] }],
  });
});

test.each<[StepQuery, number]>([
  [{ from: 3, direction: "forward", by: "over" }, 6],
  [{ from: 6, direction: "back", by: "over" }, 3],
  [{ from: 10, direction: "forward", by: "out" }, 12],
  [{ from: 11, direction: "back", by: "out" }, 9],
  [
    {
      from: 7,
      direction: "forward",
      by: "breakpoint",
      breakpoints: [{ file: "functions/main.ts", line: 8 }],
    },
    13,
  ],
  [
    {
      from: 13,
      direction: "back",
      by: "breakpoint",
      breakpoints: [{ file: "functions/main.ts", line: 8 }],
    },
    7,
  ],
  [
    {
      from: 3,
      direction: "forward",
      by: "over",
      breakpoints: [{ file: "functions/lib/double.ts", line: 1 }],
    },
    4,
  ],
  [{ from: 3, direction: "forward", by: "breakpoint" }, 15],
  [{ event: 1 }, 13],
])("%j pauses at step %i", async (query, expectedStepIndex) => {
  expect((await pauseSample(query)).step).toBe(expectedStepIndex);
});

test("a Function that computes a derived prop is not stepped", async () => {
  const pause = await createStepper(
    buildSampleFiles(`return sys.Item.get(caps, "3", { include: ["depth"] })`),
  )({ step: 9 });
  expect(pause.steps).toBe(1);
});

test(
  "a Function with a million steps can be paused near its end, with truncated variables",
  { tags: ["soak"] },
  async () => {
    const body =
      "const all: number[] = [];\nfor (let i = 0; i < 500_000; i++) all.push(i);\nreturn 1;";
    const pause = await createStepper(buildSampleFiles(body))({ step: 1_000_001 });
    expect(pause.steps).toBe(1_000_004);
    expect(pause.locals).toMatchObject([
      { name: "i", text: "499999" },
      { name: "all", omittedCount: 499_899 },
      { name: "input" },
    ]);
  },
);

test.each(CORPUS_PROGRAMS)(
  "instrumented code gives the same record: $name",
  { tags: ["soak"] },
  async ({ body }) => {
    const { evaluateAct, sources } = openTestWorkspace(buildSampleFiles(body));
    const records: ActRecord[] = [];
    const pause = await pauseAct(guest, sources, { step: Infinity }, async (engine) => {
      records.push((await evaluateAct({}, { engine, trace: true })).record);
    });
    const { outcome, value, edits, logs } = (await evaluateAct()).record;
    expect(records[0]).toMatchObject({ outcome, value, edits, logs });
    expect(pause!.locals.map(({ name }) => name)).toContain("input");
  },
);
