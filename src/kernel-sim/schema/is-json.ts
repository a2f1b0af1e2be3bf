import { MAX_NESTING } from "../json";

/** A revert's input nests whole objects a few levels deep. */
const MAX_DEPTH = MAX_NESTING + 8;

/**
 * Whether `value` can be stored and sent to a worker unchanged. Props set to `undefined` are
 * ignored.
 */
export function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== "object") {
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  }
  if (value === null) return true;
  if (depth >= MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.every((item) => isJson(item, depth + 1));
  const isPlainObject = Object.prototype.toString.call(value) === "[object Object]";
  return (
    isPlainObject &&
    Object.values(value).every(
      (propValue) => propValue === undefined || isJson(propValue, depth + 1),
    )
  );
}
