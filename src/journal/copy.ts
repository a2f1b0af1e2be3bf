import { Halt } from "../kernel-sim";
import { JOURNAL_KEYS } from "./keys";
import { INCOMPLETE_COPY_FORMAT } from "./storage/guarded";
import { iterateRange } from "./storage/iterate-range";
import { createJsonEntry } from "./storage/json";
import type { JournalStorage, StorageEntry, WriteBatch } from "./storage/storage";

export interface CopyOptions {
  /** `false` only checks that the copy is possible, and measures the source. Default: `true`. */
  readonly apply?: boolean;
  /** Stops the copy, and leaves the target incomplete. */
  readonly signal?: AbortSignal;
}

export interface CopyResult {
  readonly keyCount: number;
  /** The total size of the values in UTF-8. */
  readonly byteCount: number;
}

type CopyStorage = Pick<JournalStorage, "get" | "scan" | "write">;

const FORMAT_KEY = JOURNAL_KEYS.format;
/** These keys make a journal usable, so they are written last. */
const FINAL_KEYS = [FORMAT_KEY, JOURNAL_KEYS.head];
/** Holds the id of the copy that is writing the target. Restarting a copy stops an earlier one. */
const COPY_ID_KEY = "copy-id";
const INCOMPLETE_FORMAT_ENTRY = createJsonEntry(FORMAT_KEY, INCOMPLETE_COPY_FORMAT);
const ALL_KEYS = { from: "", to: "\x7f", maxBytes: 2 ** 20 };

/**
 * Copies every entry of `sourceStorage` to `targetStorage`, which must be empty or an incomplete
 * copy, and compares them. The target is not a usable journal until the comparison has passed.
 */
export async function copyStorage(
  sourceStorage: CopyStorage,
  targetStorage: CopyStorage,
  { apply = true, signal }: CopyOptions = {},
): Promise<CopyResult> {
  const source = wrapStorage(sourceStorage, "source", signal);
  const target = wrapStorage(targetStorage, "target", signal);
  const finalEntries = await readFinalEntries(source);
  if (hasIncompleteFormat(finalEntries)) throw createIncompleteSourceError();
  const isRestart = hasIncompleteFormat(await readFinalEntries(target));
  if (!isRestart && (await target.scan({ ...ALL_KEYS, limit: 1 })).length > 0)
    throw createNotEmptyError();
  if (!apply) return readSource(source, finalEntries, async () => {});

  const copyIdEntry = createJsonEntry(COPY_ID_KEY, crypto.randomUUID());
  const claimBatch = isRestart
    ? { expect: INCOMPLETE_FORMAT_ENTRY }
    : { add: [INCOMPLETE_FORMAT_ENTRY] };
  if (!(await target.write({ ...claimBatch, put: [copyIdEntry] }))) throw createNotEmptyError();
  async function writeTarget(batch: WriteBatch): Promise<void> {
    if (!(await target.write({ ...batch, expect: copyIdEntry }))) throw createSupersededCopyError();
  }

  if (isRestart)
    for await (const entries of iterateBatches(target))
      await writeTarget({ remove: entries.map(([key]) => key) });
  const result = await readSource(source, finalEntries, (entries) => writeTarget({ put: entries }));
  const differentKey =
    (await findDifferentKey(iterateEntries(source), iterateEntries(target))) ??
    (await findDifferentKey(finalEntries.values(), (await readFinalEntries(source)).values()));
  if (differentKey !== undefined) throw createChangedSourceError(differentKey);

  const hasFormat = finalEntries.some(([key]) => key === FORMAT_KEY);
  await writeTarget({
    put: finalEntries,
    remove: hasFormat ? [COPY_ID_KEY] : [COPY_ID_KEY, FORMAT_KEY],
  });
  return result;
}

