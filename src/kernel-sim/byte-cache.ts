import { LRUCache } from "lru-cache";

/**
 * Creates an LRU cache of `maxBytes`. An entry counts as at most half of that, so the two newest
 * entries are retained whatever their size.
 */
export function createByteCache<Key extends {}, Value extends {}>(
  maxBytes: number,
  getByteCount: (value: Value) => number,
): LRUCache<Key, Value> {
  return new LRUCache<Key, Value>({
    maxSize: maxBytes,
    sizeCalculation: (value) => Math.ceil(Math.min(getByteCount(value) + 1, maxBytes / 2)),
  });
}

const VALUE_OVERHEAD_BYTES = 16;

/** Estimates the memory that plain data occupies. A shared value is counted at each occurrence. */
export function estimateMemoryBytes(value: unknown): number {
  if (typeof value === "string") return VALUE_OVERHEAD_BYTES + value.length;
  let byteCount = VALUE_OVERHEAD_BYTES;
  if (typeof value !== "object" || value === null) return byteCount;
  if (Array.isArray(value) || value instanceof Map) {
    for (const item of value) byteCount += estimateMemoryBytes(item);
  } else {
    // `Object.values` is four times slower, which would stall the page on a large edit-set.
    for (const key in value)
      byteCount += estimateMemoryBytes((value as Record<string, unknown>)[key]);
  }
  return byteCount;
}
