import type { Json } from "../../../kernel-sim";

/** Synchronous storage for small values. It is usable even while the page closes. */
export interface LocalValueStore {
  get(key: string): Json | undefined;
  /** `undefined` removes the key. Returns whether the write succeeded. */
  set(key: string, value: Json | undefined): boolean;
  keys(): string[];
}

/**
 * Returns the values under `scope` in `storageArea`. If the browser blocks it, the store is empty.
 */
export function createLocalValueStore(
  scope: string,
  storageArea: "localStorage" | "sessionStorage" = "localStorage",
): LocalValueStore {
  const prefix = `ringside:1:${scope}:`;
  const tryStorage = <T>(operation: (storage: Storage) => T, fallbackValue: T): T => {
    try {
      return operation(window[storageArea]);
    } catch {
      return fallbackValue;
    }
  };
  return {
    get: (key) =>
      tryStorage((storage) => {
        const text = storage.getItem(prefix + key);
        return text === null ? undefined : (JSON.parse(text) as Json);
      }, undefined),
    set: (key, value) =>
      tryStorage((storage) => {
        if (value === undefined) storage.removeItem(prefix + key);
        else storage.setItem(prefix + key, JSON.stringify(value));
        return true;
      }, false),
    keys: () =>
      tryStorage((storage) => Object.keys(storage), [])
        .filter((key) => key.startsWith(prefix))
        .map((key) => key.slice(prefix.length)),
  };
}

/** Removes every value whose scope starts with this workspace's id. */
export function deleteLocalValues(id: string): void {
  for (const valueStore of [
    createLocalValueStore(id),
    createLocalValueStore(id, "sessionStorage"),
  ]) {
    for (const key of valueStore.keys()) valueStore.set(key, undefined);
  }
}

/** Holds the access key that `ringside open` printed, for reloads and other tabs of its origin. */
export const accessKeyStore = createLocalValueStore("folder");
