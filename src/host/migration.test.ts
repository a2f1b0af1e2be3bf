// fixtures/depot.v1/README.md describes the history that these tests open.
import "fake-indexeddb/auto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openDB } from "idb";
import { describe, expect, onTestFinished, test } from "vitest";
import { createMemoryJournal, Journal, type ActSummary, type JournalStorage } from "../journal";
import { DEFAULT_CHECKPOINT_INTERVAL } from "../journal/checkpoint-store";
import { migrateFormat1 } from "../journal/migrate";
import { createIndexedDbStorage } from "../journal/storage/indexed-db";
import { createMemoryStorage } from "../journal/storage/memory";
import { createPostgresStorage } from "../journal/storage/postgres";
import { hasPostgres, startPostgres } from "../journal/testing/postgres";
import type { ActRecord, Row } from "../kernel-sim";
import { TokenStore } from "../server";
import type { Files } from "../workspace";
import { parseLink } from "../workspace/sharing/link";
import { parseZip } from "../workspace/sharing/zip";
import { openJournal } from "./node";
import type { ActionRequest } from "./session/options";
import type { Session } from "./session/session";
import { startLoopbackServer } from "./testing/loopback";
import { openTestSession } from "./testing/workspace-fixture";

type ObjectsByKind = Record<string, Row[]>;

interface ExpectedResults {
  position: number;
  objects: ObjectsByKind;
  /** The objects right after some Acts, under the definitions of each Act's version. */
  objectsAt: { position: number; version: string; objects: ObjectsByKind }[];
  history: ActSummary[];
  records: ActRecord[];
  idempotentRequests: { principal: string; key: string; request: ActionRequest; id: string }[];
  token: { value: string; principal: string };
  revokedToken: string;
  succeededWrite: { id: string; request: ActionRequest };
  unknownWrite: { id: string; request: ActionRequest };
}

const readFixture = (name: string) =>
  readFileSync(new URL(`fixtures/depot.v1/${name}`, import.meta.url));
const readCompressedJson = (name: string) => JSON.parse(gunzipSync(readFixture(name)).toString());

const EXPECTED: ExpectedResults = readCompressedJson("expected.json.gz");
const ENTRIES: [string, string][] = readCompressedJson("browser-journal.json.gz");
const FILES: Files = new Map(Object.entries(JSON.parse(readFixture("files.json").toString())));

/**
 * An Act deleted the Item `rye`, and a revert recreated it. Format 1 listed it after every row of the
 * data file. The final files are a pending deployment, which lists it at its row, before `nut`.
 */
const CURRENT_OBJECTS: ObjectsByKind = {
  ...EXPECTED.objects,
  Item: EXPECTED.objects.Item!.toSorted((a, b) => Number(a.id === "nut") - Number(b.id === "nut")),
};

