const WRITER = 1;
const READER = 2;

/**
 * Records in shared memory which of a process's two connections have a file attached: the worker's
 * (the writer) and the main thread's (the reader). The writer attaches first and, unless the file was
 * replaced, detaches last, so that WAL recovery and checkpoints run on the worker. It cannot attach a
 * replacement until the reader has detached, because SQLite would reuse the reader's WAL index.
 */
export class AttachmentFlags {
  readonly #flags: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(4)) {
    this.#flags = new Int32Array(buffer);
  }

  attachWriter(): void {
    Atomics.or(this.#flags, 0, WRITER);
  }

  /** Fails while the reader is attached. */
  tryDetachWriter(): boolean {
    return this.#compareAndSwap(WRITER, 0);
  }

  detachWriter(): void {
    Atomics.and(this.#flags, 0, ~WRITER);
  }

  isWriterAttached(): boolean {
    return (Atomics.load(this.#flags, 0) & WRITER) !== 0;
  }

  isReaderAttached(): boolean {
    return (Atomics.load(this.#flags, 0) & READER) !== 0;
  }

  /** Fails unless only the writer is attached. */
  tryAttachReader(): boolean {
    return this.#compareAndSwap(WRITER, WRITER | READER);
  }

  detachReader(): void {
    Atomics.and(this.#flags, 0, ~READER);
  }

  #compareAndSwap(expectedFlags: number, newFlags: number): boolean {
    return Atomics.compareExchange(this.#flags, 0, expectedFlags, newFlags) === expectedFlags;
  }
}
