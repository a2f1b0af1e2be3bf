import type { FileChanges, FileStore, FileSwap } from "../../workspace/sharing";

export interface FileSynchronizerEvents {
  /** Called when another writer changed files, so that the page can display the new text. */
  onChange(changes: FileChanges): void;
  /** Called after `swaps` are stored. */
  onSave(swaps: readonly FileSwap[]): void;
  /** Called when two writers changed the same lines of `path`. The remote text is in `copyPath`. */
  onConflict(path: string, copyPath: string): void;
  /** Called when the file store fails. No edit is dropped; the next `write` or `flush` retries. */
  onError(error: unknown): void;
}

/** An edit that is not known to be stored. */
export interface UnsavedEdit extends FileSwap {
  /** An earlier text that was sent to the file store without acknowledgement, so may be stored. */
  readonly sent?: string | null;
}

/** Synchronizes the page's files with a `FileStore`. Never overwrites text that it has not read. */
export class FileSynchronizer {
  readonly #fileStore: FileStore;
  readonly #events: FileSynchronizerEvents;
  /** The contents of the file store at the last read or write. */
  readonly #storedTexts: Map<string, string | null>;
  readonly #unsavedTexts = new Map<string, string | null>();
  readonly #sentTexts = new Map<string, string | null | undefined>();
  readonly #stalePaths = new Set<string>();
  #syncPromise: Promise<void> | undefined;

  constructor(
    fileStore: FileStore,
    storedTexts: FileChanges,
    eventHandlers: FileSynchronizerEvents,
  ) {
    this.#fileStore = fileStore;
    this.#storedTexts = new Map(storedTexts);
    this.#events = eventHandlers;
    fileStore.watch((paths) => {
      for (const path of paths) this.#stalePaths.add(path);
      void this.flush();
    });
  }

  get files(): Map<string, string> {
    const latestTexts = new Map([...this.#storedTexts, ...this.#unsavedTexts]);
    return new Map([...latestTexts].filter((file): file is [string, string] => file[1] !== null));
  }

  get unsavedEdits(): UnsavedEdit[] {
    return this.#buildSwaps().map((swap) => ({ ...swap, sent: this.#sentTexts.get(swap.path) }));
  }

  write(changes: FileChanges): void {
    for (const [path, text] of changes) this.#unsavedTexts.set(path, text);
    void this.flush();
  }

  /** Stores `edits` that a closed page left unsaved. */
  resumeEdits(edits: readonly UnsavedEdit[]): Promise<void> {
    for (const { path, base: baseText, sent: sentText, text } of edits) {
      this.#sentTexts.set(path, sentText);
      this.#stalePaths.add(path);
      this.#storedTexts.set(path, baseText);
      this.#unsavedTexts.set(path, text);
    }
    return this.flush();
  }

  /** Resolves when all edits are stored, or after the file store fails. */
  flush(): Promise<void> {
    if (this.#needsSync()) this.#syncPromise ??= this.#synchronizeFiles();
    return this.#syncPromise ?? Promise.resolve();
  }

  #needsSync(): boolean {
    return this.#stalePaths.size > 0 || this.#unsavedTexts.size > 0;
  }

  #getBase(path: string): string | null {
    return this.#storedTexts.get(path) ?? null;
  }

  #buildSwaps(): FileSwap[] {
    return [...this.#unsavedTexts].map(([path, text]) => ({
      path,
      base: this.#getBase(path),
      text,
    }));
  }

  async #synchronizeFiles(): Promise<void> {
    try {
      while (this.#needsSync())
        await (this.#stalePaths.size > 0 ? this.#pullChanges() : this.#pushChanges());
    } catch (error) {
      this.#events.onError(error);
    } finally {
      this.#syncPromise = undefined;
    }
  }

  async #pushChanges(): Promise<void> {
    const swaps = this.#buildSwaps();
    for (const { path, text } of swaps)
      if (!this.#sentTexts.has(path)) this.#sentTexts.set(path, text);
    const stalePaths = await this.#fileStore.swap(swaps);
    // Retain a text that an earlier failed write sent, because a stale path may now hold it.
    for (const { path, text } of swaps)
      if (this.#sentTexts.get(path) === text) this.#sentTexts.delete(path);
    for (const path of stalePaths) this.#stalePaths.add(path);
    if (stalePaths.length > 0) return;
    this.#sentTexts.clear();
    for (const { path, text } of swaps) {
      this.#storedTexts.set(path, text);
      if (this.#unsavedTexts.get(path) === text) this.#unsavedTexts.delete(path);
    }
    this.#events.onSave(swaps);
  }

  async #pullChanges(): Promise<void> {
    const paths = [...this.#stalePaths];
    this.#stalePaths.clear();
    const [remoteTexts, { mergeTexts }] = await Promise.all([
      this.#fileStore.read(paths),
      import("../../workspace/sharing/splices"),
    ]);
    const changes = new Map<string, string | null>();
    for (const [path, remoteText] of remoteTexts) {
      const baseText = this.#getBase(path);
      const isOwnWrite = remoteText === baseText || remoteText === this.#sentTexts.get(path);
      this.#storedTexts.set(path, remoteText);
      this.#sentTexts.delete(path);
      if (isOwnWrite) continue;
      const localText = this.#unsavedTexts.get(path);
      // An edit wins over a deletion, whether the edit is local or remote.
      if (localText === undefined || localText === null || localText === remoteText) {
        this.#unsavedTexts.delete(path);
        if (localText !== remoteText) changes.set(path, remoteText);
      } else if (remoteText !== null) {
        const mergedText = mergeTexts(baseText ?? "", localText, remoteText);
        const targetPath = mergedText === undefined ? this.#findConflictCopyPath(path) : path;
        this.#unsavedTexts.set(targetPath, mergedText ?? remoteText);
        changes.set(targetPath, mergedText ?? remoteText);
        if (targetPath !== path) this.#events.onConflict(path, targetPath);
      }
    }
    if (changes.size > 0) this.#events.onChange(changes);
  }

  /** For `ship.ts`, returns `ship-conflict-1.ts` or the next unused number. */
  #findConflictCopyPath(path: string): string {
    const { files } = this;
    for (let suffix = 1; ; suffix++) {
      const copyPath = path.replace(/(\.[^./]+)?$/, `-conflict-${suffix}$1`);
      if (!files.has(copyPath)) return copyPath;
    }
  }
}
