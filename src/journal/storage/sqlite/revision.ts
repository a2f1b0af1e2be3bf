import type { SqliteDatabase } from "./database";
import { hasResultCode } from "./errors";

/**
 * Two fields of the database header that only advance: SQLite increments `schemaVersion` with each
 * schema change, `VACUUM` and `.restore`, and each journal write advances `userVersion` modulo 2³².
 */
export interface Revision {
  readonly schemaVersion: number;
  readonly userVersion: number;
}

const MAX_RANDOM_STEP = 2 ** 16;

export function readRevision(database: SqliteDatabase): Revision {
  return {
    schemaVersion: database.selectValue<number>("PRAGMA journal.schema_version")!,
    userVersion: database.selectValue<number>("PRAGMA journal.user_version")!,
  };
}

/** A random step gives different revisions to two copies of a file that are written separately. */
export function advanceRevision(database: SqliteDatabase, isRandomStep: boolean): void {
  const step = isRandomStep ? 1 + Math.floor(Math.random() * MAX_RANDOM_STEP) : 1;
  const userVersion = database.selectValue<number>("PRAGMA journal.user_version")!;
  database.execute(`PRAGMA journal.user_version = ${(userVersion + step) | 0}`);
}

/** Whether `revision` is in the history from `first` to `last`, inclusive. */
export function isRevisionBetween(revision: Revision, first: Revision, last: Revision): boolean {
  const { schemaVersion, userVersion } = revision;
  if (schemaVersion < first.schemaVersion || schemaVersion > last.schemaVersion) return false;
  // `.restore` changes `schemaVersion`, and sets `userVersion` to that of the backup.
  if (first.schemaVersion !== last.schemaVersion) return true;
  return (userVersion - first.userVersion) >>> 0 <= (last.userVersion - first.userVersion) >>> 0;
}

/**
 * Returns the revision in `file` itself, ignoring its WAL, or `undefined` if it is not a database.
 * It is read through SQLite, because closing any other descriptor of the file would release this
 * process's POSIX locks on it. `database` must have no file attached.
 */
export function readCheckpointedRevision(
  database: SqliteDatabase,
  file: string,
): Revision | undefined {
  try {
    // This accepts a file that is shorter than its header states, as it is during a checkpoint.
    database.execute("PRAGMA writable_schema = ON");
    database.attachFile(file, "immutable=1&mode=ro");
  } catch (error) {
    if (hasResultCode(error, "NOTADB")) return undefined;
    throw error;
  }
  try {
    return readRevision(database);
  } finally {
    database.detachFile();
  }
}
