import { expect, test } from "vitest";
import { joinMessage, splitMessage, SLICE_LENGTH } from "./slices";

test("long lists under any key are split into slices and reassembled unchanged", () => {
  const longList = Array.from({ length: 2 * SLICE_LENGTH + 1 }, (_, index) => index);
  const input = JSON.parse(`{ "__proto__": [${longList.join()}] }`);
  const message = [
    "again",
    [{ request: { input }, previewed: { edits: longList, value: longList } }],
  ];
  const originalJson = JSON.stringify(message);

  const { first, rest } = structuredClone(splitMessage(message));
  expect(rest.map(({ items }) => items.length)).toEqual([1, 2, 3].flatMap(() => [SLICE_LENGTH, 1]));
  expect(JSON.stringify(first)).not.toContain(String(SLICE_LENGTH));
  expect([JSON.stringify(joinMessage(first, rest)), JSON.stringify(message)]).toEqual([
    originalJson,
    originalJson,
  ]);
});
