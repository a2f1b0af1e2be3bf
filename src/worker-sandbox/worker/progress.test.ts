import { expect, test } from "vitest";
import type { ActProgress } from "../../kernel-sim";
import { createProgressBatcher } from "./progress";

const createCallEvent = (callIndex: number, mode: "mock" | "live") => ({
  call: { op: "d.op", input: { n: callIndex }, mode },
});

test("batches mock Calls in order, reports a live Call immediately, and truncates a long log", () => {
  const sentBatches: (readonly ActProgress[])[] = [];
  const reportProgress = createProgressBatcher((batch) => sentBatches.push(batch));
  const calls = Array.from({ length: 205 }, (_, callIndex) =>
    createCallEvent(callIndex, callIndex === 204 ? "live" : "mock"),
  );
  calls.forEach(reportProgress);
  expect([sentBatches.flat(), sentBatches.length]).toEqual([calls, 14]);

  for (let logIndex = 0; logIndex < 5000; logIndex++)
    reportProgress({ log: { level: "log", text: `${logIndex}` } });
  expect(sentBatches.flat().slice(calls.length + 999)).toMatchObject([
    { log: { text: "999" } },
    { log: { text: expect.stringContaining("omitted") } },
  ]);
});
