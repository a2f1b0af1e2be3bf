import type { JournalStorage, KeyRange, StorageEntry } from "./storage";

const DEFAULT_BATCH_BYTES = 4 * 2 ** 20;

/**
 * Yields the entries of `keyRange` in non-empty batches. `keyRange.maxBytes` bounds each batch, and
 * `keyRange.limit` bounds the total number of entries. Each batch is a separate snapshot.
 */
export async function* iterateRange(
  storage: Pick<JournalStorage, "scan">,
  keyRange: KeyRange,
): AsyncGenerator<StorageEntry[], void> {
  const { reverse, maxBytes = DEFAULT_BATCH_BYTES } = keyRange;
  let { from, to, limit } = keyRange;
  while (limit === undefined || limit > 0) {
    const entries = await storage.scan({ from, to, limit, reverse, maxBytes });
    const lastKey = entries.at(-1)?.[0];
    if (lastKey === undefined) return;
    // A space is the first printable character, so no key is between `lastKey` and this bound.
    if (reverse) to = lastKey;
    else from = `${lastKey} `;
    if (limit !== undefined) limit -= entries.length;
    yield entries;
  }
}
