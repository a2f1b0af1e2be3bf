import { expect, test } from "vitest";
import { copyStorage } from "./copy";
import { createMemoryStorage } from "./storage/memory";
import type { JournalStorage, StorageEntry, WriteBatch } from "./storage/storage";

const LARGE_VALUE = JSON.stringify("é".repeat(600_000));
const SOURCE_ENTRIES: StorageEntry[] = [
  ...[1, 2, 3, 4].map((index): StorageEntry => [`act/${index}`, LARGE_VALUE]),
  ["format", "2"],
  ["state", "4"],
  ["token/a", "{}"],
];

const readEntries = (storage: JournalStorage) => storage.scan({ from: "", to: "~" });

async function createStorage(entries = SOURCE_ENTRIES): Promise<JournalStorage> {
  const storage = createMemoryStorage();
  await storage.write({ put: entries });
  return storage;
}

/** Calls `callback` before the write with index `writeIndex`. */
function interceptWrite(
  storage: JournalStorage,
  writeIndex: number,
  callback: () => Promise<unknown>,
): JournalStorage {
  let writeCount = 0;
  return {
    ...storage,
    async write(batch) {
      if (writeCount++ === writeIndex) await callback();
      return storage.write(batch);
    },
  };
}

test.each([
  ["a journal", SOURCE_ENTRIES],
  ["a journal that has only tokens", SOURCE_ENTRIES.slice(-1)],
  ["an empty journal", []],
])("copies every entry of %s", async (_, entries) => {
  const [source, target] = [await createStorage(entries), createMemoryStorage()];
  const preview = await copyStorage(source, target, { apply: false });
  expect([preview.keyCount, await readEntries(target)]).toEqual([entries.length, []]);
  expect(await copyStorage(source, target)).toEqual(preview);
  expect(await readEntries(target)).toEqual(entries);
});

test.each([1, 2, 3, 4])(
  "a copy that fails at write %i is incomplete, and can be restarted",
  async (writeIndex) => {
    const [source, target] = [await createStorage(), createMemoryStorage()];
    const failingTarget = interceptWrite(target, writeIndex, () =>
      Promise.reject(new Error("I/O error")),
    );
    await expect(copyStorage(source, failingTarget)).rejects.toThrow(/target journal.*I\/O error/);
    expect(await target.get(["format", "state"])).toEqual(['"incomplete-copy"', undefined]);
    await expect(copyStorage(target, createMemoryStorage())).rejects.toThrow("incomplete copy");

    await source.write({ remove: ["act/1"] });
    await copyStorage(source, target);
    expect(await readEntries(target)).toEqual(SOURCE_ENTRIES.slice(1));
  },
);

test.each<WriteBatch>([
  { put: [["act/0", "1"]] },
  { put: [["act/1", "1"]] },
  { put: [["state", "5"]] },
  { remove: ["act/2"] },
])("verification fails if the source changes by %j", async (batch) => {
  const [source, target] = [await createStorage(), createMemoryStorage()];
  await expect(
    copyStorage(
      source,
      interceptWrite(target, 2, () => source.write(batch)),
    ),
  ).rejects.toMatchObject({
    outcome: "conflict",
    problems: [{ code: "journal-changed", fix: expect.stringContaining("Stop every server") }],
  });
  expect(await target.get(["format"])).toEqual(['"incomplete-copy"']);
});

test("a copy writes nothing after another has restarted it", async () => {
  const target = createMemoryStorage();
  const otherEntries: StorageEntry[] = [["format", "2"]];
  const interceptedTarget = interceptWrite(target, 2, async () =>
    copyStorage(await createStorage(otherEntries), target),
  );
  await expect(copyStorage(await createStorage(), interceptedTarget)).rejects.toThrow(
    "Another copy",
  );
  expect(await readEntries(target)).toEqual(otherEntries);
});

test("stops when its signal is aborted", async () => {
  const controller = new AbortController();
  const target = interceptWrite(createMemoryStorage(), 1, async () => controller.abort());
  await expect(
    copyStorage(await createStorage(), target, { signal: controller.signal }),
  ).rejects.toMatchObject({ outcome: "stopped" });
  expect(await target.get(["act/4"])).toEqual([undefined]);
});

test("refuses a target that has any key", async () => {
  const target = await createStorage([["token/b", "{}"]]);
  await expect(copyStorage(await createStorage(), target)).rejects.toMatchObject({
    problems: [{ code: "journal-not-empty" }],
  });
  expect(await readEntries(target)).toEqual([["token/b", "{}"]]);
});
