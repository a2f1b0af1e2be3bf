import { computeSha256, isObject, type Json } from "../kernel-sim";

/** Equal values have the same hash, regardless of key order. */
export function hashJson(value: Json): string {
  const sortKeys = (_: string, child: Json): Json =>
    isObject(child) ? Object.fromEntries(Object.entries(child).sort(compareByKey)) : child;
  return computeSha256(JSON.stringify(value, sortKeys));
}

export function compareByKey(
  [a]: readonly [string, unknown],
  [b]: readonly [string, unknown],
): number {
  return a < b ? -1 : 1;
}
