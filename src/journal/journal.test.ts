import { describe, expect, test } from "vitest";
import type { ActRecord, Edit } from "../kernel-sim";
import { EMPTY_HEAD, Journal, createMemoryJournal, type JournalCommit, type JournalHead } from ".";
import { getUniqueKeys } from "./commit";
import { createStorageFactories } from "./testing/storage-factories";
import { createVersion } from "./version";

const version = createVersion(
  new Map([
    [
      "ringside.yaml",
      "format: 1\nname: é \ud83e\udd4a\nkinds: { K: { props: { n: integer?, text: string? } } }",
    ],
    ["data/a.csv", "id \0"],
  ]),
);
const EDGE_CASE_IDS = ["a", "a/b", "a/", "*", "~", "é\0\ud800", "x".repeat(5000), "__proto__"];

const buildCreateEdit = (id: string): Edit => ({ kind: "K", id, before: null, after: { id } });

function buildRecord(basePosition: number, overrides: Partial<ActRecord> = {}): ActRecord {
  const request = {
    id: `act-${basePosition}`,
    action: "a",
    input: {},
    principal: "owner",
    time: "2026-07-05T09:30:00.000Z",
    seed: "s",
  };
  return {
    format: 1,
    ...request,
    version: version.id,
    base: basePosition,
    outcome: "ok",
    applied: true,
    value: null,
    calls: [],
    edits: [],
    logs: [],
    ...overrides,
  };
}

async function appendActs(journal: Journal, commits: JournalCommit[], head?: JournalHead) {
  head ??= (await journal.readHead()).head;
  const deployment = {
    version: version.id,
    time: "2026-07-05T09:30:00.000Z",
    cause: "act",
  } as const;
  return (await journal.append(head, commits, head.version ? undefined : deployment)) !== undefined;
}

const readPosition = async (journal: Journal) => (await journal.readHead()).head.position;

async function readRecords(journal: Journal, afterPosition: number, lastPosition: number) {
  const records: ActRecord[] = [];
  for await (const batch of journal.iterateRecords(afterPosition, lastPosition))
    records.push(...batch);
  return records;
}

const storageFactories = createStorageFactories();

