import {
  MAX_NESTING,
  getOwnProperty,
  formatValueForError,
  estimateJsonBytes,
  type Json,
} from "../json";
import { createLimitError, type Limits } from "../limits";
import { Halt } from "../problem";
import { ObjectHandle, type ObjectReader, type ExpressionValue } from "./context";
import { ITEM_BYTES, type EvaluationFrame } from "./run/evaluation-frame";
import type { TypeFamily } from "./value-type";

export type ValueList = readonly ExpressionValue[];
export type ValueMap = { readonly [key: string]: ExpressionValue };

export function isValueList(value: ExpressionValue | undefined): value is ValueList {
  return Array.isArray(value);
}

export function isValueMap(value: ExpressionValue | undefined): value is ValueMap {
  return value !== undefined && getValueFamily(value) === "map";
}

export function getValueFamily(value: ExpressionValue): TypeFamily {
  if (typeof value === "number") return "number";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (value === null) return "null";
  if (Array.isArray(value)) return "list";
  return value instanceof ObjectHandle ? "object" : "map";
}

/** Describes `value` for an error message, without revealing any prop of an object. */
export function describeValue(value: ExpressionValue): string {
  if (value instanceof ObjectHandle) return `${value.kind} ${value.id}`;
  if (typeof value !== "object" || value === null) return formatValueForError(value);
  return isValueList(value) ? "a list" : "a map";
}

/**
 * Converts `value` to JSON. Each object becomes its id and the stored props that the caller may
 * read.
 */
export function toJson(value: ExpressionValue, objects: ObjectReader, limits: Limits): Json {
  // A value can reference one subtree many times, so its JSON can be far larger than it is in
  // memory.
  let totalBytes = 0;
  const chargeBytes = (byteCount: number): void => {
    if ((totalBytes += byteCount) > limits.heap) throw createLimitError("heap", limits);
  };
  const convertValue = (node: ExpressionValue, depth: number): Json => {
    chargeBytes(ITEM_BYTES + (typeof node === "string" ? node.length : 0));
    if (typeof node !== "object" || node === null) return node;
    if (node instanceof ObjectHandle) {
      const row = objects.getRow(node);
      chargeBytes(estimateJsonBytes(row));
      return row;
    }
    if (depth === MAX_NESTING) throw createNestingError();
    if (isValueList(node)) return node.map((item) => convertValue(item, depth + 1));
    const entries = Object.entries(node);
    for (const [key] of entries) chargeBytes(key.length);
    return Object.fromEntries(entries.map(([key, item]) => [key, convertValue(item, depth + 1)]));
  };
  return convertValue(value, 0);
}

export function areValuesEqual(
  a: ExpressionValue,
  b: ExpressionValue | undefined,
  frame: EvaluationFrame,
  depth = 0,
): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || a === null) return false;
  if (a instanceof ObjectHandle)
    return b instanceof ObjectHandle && a.kind === b.kind && a.id === b.id;
  if (depth === MAX_NESTING) throw createNestingError();
  if (isValueList(a)) {
    if (!isValueList(b) || a.length !== b.length) return false;
    frame.chargeSteps(a.length);
    return a.every((item, index) => areValuesEqual(item, b[index], frame, depth + 1));
  }
  if (!isValueMap(b)) return false;
  const keys = Object.keys(a);
  frame.chargeSteps(keys.length * 4);
  if (keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => areValuesEqual(a[key]!, getOwnProperty(b, key), frame, depth + 1));
}

/** Returns a `Map` or `Set` key that is the same for two values exactly when `areValuesEqual`. */
export function getIdentityKey(value: ExpressionValue, frame: EvaluationFrame): unknown {
  if (typeof value === "string") return value.startsWith("\0") ? `\0${value}` : value;
  if (typeof value !== "object" || value === null) return value;
  const serializeValue = (node: ExpressionValue, depth: number): string => {
    if (depth > MAX_NESTING) throw createNestingError();
    if (isValueList(node)) {
      frame.reserveList(node.length);
      return `[${node.map((item) => serializeValue(item, depth + 1)).join()}]`;
    }
    if (isValueMap(node)) {
      const keys = Object.keys(node).sort();
      return `{${keys.map((key) => `${serializeValue(key, depth)}:${serializeValue(node[key]!, depth + 1)}`).join()}}`;
    }
    const text =
      node instanceof ObjectHandle ? node.kind + JSON.stringify(node.id) : JSON.stringify(node);
    frame.reserveString(text.length + ITEM_BYTES);
    return text;
  };
  return `\0${serializeValue(value, 0)}`;
}

/**
 * Stable ascending sort by `keys`, which are all numbers, all strings or all booleans; `null` is
 * first.
 */
export function sortByKeys(
  items: ValueList,
  keys: ValueList,
  frame: EvaluationFrame,
): ExpressionValue[] {
  const families = new Set(keys.map(getValueFamily));
  families.delete("null");
  const [family = "number"] = families;
  if (families.size > 1 || !["number", "string", "boolean"].includes(family)) {
    throw new RangeError("Sort keys must be all numbers, all strings or all booleans.");
  }
  frame.reserveList(items.length);
  frame.chargeSteps(items.length * Math.log2(items.length + 1));
  const sortedIndexes = Array.from(items.keys()).sort((leftIndex, rightIndex) => {
    const leftKey = keys[leftIndex] as number | null;
    const rightKey = keys[rightIndex] as number | null;
    if (leftKey === rightKey) return 0;
    return leftKey === null || (rightKey !== null && leftKey < rightKey) ? -1 : 1;
  });
  return sortedIndexes.map((index) => items[index]!);
}

function createNestingError(): Halt {
  return new Halt("limit", {
    code: "too-deep",
    message: `A value nests more than ${MAX_NESTING} levels deep.`,
  });
}
