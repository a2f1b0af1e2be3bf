import { realpathSync, rmSync, statSync, truncateSync, type BigIntStats } from "node:fs";
import { SqliteDatabase } from "./database";
import { createInvalidFileError, createRemovedFileError, hasResultCode } from "./errors";
import {
  isRevisionBetween,
  readCheckpointedRevision,
  readRevision,
  type Revision,
} from "./revision";

/** A connection detaches its file after this long without an operation. */
export const IDLE_TIMEOUT_MS = 50;

/** A file's timestamps have the resolution of the kernel's tick, which is shorter than this. */
const TIMESTAMP_RESOLUTION_MS = 20;

/** Reads checkpointed revisions for every file of this thread. */
let probeDatabase: SqliteDatabase | undefined;

/**
 * A journal file from `ATTACH` to `DETACH`. SQLite associates a write-ahead log (WAL) with a file by
 * name alone, and would apply it to any file that takes that name. This class detects such a
 * replacement, and keeps the WAL away from the new file.
 */
export class AttachedFile {
  readonly #database: SqliteDatabase;
  readonly #file: string;
  readonly #mode: "rw" | "ro";
  /** `file` with symbolic links resolved. SQLite names the WAL and its index after it. */
  readonly #realPath: string;
  readonly #fileStats: BigIntStats;
  readonly #walStats: BigIntStats | undefined;
  readonly #walIndexStats: BigIntStats | undefined;
  #checkpointedRevision: Revision | undefined;
  /** The change time of the file when `#checkpointedRevision` was read. */
  #verifiedChangeTime: bigint | undefined;

  constructor(database: SqliteDatabase, file: string, mode: "rw" | "ro") {
    const fileStats = readStats(file);
    if (fileStats === undefined) throw createRemovedFileError(file);
    if (!fileStats.isFile()) throw createInvalidFileError(file, "is not a regular file");
    // SQLite would initialize an empty file, and delete its WAL.
    if (fileStats.size === 0n) throw createInvalidFileError(file, "is empty (0 bytes)");
    this.#database = database;
    this.#file = file;
    this.#mode = mode;
    this.#realPath = realpathSync(file);
    this.#fileStats = fileStats;

    database.attachFile(this.#realPath, `mode=${mode}`);
    try {
      this.#validateContent();
      database.execute("PRAGMA journal.journal_mode = WAL; PRAGMA journal.synchronous = FULL");
      // The first read in WAL mode creates the WAL and its index.
      readRevision(database);
      this.#walStats = readStats(`${this.#realPath}-wal`);
      this.#walIndexStats = readStats(`${this.#realPath}-shm`);
      this.#checkpointedRevision = this.#readCheckpointedRevision();
    } catch (error) {
      database.detachFile();
      throw error;
    }
  }

  /** Whether the path still names the attached file and its WAL, and only SQLite has written it. */
  isCurrent(): boolean {
    const fileStats = readStats(this.#file);
    return (
      isSameFile(fileStats, this.#fileStats) && this.#hasOwnWal() && !this.#isOverwritten(fileStats)
    );
  }

  /** The last connection to detach checkpoints the WAL into the file, and deletes it. */
  detach(): void {
    try {
      if (this.#mode === "rw") this.#releaseWalIfReplaced();
    } finally {
      this.#database.detachFile();
    }
  }

  checkpointWal(): void {
    try {
      this.#database.execute("PRAGMA journal.wal_checkpoint(PASSIVE)");
    } catch {
      // A failed checkpoint loses nothing, as the pages remain in the WAL.
    }
  }

  #releaseWalIfReplaced(): void {
    const fileStats = readStats(this.#realPath);
    if (!isSameFile(fileStats, this.#fileStats)) {
      this.#removeWal();
      // The open descriptors still refer to the old file, which may only have been renamed.
      this.checkpointWal();
    } else if (this.#isOverwritten(fileStats)) {
      // No connection in any process can then checkpoint the old pages into the new content.
      if (this.#hasOwnWal()) truncateSync(`${this.#realPath}-wal`);
      this.#removeWal();
    } else if (!this.#hasOwnWal()) {
      // The pages of a deleted WAL are still readable through its descriptor.
      this.checkpointWal();
    }
  }

  #validateContent(): void {
    const tableCount = this.#database.selectValue(
      "SELECT count(*) FROM journal.sqlite_schema WHERE name = 'ringside_journal'",
    );
    if (tableCount === 0)
      throw createInvalidFileError(
        this.#file,
        "is not a Ringside journal: it has no table ringside_journal",
      );
    // SQLite detects missing pages, but pads an incomplete last page with zeros.
    const pageSize = this.#database.selectValue<number>("PRAGMA journal.page_size")!;
    if (Number(this.#fileStats.size) % pageSize !== 0 && !readStats(`${this.#realPath}-wal`)?.size)
      throw createInvalidFileError(this.#file, "is truncated");
  }

  #hasOwnWal(): boolean {
    return isSameFile(readStats(`${this.#realPath}-wal`), this.#walStats);
  }

  /**
   * Distinguishes an overwrite in place, as by `cp`, from a checkpoint or `touch`. A checkpoint can
   * only advance the file's revision, and no further than the revision in the WAL.
   */
  #isOverwritten({ ctimeNs, ctimeMs }: BigIntStats): boolean {
    if (ctimeNs === this.#verifiedChangeTime) return false;
    const canChangeUnnoticed = Date.now() - Number(ctimeMs) < TIMESTAMP_RESOLUTION_MS;
    const [previousRevision, revision] = [
      this.#checkpointedRevision,
      this.#readCheckpointedRevision(),
    ];
    if (previousRevision === undefined || revision === undefined) return true;
    try {
      if (!isRevisionBetween(revision, previousRevision, readRevision(this.#database))) return true;
    } catch (error) {
      if (hasResultCode(error, "CORRUPT") || hasResultCode(error, "NOTADB")) return true;
      throw error;
    }
    this.#checkpointedRevision = revision;
    this.#verifiedChangeTime = canChangeUnnoticed ? undefined : ctimeNs;
    return false;
  }

  #readCheckpointedRevision(): Revision | undefined {
    return readCheckpointedRevision((probeDatabase ??= new SqliteDatabase()), this.#realPath);
  }

  /** Leaves a WAL that another process has already created for the new file. */
  #removeWal(): void {
    const [walPath, walIndexPath] = [`${this.#realPath}-wal`, `${this.#realPath}-shm`];
    if (this.#hasOwnWal()) rmSync(walPath, { force: true });
    if (isSameFile(readStats(walIndexPath), this.#walIndexStats))
      rmSync(walIndexPath, { force: true });
  }
}

export function readStats(path: string): BigIntStats | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false });
}

/** An inode number is not reused while SQLite has the file open. */
export function isSameFile(stats?: BigIntStats, otherStats?: BigIntStats): stats is BigIntStats {
  return stats !== undefined && stats.ino === otherStats?.ino && stats.dev === otherStats.dev;
}
