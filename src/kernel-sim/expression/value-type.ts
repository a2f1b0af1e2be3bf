import { describeType, type Type } from "../schema/type";
import type { ValueType } from "./scope";

export const ANY_TYPE: Type = { type: "json" };
export const BOOLEAN_TYPE: Type = { type: "boolean" };
export const INTEGER_TYPE: Type = { type: "integer" };
export const NUMBER_TYPE: Type = { type: "number" };
export const STRING_TYPE: Type = { type: "string" };
export const NULL_TYPE: ValueType = { type: "null" };
/** The item type of `[]`. Unifying it with any type gives that type. */
export const EMPTY_ITEM_TYPE: Type = { type: "json" };

/** The run-time representation of a type. Dates, enums and refs are all strings. */
export type TypeFamily =
  "any" | "null" | "boolean" | "number" | "string" | "list" | "map" | "object";

const FAMILY_BY_TYPE: Readonly<Record<ValueType["type"], TypeFamily>> = {
  json: "any",
  null: "null",
  boolean: "boolean",
  number: "number",
  integer: "number",
  decimal: "number",
  string: "string",
  date: "string",
  datetime: "string",
  enum: "string",
  ref: "string",
  list: "list",
  props: "map",
  object: "object",
};

export const FAMILY_LABELS: Readonly<Record<TypeFamily, string>> = {
  any: "any value",
  null: "null",
  boolean: "a boolean",
  number: "a number",
  string: "a string",
  list: "a list",
  map: "a map",
  object: "an object",
};

export function getTypeFamily(type: ValueType): TypeFamily {
  return FAMILY_BY_TYPE[type.type];
}

export function canBeFamily(type: ValueType, ...families: readonly TypeFamily[]): boolean {
  return type.type === "json" || families.includes(getTypeFamily(type));
}

export function createListType(itemType: ValueType): ValueType {
  return { type: "list", of: itemType };
}

export function getItemType(type: ValueType): ValueType {
  return type.type === "list" ? type.of : ANY_TYPE;
}

export function toNullableType(type: ValueType): ValueType {
  return type.optional || canBeFamily(type, "null") ? type : { ...type, optional: true };
}

/** Returns the scale of a decimal, 0 for an integer, and `undefined` for any other type. */
export function getScale(type: ValueType): number | undefined {
  if (type.type === "decimal") return type.scale;
  return type.type === "integer" ? 0 : undefined;
}

/** A short name for a type, for messages and completion: `list of Order`, `date?`. */
export function describeValueType(type: ValueType): string {
  const optionalSuffix = type.optional ? "?" : "";
  switch (type.type) {
    case "null":
      return "null";
    case "object":
      return type.kind + optionalSuffix;
    case "list":
      return `list of ${describeValueType(type.of)}${optionalSuffix}`;
    case "props":
      return `{ ${[...type.props.keys()].join(", ")} }${optionalSuffix}`;
    default:
      return describeType(type);
  }
}

// Types share subtrees, so without this cache a chain of `{ a: x, b: x }` takes exponential time.
const unionCache = new WeakMap<ValueType, WeakMap<ValueType, ValueType>>();

/** Returns the narrowest type that contains the values of both `a` and `b`. */
export function unifyTypes(a: ValueType, b: ValueType): ValueType {
  if (a === b || b === EMPTY_ITEM_TYPE) return a;
  if (a === EMPTY_ITEM_TYPE) return b;
  if (a.type === "null") return toNullableType(b);
  if (b.type === "null") return toNullableType(a);
  const cachedUnions = unionCache.get(a) ?? new WeakMap<ValueType, ValueType>();
  const type = cachedUnions.get(b) ?? unifyRequiredTypes(a, b);
  unionCache.set(a, cachedUnions.set(b, type));
  return a.optional || b.optional ? toNullableType(type) : type;
}

function unifyRequiredTypes(a: ValueType, b: ValueType): ValueType {
  if (a.type === "list" && b.type === "list") return createListType(unifyTypes(a.of, b.of));
  if (a.type === "object" && b.type === "object") return a.kind === b.kind ? a : ANY_TYPE;
  if (a.type === "ref" && b.type === "ref" && a.kind === b.kind) return a;
  if (a.type === "props" && b.type === "props") {
    const props = new Map<string, ValueType>();
    for (const [name, type] of a.props) {
      const otherType = b.props.get(name);
      if (otherType !== undefined) props.set(name, unifyTypes(type, otherType));
    }
    const hasSameNames = props.size === a.props.size && props.size === b.props.size;
    return hasSameNames ? { type: "props", props } : ANY_TYPE;
  }
  const family = getTypeFamily(a);
  if (family !== getTypeFamily(b)) return ANY_TYPE;
  if (family === "string") {
    return a.type === b.type && (a.type === "date" || a.type === "datetime") ? a : STRING_TYPE;
  }
  if (family !== "number") return a;
  const scale = Math.max(getScale(a) ?? NaN, getScale(b) ?? NaN);
  if (Number.isNaN(scale)) return NUMBER_TYPE;
  return a.type === "integer" && b.type === "integer" ? INTEGER_TYPE : { type: "decimal", scale };
}
