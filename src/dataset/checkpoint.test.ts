import fc from "fast-check";
import { expect, test } from "vitest";
import { CheckpointCodec, EMPTY_DATASET, EMPTY_TABLES, type Dataset } from ".";
import { computeSha256, type Row } from "../kernel-sim";

const PROP_NAMES = ["a", "constructor", "toString"];

function buildDataset(rows: readonly Row[]): Dataset {
  const props = PROP_NAMES.map((name, id) => ({ id, name, aliases: [] }));
  const tables = { ...EMPTY_TABLES, rows };
  return {
    ...EMPTY_DATASET,
    kinds: [
      {
        id: 0,
        name: "K",
        aliases: [],
        props,
        propBindings: [],
        nameSpans: [],
        overrides: [],
        tables,
      },
    ],
  };
}

function createChunkStore() {
  const chunks = new Map<string, string>();
  const createCodec = () =>
    new CheckpointCodec(
      {
        readChunks: async (hashes) => hashes.map((hash) => chunks.get(hash)!),
        writeChunks: async (newChunks) => newChunks.forEach((chunk) => chunks.set(...chunk)),
      },
      computeSha256,
    );
  return { chunks, createCodec };
}

test("RULE-19: a checkpoint restores every value, and which props a row lacks", async () => {
  const cellsArbitrary = fc.dictionary(
    fc.constantFrom(...PROP_NAMES),
    fc.jsonValue({ maxDepth: 2 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(cellsArbitrary), async (cellLists) => {
      const rows = JSON.parse(
        JSON.stringify(cellLists.map((cells, index) => ({ id: `${index}`, ...cells }))),
      );
      const { createCodec } = createChunkStore();
      const checkpoint = await createCodec().encode(buildDataset(rows), 0);
      expect(await createCodec().decode(checkpoint)).toEqual(buildDataset(rows));
    }),
  );
});

test("RULE-23: chunks are bounded, and a deleted row or a changed column adds few bytes", async () => {
  const { chunks, createCodec } = createChunkStore();
  const getStoredBytes = () => [...chunks.values()].join("").length;
  const rows = Array.from({ length: 30_000 }, (_, index) => ({
    id: `${index}`,
    a: 0,
    toString: `${index}`.repeat(60),
  }));
  await createCodec().encode(buildDataset(rows), 0);
  const initialBytes = getStoredBytes();
  const nextRows = rows.slice(1).map((row) => ({ ...row, a: 1 }));
  const checkpoint = await createCodec().encode(buildDataset(nextRows), 1);
  expect(getStoredBytes()).toBeLessThan(initialBytes * 1.2);
  expect(Math.max(...[...chunks.values()].map(({ length }) => length))).toBeLessThanOrEqual(
    2 ** 20,
  );
  expect(await createCodec().decode(checkpoint)).toEqual(buildDataset(nextRows));
});
