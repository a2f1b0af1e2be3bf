import { describe, expect, test } from "vitest";
import { createStorageFactories } from "../testing/storage-factories";
import { iterateRange } from "./iterate-range";
import type { JournalStorage, KeyRange, StorageEntry } from "./storage";

const ALL_KEYS = { from: "", to: "\x7f" };
const storageFactories = createStorageFactories();

async function collectBatches(storage: JournalStorage, keyRange: KeyRange) {
  const batches: StorageEntry[][] = [];
  for await (const entries of iterateRange(storage, keyRange)) batches.push(entries);
  return batches;
}

describe.each(Object.keys(storageFactories))("storage in %s", (name) => {
  const createDatabase = storageFactories[name]!;

  async function createFilledStorage(values: Record<string, string>) {
    const storage = (await createDatabase())();
    await storage.write({ put: Object.entries(values) });
    return storage;
  }

  test("gets values in the order of the keys", async () => {
    const text = JSON.stringify("é \0 \\ \ud83e\udd4a \ud800");
    const storage = await createFilledStorage({ a: "1", b: text });
    expect(await storage.get(["b", "missing", "a", "b"])).toEqual([text, undefined, "1", text]);
    expect(await storage.get([])).toEqual([]);
  });

  test("gets values that total tens of megabytes", async () => {
    const value = JSON.stringify('"\\'.repeat(2_000_000));
    const storage = await createFilledStorage({ a: value, b: value, c: value });
    const values = await storage.get(["a", "b", "c"]);
    expect(values.map((storedValue) => storedValue === value)).toEqual([true, true, true]);
  });

  test("gets several keys from one snapshot", async () => {
    const connectStorage = await createDatabase();
    const [writer, reader] = [connectStorage(), connectStorage()];
    let isWriting = true;
    async function writeValues() {
      for (let index = 0; index < 30; index++)
        await writer.write({ put: ["a", "z"].map((key) => [key, String(index)]) });
      isWriting = false;
    }
    async function readValues() {
      do {
        const [first, last] = await reader.get(["a", "z"]);
        expect(first).toBe(last);
        await new Promise(setImmediate);
      } while (isWriting);
    }
    await Promise.all([writeValues(), readValues()]);
  });

  test("writes nothing if a key in add exists or is repeated", async () => {
    const storage = await createFilledStorage({ a: "1", b: "1" });
    for (const keys of [["c", "a"], ["c", "c"], Array.from("cdeafghijklmnopqrstu")]) {
      const add = keys.map((key): StorageEntry => [key, "2"]);
      expect(await storage.write({ add, put: [["z", "2"]], remove: ["b"] })).toBe(false);
    }
    expect(Object.fromEntries(await storage.scan(ALL_KEYS))).toEqual({ a: "1", b: "1" });
  });

  test("applies the last put of a key, and then remove", async () => {
    const storage = await createFilledStorage({ a: "1", b: "1" });
    await storage.write({
      put: [
        ["a", "2"],
        ["a", "3"],
        ["b", "2"],
        ["c", "2"],
      ],
      remove: ["b", "c", "d"],
    });
    expect(await storage.scan(ALL_KEYS)).toEqual([["a", "3"]]);
  });

  test("writes only if the key in expect holds the expected value", async () => {
    const storage = await createFilledStorage({ old: "1", state: "1" });
    const batch = { add: [["new", "1"]], put: [["state", "2"]], remove: ["old"] } as const;
    expect(await storage.write({ ...batch, expect: ["state", "0"] })).toBe(false);
    expect(await storage.write({ ...batch, expect: ["missing", "1"] })).toBe(false);
    expect(Object.fromEntries(await storage.scan(ALL_KEYS))).toEqual({ old: "1", state: "1" });
    expect(await storage.write({ ...batch, expect: ["state", "1"] })).toBe(true);
    expect(Object.fromEntries(await storage.scan(ALL_KEYS))).toEqual({ new: "1", state: "2" });
    expect(await storage.write({ expect: ["state", "2"] })).toBe(true);
  });

  test("loses no update when writers race to compare and swap", async () => {
    const connectStorage = await createDatabase();
    const storage = connectStorage();
    await storage.write({ put: [["state", "0"]] });
    async function incrementState(writer: JournalStorage, writerIndex: number) {
      for (let successCount = 0; successCount < 10;) {
        const [state = ""] = await writer.get(["state"]);
        const isWritten = await writer.write({
          expect: ["state", state],
          add: [[`entry/${state}/${writerIndex}`, "1"]],
          put: [
            ["other", state],
            ["state", String(Number(state) + 1)],
          ],
        });
        if (isWritten) successCount++;
      }
    }
    await Promise.all(Array.from({ length: 4 }, connectStorage).map(incrementState));
    expect(await storage.get(["state"])).toEqual(["40"]);
    expect(await storage.scan({ from: "entry/", to: "entry/~" })).toHaveLength(40);
  });

  test("scans a range up to limit and maxBytes, in either direction", async () => {
    const storage = await createFilledStorage({ a: "1", b: "22", "b/1": "333", c: "4444", d: "5" });
    const cases: [Partial<KeyRange>, string[]][] = [
      [{}, ["b", "b/1", "c"]],
      [{ to: "a" }, []],
      [{ limit: 0 }, []],
      [{ limit: 2, reverse: true }, ["c", "b/1"]],
      [{ maxBytes: 0 }, ["b"]],
      [{ maxBytes: 2 }, ["b"]],
      [{ maxBytes: 3 }, ["b", "b/1"]],
      [{ maxBytes: 99 }, ["b", "b/1", "c"]],
      [{ maxBytes: 6, limit: 2 }, ["b", "b/1"]],
      [{ maxBytes: 1, limit: 2 }, ["b"]],
      [{ maxBytes: 4, reverse: true }, ["c"]],
      [{ maxBytes: 5, reverse: true }, ["c", "b/1"]],
      [{ maxBytes: 99, reverse: true }, ["c", "b/1", "b"]],
    ];
    for (const [overrides, expectedKeys] of cases) {
      const entries = await storage.scan({ from: "b", to: "d", ...overrides });
      expect(
        entries.map(([key]) => key),
        JSON.stringify(overrides),
      ).toEqual(expectedKeys);
    }
  });

  test("iterates over a long range in batches", async () => {
    const keys = Array.from({ length: 3000 }, (_, index) => `k/${(index * 7919) % 3000}`);
    const storage = await createFilledStorage(Object.fromEntries(keys.map((key) => [key, "12"])));
    keys.sort();
    await storage.write({ remove: keys.splice(500, 1500) });

    const batches = await collectBatches(storage, { ...ALL_KEYS, maxBytes: 1200 });
    expect(batches.map((entries) => entries.length)).toEqual([600, 600, 300]);
    expect(batches.flat().map(([key]) => key)).toEqual(keys);
    const reversedBatches = await collectBatches(storage, {
      ...ALL_KEYS,
      maxBytes: 1200,
      limit: 1100,
      reverse: true,
    });
    expect(reversedBatches.flat().map(([key]) => key)).toEqual(keys.reverse().slice(0, 1100));
  });
});
