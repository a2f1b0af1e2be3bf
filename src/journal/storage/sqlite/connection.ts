import { buildScanQuery } from "../scan-query";
import type { KeyRange, StorageEntry, WriteBatch } from "../storage";
import { AttachedFile, IDLE_TIMEOUT_MS } from "./attached-file";
import { AttachmentFlags } from "./attachment-flags";
import { SqliteDatabase } from "./database";
import { createInterruptedWriteError } from "./errors";
import { advanceRevision } from "./revision";

/** A call into libsql costs more than inserting a row, so one statement inserts this many. */
const INSERT_ROW_COUNT = 8;

/**
 * Synchronous access to the journal at a path. An operation throws `SQLITE_BUSY` rather than wait
 * for a lock. The file is open only while it is in use, so an idle journal is a single file with no
 * WAL, and any tool can copy or replace it.
 */
export class SqliteConnection {
  readonly #file: string;
  readonly #flags: AttachmentFlags;
  readonly #database = new SqliteDatabase();
  #attachedFile: AttachedFile | undefined;
  #hasWrittenSinceAttach = false;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(file: string, flags = new AttachmentFlags()) {
    this.#flags = flags;
    // A worker that crashed leaves its flag set.
    flags.detachWriter();
    this.#file = file;
  }

  get(keys: readonly string[]): (string | undefined)[] {
    this.#attachCurrentFile();
    const selectValues = () => keys.map((key) => this.#selectValue(key));
    return keys.length > 1
      ? this.#database.runTransaction("DEFERRED", selectValues)
      : selectValues();
  }

  scan(keyRange: KeyRange): StorageEntry[] {
    this.#attachCurrentFile();
    const { text, values } = buildScanQuery(keyRange, "?");
    return this.#database.selectRows(text, values);
  }

  write(batch: WriteBatch): boolean {
    const attachedFile = this.#attachCurrentFile();
    if (!this.#database.runTransaction("IMMEDIATE", () => this.#stageBatch(batch))) return false;
    this.#assertWriteIsStored(attachedFile);
    if (!this.#hasWrittenSinceAttach) {
      this.#hasWrittenSinceAttach = true;
      // Otherwise the file would still equal a backup taken while it was idle, and restoring that
      // backup with `cp` would be undetectable.
      attachedFile.checkpointWal();
      this.#assertWriteIsStored(attachedFile);
    }
    return true;
  }

  /** The next operation opens the file again. */
  closeFile(): void {
    const attachedFile = this.#attachedFile;
    clearTimeout(this.#idleTimer);
    this.#attachedFile = undefined;
    this.#hasWrittenSinceAttach = false;
    if (attachedFile === undefined) return;
    this.#flags.detachWriter();
    attachedFile.detach();
  }

  #attachCurrentFile(): AttachedFile {
    if (this.#attachedFile?.isCurrent()) {
      this.#idleTimer?.refresh();
      return this.#attachedFile;
    }
    this.closeFile();
    if (this.#flags.isReaderAttached())
      throw Object.assign(new Error("The replaced file is still attached."), {
        code: "SQLITE_BUSY",
      });
    this.#attachedFile = new AttachedFile(this.#database, this.#file, "rw");
    this.#flags.attachWriter();
    this.#idleTimer = setTimeout(() => this.#closeIdleFile(), IDLE_TIMEOUT_MS).unref();
    return this.#attachedFile;
  }

  #closeIdleFile(): void {
    try {
      if (this.#flags.tryDetachWriter() || !this.#attachedFile?.isCurrent()) this.closeFile();
    } catch {
      // There is no caller to report to. A persistent error also fails the next operation.
    }
    if (this.#attachedFile) this.#idleTimer?.refresh();
  }

  /** Never throws `SQLITE_BUSY`, which would repeat a write that has committed. */
  #assertWriteIsStored(attachedFile: AttachedFile): void {
    let isCurrent: boolean;
    try {
      isCurrent = attachedFile.isCurrent();
    } catch (error) {
      throw new Error(`A committed write could not be verified: ${(error as Error).message}`, {
        cause: error,
      });
    }
    if (isCurrent) return;
    this.closeFile();
    throw createInterruptedWriteError(this.#file);
  }

  #selectValue(key: string): string | undefined {
    return this.#database.selectValue("SELECT value FROM ringside_journal WHERE key = ?", [key]);
  }

  #stageBatch({ expect, add = [], put = [], remove = [] }: WriteBatch): boolean {
    const database = this.#database;
    if (expect && this.#selectValue(expect[0]) !== expect[1]) return false;
    if (this.#insertEntries("IGNORE", add) < add.length) return false;
    this.#insertEntries("REPLACE", put);
    for (const key of remove)
      database.changeRows("DELETE FROM ringside_journal WHERE key = ?", [key]);
    advanceRevision(database, !this.#hasWrittenSinceAttach);
    return true;
  }

  /** Returns the number of inserted rows. */
  #insertEntries(onConflict: "IGNORE" | "REPLACE", entries: readonly StorageEntry[]): number {
    let insertedCount = 0;
    for (let index = 0; index < entries.length;) {
      const rowCount = entries.length - index >= INSERT_ROW_COUNT ? INSERT_ROW_COUNT : 1;
      const sql = `INSERT OR ${onConflict} INTO ringside_journal VALUES (?, ?)${", (?, ?)".repeat(rowCount - 1)}`;
      insertedCount += this.#database.changeRows(
        sql,
        entries.slice(index, index + rowCount).flat(),
      );
      index += rowCount;
    }
    return insertedCount;
  }
}