/** Passes each batch to `handleBatch`, and returns the totals, which include `finalEntries`. */
async function readSource(
  source: CopyStorage,
  finalEntries: readonly StorageEntry[],
  handleBatch: (entries: StorageEntry[]) => Promise<void>,
): Promise<CopyResult> {
  const result = { keyCount: 0, byteCount: 0 };
  function countEntries(entries: readonly StorageEntry[]): void {
    result.keyCount += entries.length;
    for (const [, value] of entries) result.byteCount += Buffer.byteLength(value);
  }
  countEntries(finalEntries);
  for await (const entries of iterateBatches(source)) {
    countEntries(entries);
    await handleBatch(entries);
  }
  return result;
}

async function readFinalEntries(storage: CopyStorage): Promise<StorageEntry[]> {
  const values = await storage.get(FINAL_KEYS);
  return values.flatMap((value, index) =>
    value === undefined ? [] : [[FINAL_KEYS[index]!, value]],
  );
}

function hasIncompleteFormat(entries: readonly StorageEntry[]): boolean {
  return new Map(entries).get(FORMAT_KEY) === INCOMPLETE_FORMAT_ENTRY[1];
}

/** Omits `FINAL_KEYS` and `COPY_ID_KEY`. */
async function* iterateBatches(storage: CopyStorage): AsyncGenerator<StorageEntry[], void> {
  for await (const entries of iterateRange(storage, ALL_KEYS))
    yield entries.filter(([key]) => key !== COPY_ID_KEY && !FINAL_KEYS.includes(key));
}

async function* iterateEntries(storage: CopyStorage): AsyncGenerator<StorageEntry, void> {
  for await (const entries of iterateBatches(storage)) yield* entries;
}

type EntryIterator = Iterator<StorageEntry, void> | AsyncIterator<StorageEntry, void>;

/** Returns the first key at which two sorted sequences differ. */
async function findDifferentKey(
  entries: EntryIterator,
  otherEntries: EntryIterator,
): Promise<string | undefined> {
  for (;;) {
    const [key, value] = (await entries.next()).value ?? [];
    const [otherKey, otherValue] = (await otherEntries.next()).value ?? [];
    if (key === undefined || otherKey === undefined) return key ?? otherKey;
    if (key !== otherKey || value !== otherValue) return key < otherKey ? key : otherKey;
  }
}

/** Checks `signal` before each operation, and names `role` in each error. */
function wrapStorage(
  storage: CopyStorage,
  role: "source" | "target",
  signal: AbortSignal | undefined,
): CopyStorage {
  async function runOperation<T>(operation: () => Promise<T>): Promise<T> {
    if (signal?.aborted)
      throw new Halt("stopped", {
        code: "stopped",
        message: "The copy was stopped.",
        fix: "Run it again to restart it.",
      });
    try {
      return await operation();
    } catch (error) {
      if (error instanceof Halt) throw error;
      throw new Halt("failed", {
        code: "journal-unavailable",
        message: `The ${role} journal could not be read or written: ${(error as Error).message}`,
        fix: "Check its path or URL, and run the copy again.",
      });
    }
  }
  return {
    get: (keys) => runOperation(() => storage.get(keys)),
    scan: (keyRange) => runOperation(() => storage.scan(keyRange)),
    write: (batch) => runOperation(() => storage.write(batch)),
  };
}

export function createNotEmptyError(message = "The target journal is not empty."): Halt {
  return new Halt("conflict", {
    code: "journal-not-empty",
    message,
    fix: "Copy to a new SQLite file, or to a PostgreSQL database that has no journal.",
  });
}

function createIncompleteSourceError(): Halt {
  return new Halt("invalid", {
    code: "incomplete-copy",
    message: "The source journal is an incomplete copy.",
    fix: "Copy the original journal instead.",
  });
}

function createChangedSourceError(key: string): Halt {
  return new Halt("conflict", {
    code: "journal-changed",
    message: `Verification failed at the key "${key}": a journal changed during the copy. The target is incomplete.`,
    fix: "Stop every server and command that writes to either journal, and run the copy again.",
  });
}

function createSupersededCopyError(): Halt {
  return new Halt("conflict", {
    code: "journal-changed",
    message: "Another copy to the same target has started.",
    fix: "Wait for that copy to finish.",
  });
}
