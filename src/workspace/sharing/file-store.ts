/** The new text of some files; `null` is a file that does not exist. */
export type FileChanges = ReadonlyMap<string, string | null>;

/** A compare-and-swap: `text` is written only if the file's current text is `base`. */
export interface FileSwap {
  readonly path: string;
  readonly base: string | null;
  readonly text: string | null;
}

/**
 * Storage for workspace files that others may modify concurrently: a browser store or a directory.
 */
export interface FileStore {
  /** Reads `paths`. Default: all files. */
  read(paths?: readonly string[]): Promise<FileChanges>;
  /** Applies all of `swaps` or none. Returns the paths whose text is no longer their `base`. */
  swap(swaps: readonly FileSwap[]): Promise<readonly string[]>;
  /** Calls `listener` with the paths that may have been changed externally. */
  watch(listener: (paths: readonly string[]) => void): void;
}
