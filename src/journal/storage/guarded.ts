import { Halt, formatValueForError, type Json } from "../../kernel-sim";
import { JOURNAL_KEYS } from "../keys";
import { createJsonEntry, readJson } from "./json";
import type { JournalStorage, KeyRange, StorageEntry, WriteBatch } from "./storage";

export const JOURNAL_FORMAT = 2;
export const FORMAT_ENTRY = createJsonEntry(JOURNAL_KEYS.format, JOURNAL_FORMAT);
/** The format of a journal until `copyJournal` has completed it. */
export const INCOMPLETE_COPY_FORMAT = "incomplete-copy";

/** A write that takes longer than this makes the journal unhealthy. */
const STALLED_WRITE_MS = 3000;

export function createUnknownFormatError(formatName: string, formatVersion: unknown): Halt {
  return new Halt("invalid", {
    code: "unknown-format",
    field: "format",
    message: `This ${formatName} has format ${formatValueForError(formatVersion as string)}, which this release does not support.`,
    fix: "Open it with the release of Ringside that wrote it, or a later one.",
  });
}

export function createDamagedStorageError(reason: string): Halt {
  return new Halt("failed", {
    code: "journal-unavailable",
    message: `The journal is damaged: ${reason}.`,
    fix: "Restore it from a backup.",
  });
}

interface SharedRead {
  readonly keyLists: (readonly string[])[];
  readonly values: Promise<(string | undefined)[]>;
}

/**
 * Wraps a storage to migrate an earlier format, reject an unknown one, write the format key to a
 * new journal, and convert database errors to `Halt`s.
 */
export class GuardedStorage implements JournalStorage {
  #hasFormatKey = false;
  #pendingMigration: Promise<void> | undefined;
  /** In order of start. */
  readonly #pendingWrites = new Set<{ readonly startTimeMs: number }>();
  #hasLastWriteFailed = false;
  #nextRead: SharedRead | undefined;

  constructor(
    private readonly storage: JournalStorage,
    private readonly migrateFormat1: () => Promise<void>,
  ) {}

  /** Calls that start together, such as those before a commit, share one read. */
  async get(keys: readonly string[]): Promise<(string | undefined)[]> {
    const read = (this.#nextRead ??= this.#scheduleRead());
    const offset = read.keyLists.reduce((count, { length }) => count + length, 0);
    read.keyLists.push(keys);
    return (await read.values).slice(offset, offset + keys.length);
  }

  scan(keyRange: KeyRange): Promise<StorageEntry[]> {
    return this.#runGuarded(() => this.storage.scan(keyRange));
  }

  write(batch: WriteBatch): Promise<boolean> {
    return this.#runGuarded(async () => {
      const put = [...(this.#hasFormatKey ? [] : [FORMAT_ENTRY]), ...(batch.put ?? [])];
      const pendingWrite = { startTimeMs: performance.now() };
      this.#pendingWrites.add(pendingWrite);
      try {
        const isWritten = await this.storage.write({ ...batch, put });
        this.#hasLastWriteFailed = false;
        return isWritten;
      } catch (error) {
        this.#hasLastWriteFailed = true;
        throw error;
      } finally {
        this.#pendingWrites.delete(pendingWrite);
      }
    });
  }

  close(): Promise<void> {
    return this.storage.close();
  }

  /** Makes the next call check the format again, because the journal was replaced. */
  forgetFormat(): void {
    this.#hasFormatKey = false;
  }

  /** Throws if a write is stalled, or if writes still fail. It writes only after a failure. */
  async assertWritable(): Promise<void> {
    const [oldestWrite] = this.#pendingWrites;
    if (oldestWrite && performance.now() - oldestWrite.startTimeMs > STALLED_WRITE_MS)
      throw createStorageError(new Error(`a write is pending after ${STALLED_WRITE_MS} ms`));
    if (this.#hasLastWriteFailed) await this.write({ expect: FORMAT_ENTRY, put: [FORMAT_ENTRY] });
  }

  #scheduleRead(): SharedRead {
    const keyLists: (readonly string[])[] = [];
    const values = Promise.resolve().then(() => {
      this.#nextRead = undefined;
      return this.#runGuarded(() => this.storage.get(keyLists.flat()));
    });
    return { keyLists, values };
  }

  async #runGuarded<T>(task: () => Promise<T>): Promise<T> {
    try {
      if (!this.#hasFormatKey) await this.#checkFormat();
      return await task();
    } catch (error) {
      throw error instanceof Halt ? error : createStorageError(error as Error);
    }
  }

  async #checkFormat(): Promise<void> {
    const format = await readJson<Json>(this.storage, JOURNAL_KEYS.format);
    this.#hasFormatKey = format === JOURNAL_FORMAT;
    if (format === undefined || this.#hasFormatKey) return;
    if (format === INCOMPLETE_COPY_FORMAT) {
      throw new Halt("invalid", {
        code: "incomplete-copy",
        message: "This journal is a copy that did not complete.",
        fix: "Copy the original journal to it again.",
      });
    }
    if (format !== 1) throw createUnknownFormatError("journal", format);
    await (this.#pendingMigration ??= this.migrateFormat1().finally(
      () => (this.#pendingMigration = undefined),
    ));
    return this.#checkFormat();
  }
}

function createStorageError({ name, message }: Error): Halt {
  const isFull = name === "QuotaExceededError" || /disk is full|no space left/i.test(message);
  return new Halt("failed", {
    code: isFull ? "journal-full" : "journal-unavailable",
    message: `The journal could not be read or written: ${message || name}`,
    fix: isFull ? "Free some space, and try again." : "Check its path or URL, and try again.",
  });
}
