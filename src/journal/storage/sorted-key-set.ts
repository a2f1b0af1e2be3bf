const MAX_CHUNK_LENGTH = 1024;

/** A sorted set of strings. Keys are stored in chunks, so that an insertion moves few elements. */
export class SortedKeySet {
  /** In order. No chunk is empty. */
  readonly #chunks: string[][] = [];

  add(key: string): void {
    const chunkIndex = Math.min(this.#findChunkIndex(key), this.#chunks.length - 1);
    const chunk = this.#chunks[chunkIndex];
    if (chunk === undefined) return void this.#chunks.push([key]);
    const keyIndex = findKeyIndex(chunk, key);
    if (chunk[keyIndex] !== key) chunk.splice(keyIndex, 0, key);
    if (chunk.length > MAX_CHUNK_LENGTH)
      this.#chunks.splice(chunkIndex + 1, 0, chunk.splice(MAX_CHUNK_LENGTH / 2));
  }

  delete(key: string): void {
    const chunkIndex = this.#findChunkIndex(key);
    const chunk = this.#chunks[chunkIndex] ?? [];
    const keyIndex = findKeyIndex(chunk, key);
    if (chunk[keyIndex] !== key) return;
    chunk.splice(keyIndex, 1);
    if (chunk.length === 0) this.#chunks.splice(chunkIndex, 1);
  }

  /** Yields the keys from `from` up to, but not including, `to`. */
  *iterateKeys(from: string, to: string, reverse = false): Generator<string, void> {
    const firstIndex = this.#findChunkIndex(from);
    const lastIndex = Math.min(this.#findChunkIndex(to), this.#chunks.length - 1);
    for (let offset = 0; offset <= lastIndex - firstIndex; offset++) {
      const chunk = this.#chunks[reverse ? lastIndex - offset : firstIndex + offset]!;
      const keys = chunk.slice(findKeyIndex(chunk, from), findKeyIndex(chunk, to));
      yield* reverse ? keys.reverse() : keys;
    }
  }

  #findChunkIndex(key: string): number {
    return findLowerBound(this.#chunks, (chunk) => chunk.at(-1)! < key);
  }
}

function findKeyIndex(chunk: readonly string[], key: string): number {
  return findLowerBound(chunk, (otherKey) => otherKey < key);
}

/** Returns the index of the first item for which `isBefore` is false, or `items.length`. */
function findLowerBound<T>(items: readonly T[], isBefore: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
