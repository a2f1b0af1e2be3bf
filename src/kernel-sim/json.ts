export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

/** The maximum nesting depth of lists and objects in any value. */
export const MAX_NESTING = 100;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

/** Reads a user-supplied `key`, which may be `constructor` or `__proto__`. */
export function getOwnProperty<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Deep equality that ignores key order. */
export function isJsonEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (isList(a)) {
    return (
      isList(b) && a.length === b.length && a.every((item, index) => isJsonEqual(item, b[index]))
    );
  }
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => isJsonEqual(a[key], getOwnProperty(b, key)))
  );
}

/** Formats `value` as JSON for a message, truncated to `maxLength` characters. */
export function formatValueForError(value: Json | undefined, maxLength = 80): string {
  const text = value === undefined ? "nothing" : JSON.stringify(value);
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** Estimates the size of `value` as JSON text, without serializing it. */
export function estimateJsonBytes(value: Json): number {
  if (typeof value === "string") return getUtf8Length(value) + 2;
  if (typeof value !== "object" || value === null) return 8;
  let byteCount = 2;
  if (isList(value)) for (const item of value) byteCount += estimateJsonBytes(item) + 1;
  else
    for (const key in value)
      byteCount += getUtf8Length(key) + 4 + estimateJsonBytes(value[key] ?? null);
  return byteCount;
}

/** Each half of a surrogate pair counts as two bytes. */
function getUtf8Length(text: string): number {
  let byteCount = text.length;
  for (let i = 0; i < text.length; i++) {
    const codeUnit = text.charCodeAt(i);
    if (codeUnit >= 0x80) byteCount += codeUnit < 0x800 || (codeUnit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return byteCount;
}