describe.each(Object.keys(storageFactories))("a journal in %s", (name) => {
  async function createDatabase() {
    const connectStorage = await storageFactories[name]!();
    return () => new Journal(connectStorage());
  }

  test("RULE-19: persists Acts and their files, in order, across a reopen", async () => {
    const connectJournal = await createDatabase();
    const writerJournal = connectJournal();
    const records = Array.from({ length: 12 }, (_, basePosition) =>
      buildRecord(basePosition, basePosition === 3 ? { snapshot: "a@3" } : {}),
    );
    await writerJournal.versions.save(version);
    expect(
      await appendActs(
        writerJournal,
        records.map((record) => ({ record })),
      ),
    ).toBe(true);
    await writerJournal.close();

    const readerJournal = connectJournal();
    expect([
      await readPosition(readerJournal),
      await readerJournal.findSnapshotPosition("a@3"),
    ]).toEqual([12, 3]);
    expect(await readRecords(readerJournal, 8, 11)).toEqual(records.slice(8, 11));
    expect([
      await readerJournal.findAppliedRecord("act-10"),
      await readerJournal.findAppliedRecord("act"),
    ]).toEqual([records[10], undefined]);
    expect(await readerJournal.findIdsByPrefix("act-1", 9)).toEqual(["act-1", "act-10", "act-11"]);
    expect(await readerJournal.versions.find(version.id)).toEqual(version);
    const page = await readerJournal.readLog(3);
    const logEntries = [...page, ...(await readerJournal.readLog(2, page[2]?.[0]))];
    expect(logEntries.map(([, summary]) => summary.base)).toEqual([11, 10, 9, 8, 7]);
  });

  test("lets exactly one writer append at each position", async () => {
    const connectJournal = await createDatabase();
    const appendResults = await Promise.all(
      [0, 1, 2, 3].map((writerIndex) =>
        appendActs(
          connectJournal(),
          [
            {
              record: buildRecord(0, {
                id: `w${writerIndex}`,
                edits: [buildCreateEdit(`o${writerIndex}`)],
              }),
            },
          ],
          EMPTY_HEAD,
        ),
      ),
    );
    expect(appendResults.filter(Boolean)).toHaveLength(1);
    expect((await connectJournal().readLog(9)).map(([, { id }]) => id)).toEqual([
      `w${appendResults.indexOf(true)}`,
    ]);
    expect(
      await connectJournal().findEditPositions(["K"], `o${appendResults.indexOf(false)}`),
    ).toEqual([]);
  });

  test("RULE-5: appends a group atomically, and rejects a duplicate id or idempotency key", async () => {
    const journal = (await createDatabase())();
    await appendActs(journal, [{ record: buildRecord(0), idempotencyKey: "k" }]);
    const duplicateCommits = [
      { record: buildRecord(2, { id: "act-0" }) },
      { record: buildRecord(2), idempotencyKey: "k" },
    ];
    for (const duplicateCommit of duplicateCommits)
      expect(await appendActs(journal, [{ record: buildRecord(1) }, duplicateCommit])).toBe(false);
    expect([await readPosition(journal), await journal.findAppliedRecord("act-1")]).toEqual([
      1,
      undefined,
    ]);
    expect(
      await journal.findConflicts(
        [...duplicateCommits, { record: buildRecord(1) }].map((commit) =>
          getUniqueKeys(commit.record, commit),
        ),
      ),
    ).toEqual([{ duplicatePosition: 1 }, { duplicatePosition: 1 }, undefined]);
  });

  test("finds the Acts that changed an object, for any id and in a bulk edit", async () => {
    const journal = (await createDatabase())();
    const bulkEdits = Array.from({ length: 300 }, (_, editIndex) =>
      buildCreateEdit(`n${editIndex}`),
    );
    const records = [
      ...EDGE_CASE_IDS.map((id, basePosition) =>
        buildRecord(basePosition, { edits: [buildCreateEdit(id)] }),
      ),
      buildRecord(EDGE_CASE_IDS.length, { edits: bulkEdits }),
    ];
    await appendActs(
      journal,
      records.map((record) => ({ record })),
    );
    for (const [idIndex, id] of EDGE_CASE_IDS.entries())
      expect(await journal.findEditPositions(["K"], id)).toEqual([records.length, idIndex + 1]);
    expect(await readRecords(journal, 0, 99)).toEqual(records);
  });

  test("RULE-9: stores the Calls of an unfinished Act, and lets only one Act create a write", async () => {
    const connectJournal = await createDatabase();
    const { unappliedActs } = connectJournal();
    const unappliedAct = {
      record: buildRecord(0, { applied: false, outcome: "stopped" }),
      began: 1,
    };
    const call = { op: "bank.pay", input: {}, mode: "live", status: "unknown" } as const;
    const liveWrite = {
      name: (await unappliedActs.findOpenWrite("intent")) as string,
      act: "act-0",
      origin: "",
      call,
    };
    expect(await unappliedActs.saveCall(unappliedAct, 0, call, { ...liveWrite, isNew: true })).toBe(
      true,
    );
    expect(await unappliedActs.saveCall(unappliedAct, 1, call, { ...liveWrite, isNew: true })).toBe(
      false,
    );

    const otherJournal = connectJournal();
    expect(await otherJournal.readLog(9)).toMatchObject([
      [expect.any(String), { unknown: ["bank.pay"] }],
    ]);
    expect(await otherJournal.unappliedActs.findOpenWrite("intent")).toEqual(liveWrite);
    await appendActs(otherJournal, [
      { record: buildRecord(0), unappliedAct: { ...unappliedAct, writes: [liveWrite.name] } },
    ]);
    expect(await otherJournal.unappliedActs.findOpenWrite("intent")).toMatch(/1$/);
    expect((await otherJournal.readLog(9)).map(([, summary]) => summary.applied)).toEqual([true]);
  });

  test("is imported from an export, but only while it is empty", async () => {
    const source = createMemoryJournal();
    await source.versions.save(version);
    await appendActs(source, [
      { record: buildRecord(0, { edits: [buildCreateEdit("a")] }) },
      { record: buildRecord(1) },
    ]);
    const dump = JSON.parse(JSON.stringify(await source.export()));
    const journal = (await createDatabase())();
    await journal.import(dump);
    expect(await journal.export()).toEqual(dump);
    await expect(journal.import(dump)).rejects.toThrow("already has Acts");
  });

  test("stores only the props that an update changes", async () => {
    const journal = (await createDatabase())();
    const before = { id: "a", n: 1, text: "unchanged" };
    const edits = [{ kind: "K", id: "a", before, after: { ...before, n: 2 } }];
    await appendActs(journal, [{ record: buildRecord(0, { edits }) }]);
    expect((await journal.readRecord(1)).edits).toEqual([
      { kind: "K", id: "a", before: { id: "a", n: 1 }, after: { id: "a", n: 2 } },
    ]);
  });

  test("recognizes a head of another history, and appends nothing to it", async () => {
    const [journal, otherJournal] = [(await createDatabase())(), createMemoryJournal()];
    for (const target of [journal, otherJournal])
      await appendActs(target, [{ record: buildRecord(0) }]);
    const [{ head }, { head: otherHead }] = [
      await journal.readHead(),
      await otherJournal.readHead(),
    ];
    expect(await appendActs(journal, [{ record: buildRecord(1) }], otherHead)).toBe(false);
    expect(await appendActs(journal, [{ record: buildRecord(1) }], head)).toBe(true);
    expect(await journal.readHead(head)).toMatchObject({
      isReplaced: false,
      head: { position: 2 },
    });
    expect(await journal.readHead(otherHead)).toMatchObject({
      isReplaced: true,
      head: { position: 2 },
    });
  });

  test("RULE-19: reports an unknown format", async () => {
    const connectJournal = await createDatabase();
    await connectJournal().storage.write({ put: [["format", "3"]] });
    await expect(readPosition(connectJournal())).rejects.toThrow("format 3");
  });
});

test("a damaged export is rejected, and nothing is imported", async () => {
  const source = createMemoryJournal();
  await source.versions.save(version);
  await appendActs(source, [{ record: buildRecord(0) }, { record: buildRecord(1) }]);
  const dump = await source.export();
  const files = Object.fromEntries(Object.keys(dump.files).map((hash) => [hash, "other"]));
  const journal = createMemoryJournal();
  for (const corruption of [
    { files },
    { versions: {} },
    { applied: dump.applied.slice(1) },
    { applied: [7] },
    { deployments: [] },
    { deployments: [{ ...dump.deployments[0], position: 3 }] },
    { format: 9 },
  ]) {
    await expect(journal.import({ ...dump, ...corruption })).rejects.toMatchObject({
      outcome: "invalid",
    });
  }
  expect(await readPosition(journal)).toBe(0);
});
