interface MapLike<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: NoInfer<V>): unknown;
}

/** Returns the value for `key` in `map`. If there is none, inserts the result of `computeValue`. */
export function getOrInsertComputed<K, V>(
  map: MapLike<K, V>,
  key: K,
  computeValue: () => NoInfer<V>,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = computeValue()));
  return value;
}
