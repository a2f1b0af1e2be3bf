/**
 * A `localStorage` wrapper for non-essential data. It ignores errors when storage is blocked or
 * full.
 */
export const safeLocalStorage: Pick<Storage, "getItem" | "setItem" | "removeItem"> = {
  getItem: (key) => tryStorageAccess(() => localStorage.getItem(key)),
  setItem: (key, value) => tryStorageAccess(() => localStorage.setItem(key, value)),
  removeItem: (key) => tryStorageAccess(() => localStorage.removeItem(key)),
};

export function removeKeysWithPrefix(prefix: string): void {
  for (const key of tryStorageAccess(() => Object.keys(localStorage)) ?? []) {
    if (key.startsWith(prefix)) safeLocalStorage.removeItem(key);
  }
}

function tryStorageAccess<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch {
    return null;
  }
}
