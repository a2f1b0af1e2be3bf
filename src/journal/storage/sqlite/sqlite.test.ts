import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { closeAfterTest, createTempDirectory } from "../../testing/storage-factories";
import type { JournalStorage, StorageEntry } from "../storage";
import { createSqliteStorage, type SqliteOptions } from ".";
import { SqliteConnection } from "./connection";
import { isRevisionBetween } from "./revision";

const ALL_KEYS = { from: "", to: "~" };
const createFilePath = () => join(createTempDirectory(), ".ringside", "it's ?#%20.db");

/** The entries span many pages, so that a mixture of two files is detectable. */
const buildEntries = (prefix: string, count: number): StorageEntry[] =>
  Array.from({ length: count }, (_, index) => [
    `${prefix}/${1000 + index}`,
    `"${prefix.repeat(100)}"`,
  ]);

/** Opens `file` in another process, and returns a function that runs SQL there. */
function connectFromProcess(file: string): (sql: string) => Promise<string> {
  const script = `const database = new (require("libsql"))(process.argv[1], { timeout: 30_000 });
    require("node:readline").createInterface(process.stdin).on("line", (sql) =>
      console.log(String(database.prepare(sql).all().flatMap(Object.values))));`;
  const child = spawn(process.execPath, ["--eval", script, file], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exitPromise = once(child, "exit");
  onTestFinished(async () => {
    child.stdin.end();
    await exitPromise;
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (sql) => {
    child.stdin.write(`${sql}\n`);
    return (await lines.next()).value;
  };
}

/** Keeps the file of a storage with `useWorker: false` open between operations. */
function disableIdleTimeout(): void {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

describe.each([true, false])("with useWorker: %s", (useWorker) => {
  const openStorage = (file: string, options?: SqliteOptions) =>
    closeAfterTest(createSqliteStorage(file, { useWorker, ...options }));

  test("creates nothing until a write, and leaves a single file while idle", async () => {
    const file = createFilePath();
    const storage = openStorage(file);
    expect([await storage.get(["a"]), await storage.scan(ALL_KEYS)]).toEqual([[undefined], []]);
    expect(existsSync(dirname(file))).toBe(false);
    await storage.write({ put: [["a", "1"]] });
    await storage.write({ put: [["a", "2"]] });
    expect(await storage.get(["a"])).toEqual(["2"]);
    await vi.waitUntil(() => readdirSync(dirname(file)).length === 1, { timeout: 30_000 });
    copyFileSync(file, `${file}.copy`);
    expect(await openStorage(`${file}.copy`).get(["a"])).toEqual(["2"]);
  });

  test("reads small and large values immediately after they are written", async () => {
    const storage = openStorage(createFilePath());
    for (const length of [1, 2, 200_000, 3, 300_000, 4]) {
      const value = "1".repeat(length);
      await storage.write({
        put: [
          ["a", value],
          ["b", value],
        ],
      });
      expect(await storage.get(["a", "missing", "b"])).toEqual([value, undefined, value]);
    }
  });

  test("reads while a write waits for another process's lock", async () => {
    const file = createFilePath();
    const storage = openStorage(file);
    await storage.write({ put: [["a", "1"]] });
    const executeSql = connectFromProcess(file);
    await executeSql("BEGIN EXCLUSIVE");
    await expect(openStorage(file, { timeoutMs: 20 }).write({ put: [["a", "0"]] })).rejects.toThrow(
      "Timed out after 20 ms",
    );

    const writePromises = ["2", "3"].map((value) => storage.write({ put: [["a", value]] }));
    expect(await storage.get(["a"])).toEqual(["1"]);
    await executeSql("COMMIT");
    expect(await Promise.all(writePromises)).toEqual([true, true]);
    expect(await storage.get(["a"])).toEqual(["3"]);
  });

  const INVALID_FILES: Record<string, (file: string) => unknown> = {
    "is empty": (file) => truncateSync(file),
    "is not a SQLite database": (file) => writeFileSync(file, "Not a database. ".repeat(100)),
    "is truncated or corrupt": (file) => truncateSync(file, 8192),
    "is truncated.": (file) => truncateSync(file, statSync(file).size - 100),
    "is not a Ringside journal": (file) => connectFromProcess(file)("DROP TABLE ringside_journal"),
  };
  test.each(Object.keys(INVALID_FILES))("rejects a file that %s", async (cause) => {
    const file = createFilePath();
    const writer = openStorage(file);
    await writer.write({ put: buildEntries("a", 200) });
    await writer.close();
    await INVALID_FILES[cause]!(file);
    const content = readFileSync(file);

    const storage = openStorage(file);
    const expectedError = {
      problems: [
        {
          code: "journal-unavailable",
          message: expect.stringContaining(`${file} ${cause}`),
          fix: expect.stringContaining("backup"),
        },
      ],
    };
    await expect(storage.get(["a"])).rejects.toMatchObject(expectedError);
    await expect(storage.write({ put: [["a", "1"]] })).rejects.toMatchObject(expectedError);
    expect(readFileSync(file).equals(content)).toBe(true);
  });
});

describe.each([
  ["open", false],
  ["closed", false],
  ["in use by the worker", true],
])("a file that changes while it is %s", (fileState, useWorker) => {
  const openStorage = (file: string) => closeAfterTest(createSqliteStorage(file, { useWorker }));
  const backupEntries = buildEntries("backup", 200);

  /** Returns a storage whose newest entries are in the WAL if the file is open. */
  async function createStorageWithBackup() {
    if (!useWorker) disableIdleTimeout();
    const [file, backupFile] = [createFilePath(), join(createTempDirectory(), "backup.db")];
    const storage = openStorage(file);
    await storage.write({ put: backupEntries });
    await storage.close();
    copyFileSync(file, backupFile);
    for (const prefix of ["c", "d"]) await storage.write({ put: buildEntries(prefix, 100) });
    // After this read, the main thread has the file attached too.
    await storage.get(["a"]);
    if (fileState === "closed") await storage.close();
    if (!useWorker) expect(existsSync(`${file}-wal`)).toBe(fileState === "open");
    return { storage, file, backupFile };
  }

  async function expectIntactJournal(
    storage: JournalStorage,
    file: string,
    entries: StorageEntry[],
  ) {
    const keys = ["backup/1000", "d/1000"];
    expect(await storage.get(keys)).toEqual(keys.map((key) => new Map(entries).get(key)));
    expect(await storage.scan(ALL_KEYS)).toEqual(entries);
    await storage.write({ put: [["z", "1"]] });
    await storage.close();
    const executeSql = connectFromProcess(file);
    expect(await executeSql("PRAGMA integrity_check")).toBe("ok");
    expect(await executeSql("SELECT count(*) FROM ringside_journal")).toBe(
      String(entries.length + 1),
    );
  }

  describe.each([
    ["mv", renameSync],
    ["cp", copyFileSync],
  ])("by %s", (_, replaceFile) => {
    test("is read as the backup that replaced it", async () => {
      const { storage, file, backupFile } = await createStorageWithBackup();
      replaceFile(backupFile, file);
      await expectIntactJournal(storage, file, backupEntries);
    });

    test("is written as the backup that replaced it", async () => {
      const { storage, file, backupFile } = await createStorageWithBackup();
      replaceFile(backupFile, file);
      const entry = ["d/1000", "1"] as const;
      expect(await storage.write({ add: [entry] })).toBe(true);
      await expectIntactJournal(storage, file, [...backupEntries, entry]);
    });

    test("is not corrupted by closing the storage", async () => {
      const { storage, file, backupFile } = await createStorageWithBackup();
      replaceFile(backupFile, file);
      await storage.close();
      await expectIntactJournal(storage, file, backupEntries);
    });

    test("is read as the larger journal that replaced it", async () => {
      const { storage, file } = await createStorageWithBackup();
      const [otherFile, otherEntries] = [createFilePath(), buildEntries("other", 2000)];
      const otherStorage = openStorage(otherFile);
      await otherStorage.write({ put: otherEntries });
      await otherStorage.close();
      replaceFile(otherFile, file);
      await expectIntactJournal(storage, file, otherEntries);
    });
  });

  test.each(["file", "directory"])(
    "is an error from the removal of its %s until it is restored",
    async (removedEntry) => {
      const { storage, file, backupFile } = await createStorageWithBackup();
      rmSync(removedEntry === "file" ? file : dirname(file), { recursive: true });
      await expect(storage.write({ put: [["a", "1"]] })).rejects.toThrow("was removed");
      await expect(storage.get(["a"])).rejects.toThrow("was removed");
      await expect(storage.scan(ALL_KEYS)).rejects.toThrow("was removed");
      expect(existsSync(file)).toBe(false);
      mkdirSync(dirname(file), { recursive: true });
      copyFileSync(backupFile, file);
      await expectIntactJournal(storage, file, backupEntries);
    },
  );

  test("keeps every write if it is renamed", async () => {
    const { storage, file, backupFile } = await createStorageWithBackup();
    const entries = await storage.scan(ALL_KEYS);
    renameSync(file, backupFile);
    await expect(storage.get(["a"])).rejects.toThrow("was removed");
    await expectIntactJournal(openStorage(backupFile), backupFile, entries);
  });

  test("keeps every write if its WAL is deleted", async () => {
    const { storage, file } = await createStorageWithBackup();
    const entries = await storage.scan(ALL_KEYS);
    rmSync(`${file}-wal`, { force: true });
    await expectIntactJournal(storage, file, entries);
  });

  test("keeps every write after touch, and after another process's checkpoint or VACUUM", async () => {
    const { storage, file } = await createStorageWithBackup();
    const executeSql = connectFromProcess(file);
    const entries = await storage.scan(ALL_KEYS);
    for (const [index, sql] of [
      "SELECT 1",
      "PRAGMA wal_checkpoint",
      "VACUUM",
      "PRAGMA wal_checkpoint",
    ].entries()) {
      await executeSql(sql);
      const entry = [`e/${index}`, "1"] as const;
      await storage.write({ add: [entry] });
      entries.push(entry);
      utimesSync(file, index, index);
    }
    await expectIntactJournal(storage, file, entries);
  });
});

test("RULE-19: does not acknowledge a write to a file that is removed during the transaction", async () => {
  const file = createFilePath();
  await closeAfterTest(createSqliteStorage(file, { useWorker: false })).write({});
  const connection = new SqliteConnection(file);
  const batch = {
    get put(): StorageEntry[] {
      rmSync(file);
      return [["a", "1"]];
    },
  };
  expect(() => connection.write(batch)).toThrow("during a write");
});

test("a new file ignores the WAL of a removed one", async () => {
  disableIdleTimeout();
  const [file, newFile] = [createFilePath(), join(createTempDirectory(), "new.db")];
  const storage = closeAfterTest(createSqliteStorage(file, { useWorker: false }));
  for (const prefix of ["a", "b"]) await storage.write({ put: buildEntries(prefix, 100) });
  copyFileSync(`${file}-wal`, `${newFile}-wal`);
  const newStorage = closeAfterTest(createSqliteStorage(newFile));
  await newStorage.write({ put: [["c", "1"]] });
  expect(await newStorage.scan(ALL_KEYS)).toEqual([["c", "1"]]);
});

test("creates the target of a symbolic link", async () => {
  const directory = createTempDirectory();
  symlinkSync("data/journal.db", join(directory, "link.db"));
  await closeAfterTest(createSqliteStorage(join(directory, "link.db"))).write({
    put: [["a", "1"]],
  });
  expect(
    await closeAfterTest(createSqliteStorage(join(directory, "data/journal.db"))).get(["a"]),
  ).toEqual(["1"]);
});

test("two threads that race to create a file write to the same one", async () => {
  for (let round = 0; round < 20; round++) {
    const file = createFilePath();
    const storages = [true, false].map((useWorker) => createSqliteStorage(file, { useWorker }));
    const results = await Promise.all(
      storages.map((storage) => storage.write({ add: [["a", "1"]] })),
    );
    await Promise.all(storages.map((storage) => storage.close()));
    expect(results.filter(Boolean)).toHaveLength(1);
    expect(readdirSync(dirname(file)).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  }
});

test("revisions are ordered across an overflow of user_version, and across .restore", () => {
  const buildRevision = (userVersion: number, schemaVersion = 5) => ({
    schemaVersion,
    userVersion,
  });
  const [first, last] = [buildRevision(2 ** 31 - 2), buildRevision(2 - 2 ** 31)];
  expect(isRevisionBetween(buildRevision(-(2 ** 31)), first, last)).toBe(true);
  expect(isRevisionBetween(buildRevision(2 ** 31 - 3), first, last)).toBe(false);
  expect(isRevisionBetween(buildRevision(7, 6), first, buildRevision(9, 6))).toBe(true);
});
