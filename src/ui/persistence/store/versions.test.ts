import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { saveVersion, listVersions } from "./versions";

const listVersionTimes = async (id: string) => (await listVersions(id)).map(({ time }) => time);

test("RULE-19: an oversized version does not evict earlier versions", async () => {
  const versionTexts = ["first", "x".repeat(20_000_001), "third"];
  for (const [time, text] of versionTexts.entries()) {
    await saveVersion("huge", { path: "a.ts", time }, text);
    expect(await listVersionTimes("huge")).toEqual([[0], [1, 0], [2, 0]][time]);
  }
});

test("a file retains its last 100 versions", async () => {
  for (let time = 1; time <= 102; time++) await saveVersion("many", { path: "a.ts", time }, "");
  expect(await listVersionTimes("many")).toEqual(
    Array.from({ length: 100 }, (_, index) => 102 - index),
  );
});
