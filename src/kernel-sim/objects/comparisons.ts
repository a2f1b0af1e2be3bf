import { toScale } from "../expression";
import { isList, isJsonEqual, type Json } from "../json";
import { normalizeDatetime } from "../schema/calendar";
import type { Kind } from "../schema/definitions";

type Comparison = (operand: Json) => (value: Json) => boolean;

/** An order comparison with `null` on either side is false. */
function createOrderComparison(acceptsOrder: (order: number) => boolean): Comparison {
  return (operand) => (value) =>
    value !== null && operand !== null && acceptsOrder(compareValues(value, operand));
}

export const COMPARISONS: Readonly<Record<string, Comparison>> = {
  gt: createOrderComparison((order) => order > 0),
  gte: createOrderComparison((order) => order >= 0),
  lt: createOrderComparison((order) => order < 0),
  lte: createOrderComparison((order) => order <= 0),
  ne: (operand) => (value) => !isJsonEqual(value, operand),
  in: (operand) => {
    const serializedMembers = new Set(
      (isList(operand) ? operand : []).map((item) => JSON.stringify(item)),
    );
    return (value) => serializedMembers.has(JSON.stringify(value));
  },
};

/**
 * Sort order: `null` first, and strings by code unit, so that the result is the same on every host.
 */
export function compareValues(a: Json, b: Json): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  const areSamePrimitiveType = typeof a === typeof b && typeof a !== "object";
  const [left, right] = areSamePrimitiveType ? [a, b] : [JSON.stringify(a), JSON.stringify(b)];
  return left < right ? -1 : Number(left > right);
}

/**
 * Converts `operand` to the stored form of the prop `name`, so that `0.1 + 0.2` matches the decimal
 * 0.3.
 */
export function normalizeOperand(kind: Kind, name: string, operand: Json): Json {
  if (isList(operand)) return operand.map((item) => normalizeOperand(kind, name, item));
  const type = kind.props.get(name) ?? kind.derived.get(name)?.type;
  if (type?.type === "decimal" && typeof operand === "number")
    return toScale(operand, type.scale) ?? operand;
  if (type?.type === "datetime" && typeof operand === "string")
    return normalizeDatetime(operand) ?? operand;
  return operand;
}
