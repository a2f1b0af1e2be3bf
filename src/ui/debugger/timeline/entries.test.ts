import { expect, test } from "vitest";
import type { ActRecord, Call, TimelineEvent } from "../../../kernel-sim";
import { computeCallBars, buildTimelineEntries, filterEntries } from "./entries";

const createCall = (overrides: Partial<Call> = {}): Call => ({
  op: "bank.pay",
  input: { to: "Ada" },
  mode: "mock",
  ...overrides,
});
const createRecord = (calls: Call[], overrides = {}) =>
  ({ outcome: "ok", value: null, calls, ...overrides }) as ActRecord;

/** Two concurrent Calls, of which the second completes first, then a third Call. */
const TIMELINE_EVENTS: TimelineEvent[] = [
  { type: "call", call: 0 },
  { type: "call", call: 1 },
  { type: "answer", call: 1 },
  { type: "answer", call: 0 },
  { type: "log", level: "log", text: "Both paid" },
  { type: "call", call: 2 },
  { type: "answer", call: 2 },
];

test("a Call's input and result share one row, and the outcome is the last row", () => {
  const record = createRecord([
    createCall({ output: 1 }),
    createCall({ error: { status: 503, message: "busy" } }),
    createCall({ status: "unknown" }),
  ]);
  expect(buildTimelineEntries(record, TIMELINE_EVENTS)).toMatchObject([
    { eventIndex: 0, summary: 'to: "Ada"', result: "1" },
    { eventIndex: 1, result: "503 busy", failed: true },
    { eventIndex: 4, summary: "Both paid" },
    { eventIndex: 5, result: "unknown" },
    { eventIndex: 7, title: "ok" },
  ]);
});

test("an Act with no timeline still shows its Calls", () => {
  const record = createRecord([createCall()], { outcome: "stopped" });
  expect(buildTimelineEntries(record, []).map(({ title }) => title)).toEqual([
    "bank.pay",
    "stopped",
  ]);
});

test("bars of live Calls use their timings, and a Call with no result extends to the end", () => {
  const record = createRecord([
    createCall({ started: 0, duration: 200 }),
    createCall({ started: 50, duration: 50 }),
    createCall({ started: 150 }),
  ]);
  expect([...computeCallBars(record, TIMELINE_EVENTS).values()]).toEqual([
    { from: 0, to: 1 },
    { from: 0.25, to: 0.5 },
    { from: 0.75, to: 1 },
  ]);
});

test("bars of mocked Calls overlap where the Calls were concurrent", () => {
  expect([
    ...computeCallBars(
      createRecord([createCall(), createCall(), createCall()]),
      TIMELINE_EVENTS,
    ).values(),
  ]).toEqual([
    { from: 0, to: 2 / 3 },
    { from: 0, to: 1 / 3 },
    { from: 2 / 3, to: 1 },
  ]);
});

test("search matches data that is truncated in the row, and a filter hides a category", () => {
  const record = createRecord([
    createCall(),
    createCall({ output: `${"x".repeat(200)} Needle` }),
    createCall(),
  ]);
  const filterEventIndexes = (searchText: string, ...hiddenCategories: "call"[]) =>
    filterEntries(buildTimelineEntries(record, TIMELINE_EVENTS), record, {
      search: searchText,
      hiddenCategories: new Set(hiddenCategories),
    }).map(({ eventIndex }) => eventIndex);
  expect([
    filterEventIndexes("needle ada"),
    filterEventIndexes("", "call"),
    filterEventIndexes("needle", "call"),
  ]).toEqual([[1], [4, 7], []]);
});
