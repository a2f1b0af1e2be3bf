/** A problem with a journal file that has a specific fix. */
export class SqliteFileError extends Error {
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

export function createRemovedFileError(file: string): SqliteFileError {
  return new SqliteFileError(
    `The journal file ${file} was removed while it was in use.`,
    "Restore it from a backup, or restart this process to begin an empty journal.",
  );
}

/** `cause` completes the sentence "The journal file …". */
export function createInvalidFileError(file: string, cause: string): SqliteFileError {
  return new SqliteFileError(
    `The journal file ${file} ${cause}.`,
    "Check the path. If it is correct, restore the file from a backup, or move it away to begin an empty journal.",
  );
}

export function createInterruptedWriteError(file: string): SqliteFileError {
  return new SqliteFileError(
    `The journal file ${file} was replaced or removed during a write, so the write may not be stored.`,
    "Check the journal's history, and try again.",
  );
}

export function createLockTimeoutError(file: string, timeoutMs: number): SqliteFileError {
  return new SqliteFileError(
    `Timed out after ${timeoutMs} ms waiting for another process's lock on the journal file ${file}. Nothing was written.`,
    "End that process's transaction, such as one in an open sqlite3 shell, and try again.",
  );
}

/** Whether `error` has the SQLite result code `code`, or one of its extended codes. */
export function hasResultCode(error: unknown, code: "BUSY" | "CORRUPT" | "NOTADB"): boolean {
  return String((error as { code?: unknown }).code).startsWith(`SQLITE_${code}`);
}
