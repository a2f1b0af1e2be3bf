// Runs inside the guest, at the end of a block, so it imports nothing.

/** An approximate budget in characters, so that an oversized value fails early. */
let remainingLength = 0;

/**
 * Returns, for each value, the source of an expression that recreates it. The entry is `null` if
 * the value cannot be serialized or exceeds what remains of `maxLength`.
 */
export default function captureValues(
  getters: readonly (() => unknown)[],
  maxLength: number,
): (string | null)[] {
  return getters.map((getValue) => {
    remainingLength = maxLength;
    try {
      const source = serializeValue(getValue(), []);
      if (source.length > maxLength) return null;
      maxLength -= source.length;
      return source;
    } catch {
      return null;
    }
  });
}

function serializeValue(value: unknown, ancestors: readonly object[]): string {
  remainingLength -= typeof value === "string" ? value.length : 2;
  if (remainingLength < 0) throw new RangeError();
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function" || typeof value === "symbol") throw new TypeError();
  if (typeof value !== "object" || value === null)
    return Object.is(value, -0) ? "-0" : String(value);
  if (ancestors.includes(value) || ancestors.length > 100) throw new TypeError();

  const path = [...ancestors, value];
  const serializeList = (items: Iterable<unknown>): string =>
    `[${Array.from(items, (item) => serializeValue(item, path)).join()}]`;
  switch (Object.getPrototypeOf(value)) {
    case Array.prototype:
      return serializeList(value as unknown[]);
    // A kind or a binding may shadow the global name.
    case Map.prototype:
      return `new globalThis.Map(${serializeList(value as Map<unknown, unknown>)})`;
    case Set.prototype:
      return `new globalThis.Set(${serializeList(value as Set<unknown>)})`;
    case Date.prototype:
      return `new globalThis.Date(${Number(value)})`;
    case RegExp.prototype:
      return (value as RegExp).toString();
    case Object.prototype:
    case null: {
      const serializeKey = (name: string): string =>
        name === "__proto__" ? `["${name}"]` : JSON.stringify(name);
      const serializedMembers = Object.entries(value).map(
        ([name, propValue]) => `${serializeKey(name)}:${serializeValue(propValue, path)}`,
      );
      return `{${serializedMembers.join()}}`;
    }
    default:
      throw new TypeError();
  }
}
