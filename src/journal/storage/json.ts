import { iterateRange } from "./iterate-range";
import type { StorageEntry, KeyRange, JournalStorage } from "./storage";

export function createJsonEntry(key: string, value: unknown): StorageEntry {
  return [key, JSON.stringify(value)];
}

export async function readJson<T>(storage: JournalStorage, key: string): Promise<T | undefined> {
  const [value] = await readJsonValues<T>(storage, [key]);
  return value;
}

export async function readJsonValues<T>(
  storage: JournalStorage,
  keys: readonly string[],
): Promise<(T | undefined)[]> {
  const jsonTexts = keys.length > 0 ? await storage.get(keys) : [];
  return jsonTexts.map((text) => (text === undefined ? undefined : (JSON.parse(text) as T)));
}

export async function readJsonRange<T>(storage: JournalStorage, keyRange: KeyRange): Promise<T[]> {
  return (await storage.scan(keyRange)).map(([, text]) => JSON.parse(text) as T);
}

/** Like `readJsonRange`, but in batches that are bounded in bytes. */
export async function* iterateJsonRange<T>(
  storage: JournalStorage,
  keyRange: KeyRange,
): AsyncGenerator<T[], void> {
  for await (const entries of iterateRange(storage, keyRange))
    yield entries.map(([, text]) => JSON.parse(text) as T);
}
