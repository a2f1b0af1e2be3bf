import { useEffect, useEffectEvent, useState } from "react";

/**
 * Calls `readValue` on mount and when `key` changes. Returns `undefined` until then, or if it
 * fails.
 */
export function useStoredValue<T>(key: unknown, readValue: () => Promise<T>): T | undefined {
  const [storedValue, setStoredValue] = useState<T>();
  const startRead = useEffectEvent(readValue);
  useEffect(() => {
    let isActive = true;
    startRead().then(
      (value) => isActive && setStoredValue(value),
      () => isActive && setStoredValue(undefined),
    );
    return () => void (isActive = false);
  }, [key]);
  return storedValue;
}
