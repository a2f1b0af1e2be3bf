import type { BigIntStats } from "node:fs";
import { AttachedFile, IDLE_TIMEOUT_MS, isSameFile, readStats } from "./attached-file";
import { AttachmentFlags } from "./attachment-flags";
import { SqliteDatabase } from "./database";

const MAX_KEY_COUNT = 256;
const MAX_BYTE_COUNT = 256 * 1024;

/**
 * A read-only connection on the main thread, for small reads while the worker has the file open. Such
 * a read takes microseconds, and a round trip to the worker takes many times longer. It never waits
 * for a lock or syncs, and leaves every error for the worker to report.
 */
export class InlineReader {
  readonly flags = new AttachmentFlags();
  readonly #file: string;
  #database: SqliteDatabase | undefined;
  #attachedFile: AttachedFile | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  /** Returns `undefined` if the worker must perform the read. */
  tryGet(keys: readonly string[]): (string | undefined)[] | undefined {
    const database = this.#database;
    if (!database || !this.#attachedFile || keys.length > MAX_KEY_COUNT) return undefined;
    try {
      if (this.flags.isWriterAttached() && this.#attachedFile.isCurrent()) {
        this.#idleTimer?.refresh();
        return keys.length > 1
          ? database.runTransaction("DEFERRED", () => selectSmallValues(database, keys))
          : selectSmallValues(database, keys);
      }
    } catch {
      // The worker retries or reports it.
    }
    this.detach();
    return undefined;
  }

  /** Attaches the file, if it is unchanged since `verifiedStats`, which the worker has since verified. */
  tryAttach(verifiedStats: BigIntStats | undefined): void {
    if (!this.flags.tryAttachReader()) return;
    try {
      this.#database ??= new SqliteDatabase();
      const stats = readStats(this.#file);
      if (isSameFile(stats, verifiedStats) && stats.ctimeNs === verifiedStats?.ctimeNs) {
        this.#attachedFile = new AttachedFile(this.#database, this.#file, "ro");
        this.#idleTimer = setTimeout(() => this.detach(), IDLE_TIMEOUT_MS);
      }
    } catch {
      // The worker continues to perform the reads.
    }
    if (!this.#attachedFile) this.flags.detachReader();
  }

  detach(): void {
    clearTimeout(this.#idleTimer);
    this.#attachedFile?.detach();
    this.#attachedFile = undefined;
    this.flags.detachReader();
  }
}

/** Returns `undefined`, without loading the excess, if the values exceed `MAX_BYTE_COUNT`. */
function selectSmallValues(
  database: SqliteDatabase,
  keys: readonly string[],
): (string | undefined)[] | undefined {
  const sql =
    "SELECT iif(octet_length(value) <= ?, value, NULL) FROM ringside_journal WHERE key = ?";
  const values: (string | undefined)[] = [];
  let byteCount = 0;
  for (const key of keys) {
    const value = database.selectValue<string | null>(sql, [MAX_BYTE_COUNT - byteCount, key]);
    if (value === null) return undefined;
    byteCount += value?.length ?? 0;
    values.push(value);
  }
  return values;
}
