import type { Fields, Json, JsonObject, Type } from "../../kernel-sim";

/**
 * Returns the value that an untouched control of `type` represents, such as `false` or `[]`, if
 * any.
 */
export function getBlankValue(type: Type): Json | undefined {
  if (type.optional || type.default !== undefined) return undefined;
  if (type.type === "boolean") return false;
  if (type.type === "list") return [];
  return type.type === "props" ? normalizeFormValue(type.props, {}) : undefined;
}

/**
 * Restricts `enteredValue` to the keys of `fields`, and fills missing keys with their blank values.
 */
export function normalizeFormValue(fields: Fields, enteredValue: JsonObject): JsonObject {
  const entries = [...fields].map(([name, type]) => [
    name,
    Object.hasOwn(enteredValue, name) ? enteredValue[name] : getBlankValue(type),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as JsonObject;
}
