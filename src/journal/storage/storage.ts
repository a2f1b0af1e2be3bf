/** A key of printable ASCII, and JSON text. */
export type StorageEntry = readonly [key: string, value: string];

/** The keys from `from` up to, but not including, `to`. */
export interface KeyRange {
  readonly from: string;
  readonly to: string;
  readonly limit?: number;
  /**
   * Ends the scan after the entry with which the total length of the values reaches `maxBytes`. A
   * database may measure a value in UTF-8 bytes or in UTF-16 code units, so only an empty scan shows
   * that the range is exhausted. See `iterateRange`.
   */
  readonly maxBytes?: number;
  readonly reverse?: boolean;
}

/** One transaction. `remove` takes effect after `put`. A key in `add` must be in neither. */
export interface WriteBatch {
  /** Compare-and-swap: unless this key holds exactly this value, nothing in the batch is written. */
  readonly expect?: StorageEntry;
  /** Entries to insert. If any of these keys exists, nothing in the batch is written. */
  readonly add?: readonly StorageEntry[];
  readonly put?: readonly StorageEntry[];
  readonly remove?: readonly string[];
}

/**
 * The database interface that a journal needs: ordered keys, and atomic, durable, conditional
 * writes. All journal logic is implemented on top of it.
 */
export interface JournalStorage {
  /** Reads all `keys` from one snapshot. */
  get(keys: readonly string[]): Promise<(string | undefined)[]>;
  scan(keyRange: KeyRange): Promise<StorageEntry[]>;
  /** Resolves once `batch` is durable, or with `false` if `batch.expect` or `batch.add` fails. */
  write(batch: WriteBatch): Promise<boolean>;
  /** Calls `listener` after a write by another connection, if the database supports that. */
  watch?(listener: () => void): void;
  close(): Promise<void>;
}