function openSqliteFixture(): Journal {
  const directory = mkdtempSync(join(tmpdir(), "ringside-migration-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFileSync(join(directory, "journal.db"), gunzipSync(readFixture("journal.db.gz")));
  return openJournal(join(directory, "journal.db"));
}

async function openIndexedDbFixture(): Promise<Journal> {
  const name = crypto.randomUUID();
  const database = await openDB(`ringside-journal:${name}`, 1, {
    upgrade: (newDatabase) => void newDatabase.createObjectStore("journal"),
  });
  const { store, done } = database.transaction("journal", "readwrite");
  await Promise.all([...ENTRIES.map((entry) => store.put(entry, entry[0])), done]);
  database.close();
  return new Journal(createIndexedDbStorage(name));
}

/** Returns the URL of a database that contains the format 1 entries. */
async function startPostgresFixture(): Promise<string> {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const storage = createPostgresStorage(server.url);
  await storage.write({ put: ENTRIES });
  await storage.close();
  return server.url;
}

async function createMemoryFixture(): Promise<JournalStorage> {
  const storage = createMemoryStorage();
  await storage.write({ put: ENTRIES });
  return storage;
}

async function queryObjects(session: Session, at?: number): Promise<unknown> {
  const kindNames = [...session.workspace.definitions.kinds.keys()];
  const expression = `{${kindNames.map((name) => `'${name}': ${name}`).join(", ")}}`;
  return (await session.query(expression, { at })).value;
}

async function expectSameState(session: Session): Promise<void> {
  expect(await queryObjects(session)).toEqual(CURRENT_OBJECTS);
  expect(session.position).toBe(EXPECTED.position);
  expect((await session.history({ limit: 2000 })).records).toEqual(EXPECTED.history);
  for (const record of EXPECTED.records) expect(await session.record(record.id)).toEqual(record);
}

async function expectEveryActReplays(session: Session): Promise<void> {
  const { total, diverged } = await session.backtest();
  expect([total, diverged.map(({ difference }) => difference)]).toEqual([EXPECTED.position, []]);
  for (const { id } of EXPECTED.history.filter(({ applied }) => !applied))
    expect(await session.replay(id)).toMatchObject({ outcome: "ok" });
}

/** Checks the state that only a store has: a zip and a link omit it. */
async function expectSameRequestState(session: Session): Promise<void> {
  for (const { principal, key, request, id } of EXPECTED.idempotentRequests)
    expect((await session.act(request, { principal, idempotencyKey: key })).id).toBe(id);
  const tokenStore = new TokenStore(session.journal);
  expect(await tokenStore.findPrincipal(EXPECTED.token.value)).toBe(EXPECTED.token.principal);
  expect(await tokenStore.findPrincipal(EXPECTED.revokedToken)).toBeUndefined();
}

async function expectNoWriteIsResent(session: Session): Promise<void> {
  const bank = await startLoopbackServer(({ reply }) => reply({ rate: 1.25, receipt: "resent" }));
  const options = { live: ["bank"], baseUrls: { bank: bank.url } };
  expect(await session.act(EXPECTED.unknownWrite.request, options)).toMatchObject({
    applied: false,
    errors: [{ code: "call-unknown" }],
  });
  const { id } = EXPECTED.succeededWrite;
  const { value } = EXPECTED.records.find((record) => record.id === id)!;
  expect(await session.apply(id, options)).toMatchObject({ id, applied: true, value });
  expect(bank.requests.filter(({ method }) => method !== "GET")).toEqual([]);
}

/** The Act reads a row that only the final files contain. */
async function expectNewActApplies(session: Session): Promise<void> {
  const record = await session.act({ action: "sell", input: { itemId: "nut" } });
  expect(record).toMatchObject({ applied: true, value: 7 });
  expect((await session.query("Item")).value).toEqual(
    CURRENT_OBJECTS.Item!.map((item) => (item.id === "nut" ? { ...item, stock: 7 } : item)),
  );
  expect(await session.replay(record.id)).toMatchObject({ outcome: "ok" });
}

async function expectSameAfterExportAndImport(session: Session): Promise<void> {
  const journal = createMemoryJournal();
  await journal.import(JSON.parse(JSON.stringify(await session.journal.export())));
  const importedSession = await openTestSession(FILES, { journal });
  await expectSameState(importedSession);
  await expectEveryActReplays(importedSession);
}

async function expectStoreIsMigrated(journal: Journal): Promise<void> {
  const session = await openTestSession(FILES, { journal });
  await expectSameState(session);
  await expectEveryActReplays(session);
  await expectSameRequestState(session);
  await expectSameAfterExportAndImport(session);
  await expectNewActApplies(session);
  await expectNoWriteIsResent(session);
}

async function expectBundleIsMigrated(bundle: { files: Files; journal?: unknown }): Promise<void> {
  expect(bundle.files).toEqual(FILES);
  const session = await openTestSession(bundle.files);
  await session.journal.import(bundle.journal);
  await expectSameState(session);
  await expectEveryActReplays(session);
  await expectSameAfterExportAndImport(session);
  await expectNewActApplies(session);
}

describe("RULE-19: a format 1 history keeps its objects and records, and accepts new Acts", () => {
  test("in SQLite", () => expectStoreIsMigrated(openSqliteFixture()));

  test("in a zip", { tags: ["soak"] }, async () =>
    expectBundleIsMigrated(await parseZip(new Uint8Array(readFixture("workspace.zip")))),
  );

  test("in a link", { tags: ["soak"] }, async () =>
    expectBundleIsMigrated(await parseLink(readFixture("workspace.link").toString())),
  );

  test("in IndexedDB", { tags: ["soak"] }, async () =>
    expectStoreIsMigrated(await openIndexedDbFixture()),
  );

  test("in PostgreSQL", { tags: ["soak"], skip: !hasPostgres }, async () =>
    expectStoreIsMigrated(openJournal(await startPostgresFixture())),
  );
});

test("RULE-20: each position of a format 1 history has the objects of that time", async () => {
  const session = await openTestSession(FILES, { journal: openSqliteFixture() });
  for (const { position, version, objects } of EXPECTED.objectsAt) {
    await session.setFiles((await session.getWorkspaceVersion(version)).files, { checked: true });
    expect(await queryObjects(session, position), `position ${position}`).toEqual(objects);
  }
});

test.each<{ change: string; entries: [string, string][]; objects: ObjectsByKind }>(
  readCompressedJson("revived-object.json.gz"),
)(
  "RULE-19: an Act that $change an object that a format 1 checkpoint revived is kept, and replays",
  async ({ entries, objects }) => {
    const storage = await createMemoryFixture();
    await storage.write({ put: entries });
    const session = await openTestSession(FILES, { journal: new Journal(storage) });
    const journal = createMemoryJournal();
    await journal.import(await session.journal.export());
    const importedSession = await openTestSession(FILES, { journal });
    for (const checkedSession of [session, importedSession]) {
      expect(await queryObjects(checkedSession)).toEqual(objects);
      for (const { id } of (await checkedSession.history({ limit: 2 })).records)
        expect(await checkedSession.replay(id)).toMatchObject({ outcome: "ok" });
    }
    expect(await importedSession.listDeployments()).toEqual(await session.listDeployments());
  },
);

/** Splits the migration of the fixture into several transactions. */
const SMALL_WRITE_BYTES = 4096;

/** From its write number `failingWriteIndex` on, the storage behaves as if the process had died. */
function injectCrash(storage: JournalStorage, failingWriteIndex: number, isStored: boolean) {
  let writeCount = 0;
  const crashingStorage: JournalStorage = {
    ...storage,
    async write(batch) {
      const writeIndex = writeCount++;
      if (writeIndex < failingWriteIndex) return storage.write(batch);
      if (writeIndex === failingWriteIndex && isStored) await storage.write(batch);
      throw new Error("Injected crash");
    },
    close: async () => {},
  };
  return { crashingStorage, hasCrashed: () => writeCount > failingWriteIndex };
}

test("RULE-19: a session whose migration fails reports it, and changes no format 1 entry", async () => {
  const storage = await createMemoryFixture();
  const journal = new Journal(injectCrash(storage, 0, false).crashingStorage);
  await expect(openTestSession(FILES, { journal }).then(queryObjects)).rejects.toMatchObject({
    problems: [{ code: "journal-unavailable" }],
  });
  expect(await storage.get(ENTRIES.map(([key]) => key))).toEqual(ENTRIES.map(([, value]) => value));
});

test.each([
  { timing: "before", isStored: false },
  { timing: "after", isStored: true },
])(
  "RULE-19: a migration that is interrupted $timing any write loses nothing",
  { tags: ["soak"], timeout: 400_000 },
  async ({ isStored }) => {
    let failingWriteIndex = 0;
    for (; ; failingWriteIndex++) {
      const storage = await createMemoryFixture();
      const { crashingStorage, hasCrashed } = injectCrash(storage, failingWriteIndex, isStored);
      await Promise.allSettled([
        migrateFormat1(crashingStorage, DEFAULT_CHECKPOINT_INTERVAL, SMALL_WRITE_BYTES),
      ]);
      const session = await openTestSession(FILES, { journal: new Journal(storage) });
      await expectSameState(session);
      await expectEveryActReplays(session);
      await expectSameRequestState(session);
      await expectNewActApplies(session);
      await expectNoWriteIsResent(session);
      await session.close();
      if (!hasCrashed()) break;
    }
    expect(failingWriteIndex).toBeGreaterThan(3);
  },
);

const MIGRATED_VERSION_COUNT = new Set(EXPECTED.objectsAt.map(({ version }) => version)).size;

async function expectConcurrentMigrationsAgree(journals: readonly Journal[]): Promise<void> {
  const sessions = await Promise.all(
    journals.map(async (journal) => {
      const session = await openTestSession(FILES, { journal });
      await expectSameState(session);
      return session;
    }),
  );
  expect(await sessions[0]!.listDeployments()).toHaveLength(MIGRATED_VERSION_COUNT);
  await expectNewActApplies(sessions[0]!);
  expect(await queryObjects(sessions[1]!)).toEqual(await queryObjects(sessions[0]!));
}

describe("RULE-19: two sessions can migrate one journal concurrently", () => {
  test("in memory", async () => {
    const storage = await createMemoryFixture();
    await expectConcurrentMigrationsAgree([new Journal(storage), new Journal(storage)]);
  });

  test("in PostgreSQL", { tags: ["soak"], skip: !hasPostgres }, async () => {
    const url = await startPostgresFixture();
    await expectConcurrentMigrationsAgree([openJournal(url), openJournal(url)]);
  });
});
