import { createByteCache } from "../kernel-sim";

/** Of source text, for each type of file. A parsed file is a small multiple of its text. */
const CACHED_TEXT_BYTES = 16 * 2 ** 20;

/** Memoizes `parseFile`: returns the previous result for `file` if its `text` is unchanged. */
export function memoizeByFile<T>(
  parseFile: (file: string, text: string) => T,
): (file: string, text: string) => T {
  const cache = createByteCache<string, { text: string; result: T }>(
    CACHED_TEXT_BYTES,
    ({ text }) => text.length,
  );
  return (file, text) => {
    const cacheEntry = cache.get(file);
    if (cacheEntry?.text === text) return cacheEntry.result;
    const result = parseFile(file, text);
    cache.set(file, { text, result });
    return result;
  };
}
