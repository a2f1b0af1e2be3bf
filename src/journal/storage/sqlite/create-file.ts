import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { SqliteDatabase } from "./database";

/**
 * Creates an empty journal at `file`, unless a file exists there. It is built under a temporary
 * name, so that neither a concurrent process nor a crash can expose an incomplete one.
 */
export function createJournalFile(file: string): void {
  // These are listed first, because a concurrent process creates `file` before it creates its WAL.
  const orphanedPaths = [`${file}-wal`, `${file}-shm`].filter((path) => existsSync(path));
  if (existsSync(file)) return;
  const directory = dirname(file);
  if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    return createJournalFile(resolve(directory, readlinkSync(file)));
  for (const path of orphanedPaths) rmSync(path, { force: true });

  mkdirSync(directory, { recursive: true });
  const temporaryFile = `${file}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeEmptyJournal(temporaryFile);
    publishFile(temporaryFile, file);
  } finally {
    rmSync(temporaryFile, { force: true });
  }
}

function writeEmptyJournal(file: string): void {
  const database = new SqliteDatabase();
  database.attachFile(file, "mode=rwc");
  try {
    // A random `schema_version` distinguishes the file's revisions from those of other files.
    database.execute(`PRAGMA journal.journal_mode = MEMORY; PRAGMA journal.synchronous = OFF;
      CREATE TABLE journal.ringside_journal (key TEXT PRIMARY KEY, value TEXT NOT NULL);
      PRAGMA journal.schema_version = ${2 + Math.floor(Math.random() * 2 ** 30)};
      PRAGMA journal.journal_mode = WAL`);
  } finally {
    database.detachFile();
  }
  const descriptor = openSync(file, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** SQLite syncs the directory when it first syncs the WAL, which is before any write is durable. */
function publishFile(temporaryFile: string, file: string): void {
  try {
    // Unlike `rename`, `link` never replaces a journal that a concurrent process has created.
    linkSync(temporaryFile, file);
  } catch {
    // Either that has happened, or the file system has no hard links.
    if (!existsSync(file)) renameSync(temporaryFile, file);
  }
}
