import { SortedKeySet } from "./sorted-key-set";
import type { StorageEntry, JournalStorage } from "./storage";

export function createMemoryStorage(): JournalStorage {
  const values = new Map<string, string>();
  const sortedKeys = new SortedKeySet();

  return {
    get: async (keys) => keys.map((key) => values.get(key)),
    async scan({ from, to, limit = Infinity, maxBytes = Infinity, reverse }) {
      const entries: StorageEntry[] = [];
      let byteCount = 0;
      for (const key of sortedKeys.iterateKeys(from, to, reverse)) {
        if (entries.length >= limit) break;
        const value = values.get(key)!;
        entries.push([key, value]);
        byteCount += value.length;
        if (byteCount >= maxBytes) break;
      }
      return entries;
    },
    async write({ expect, add = [], put = [], remove = [] }) {
      if (expect && values.get(expect[0]) !== expect[1]) return false;
      if (add.some(([key]) => values.has(key))) return false;
      if (new Set(add.map(([key]) => key)).size < add.length) return false;
      for (const [key, value] of [...add, ...put]) {
        if (!values.has(key)) sortedKeys.add(key);
        values.set(key, value);
      }
      for (const key of remove) if (values.delete(key)) sortedKeys.delete(key);
      return true;
    },
    close: async () => {},
  };
}
