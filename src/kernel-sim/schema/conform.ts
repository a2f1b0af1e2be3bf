import { toScale } from "../expression/helpers";
import { compileMatcher } from "../expression/matcher";
import {
  isList,
  isObject,
  MAX_NESTING,
  getOwnProperty,
  formatValueForError,
  type Json,
  type JsonObject,
} from "../json";
import { suggestName } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import { normalizeDatetime, isDate } from "./calendar";
import { TypeMismatch, type ConformOptions, type PathSegment } from "./type-mismatch";
import { describeType, type Fields, type Type } from "./type";

type TypeVariant<Name extends Type["type"]> = Extract<Type, { type: Name }>;

/**
 * Validates `value` against `type`, and returns it in stored form with defaults applied. Replay
 * compares the messages of `refused` outcomes, so the mismatch messages must not change.
 * @throws {Halt} `options.outcome`, naming the path of the mismatch.
 */
export function conformValue(
  type: Type,
  value: unknown,
  options: ConformOptions,
  name?: string,
): Json {
  try {
    return name === undefined
      ? conformToType(type, value, options)
      : conformAtKey(name, type, value, options);
  } catch (error) {
    throw error instanceof TypeMismatch ? error.toHalt(options) : error;
  }
}

export function conformFields(props: Fields, value: unknown, options: ConformOptions): JsonObject {
  return conformValue({ type: "props", props }, value ?? {}, options) as JsonObject;
}

function conformAtKey(key: PathSegment, type: Type, value: unknown, options: ConformOptions): Json {
  try {
    return conformToType(type, value, options);
  } catch (error) {
    if (error instanceof TypeMismatch) error.path.unshift(key);
    throw error;
  }
}

function conformToType(type: Type, rawValue: unknown, options: ConformOptions): Json {
  const value = rawValue === undefined ? type.default : rawValue;
  if (value === undefined || value === null) {
    if (type.optional || (value === null && type.type === "json")) return null;
    const reason = value === null ? "cannot be null" : "is missing";
    throw new TypeMismatch(reason, `Provide a value of type ${describeType(type)}.`);
  }
  switch (type.type) {
    case "string":
      if (typeof value !== "string") throw createMismatch("text", value, "Put it in quotes.");
      if (type.pattern === undefined || getPatternMatcher(type, type.pattern)(value)) return value;
      throw createMismatch(`text that matches ${type.pattern}`, value);
    case "ref":
      if (typeof value === "string") return value;
      throw createMismatch(`the id of a ${type.kind}`, value, "Ids are strings: put it in quotes.");
    case "boolean":
      if (typeof value === "boolean") return value;
      throw createMismatch("true or false", value);
    case "number":
    case "integer":
    case "decimal":
      return conformNumber(type, value);
    case "date":
      if (typeof value === "string" && isDate(value)) return value;
      throw createMismatch("a date", value, "Write it as 2026-07-05.");
    case "datetime": {
      const datetime = typeof value === "string" ? normalizeDatetime(value) : undefined;
      if (datetime !== undefined) return datetime;
      throw createMismatch("a datetime", value, "Write it as 2026-07-05T09:30:00.000Z.");
    }
    case "enum":
      if (typeof value === "string" && type.values.includes(value)) return value;
      throw createMismatch(
        `one of ${type.values.join(", ")}`,
        value,
        suggestName(describeValue(value), type.values),
      );
    case "list":
      if (!isList(value)) throw createMismatch("a list", value);
      return value.map((item, index) => conformAtKey(index, type.of, item, options));
    case "props":
      return conformProps(type.props, value, options);
    case "json":
      return conformJson(value, 0);
  }
}

function conformNumber(
  type: TypeVariant<"number" | "integer" | "decimal">,
  value: unknown,
): number {
  const isTooLarge =
    typeof value === "string"
      ? /^-?\d{16,}$/.test(value)
      : type.type === "integer" &&
        typeof value === "number" &&
        Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (isTooLarge) {
    const fix = "Declare it as a string to keep every digit.";
    throw new TypeMismatch(`is too large to hold exactly: ${describeValue(value)}`, fix);
  }
  if (typeof value !== "number" || !Number.isFinite(value)) throw createMismatch("a number", value);
  if (type.type === "integer" && !Number.isInteger(value))
    throw createMismatch("a whole number", value);
  const conformedNumber = type.type === "decimal" ? conformDecimal(value, type.scale) : value;
  if (type.min !== undefined && conformedNumber < type.min)
    throw createMismatch(`at least ${type.min}`, conformedNumber);
  if (type.max !== undefined && conformedNumber > type.max)
    throw createMismatch(`at most ${type.max}`, conformedNumber);
  // JSON has no -0, so a stored value must not depend on it.
  return conformedNumber + 0;
}

function conformDecimal(value: number, scale: number): number {
  const scaledValue = toScale(value, scale);
  if (scaledValue !== undefined) return scaledValue;
  const expected = `a decimal of at most ${scale} places and 15 digits`;
  throw createMismatch(expected, value, `To round it, use round(x, ${scale}).`);
}

function conformProps(props: Fields, value: unknown, options: ConformOptions): JsonObject {
  if (!isObject(value)) throw createMismatch("an object", value);
  if (!options.dropUnknown) {
    const unknownKey = Object.keys(value).find(
      (key) => !props.has(key) && value[key] !== undefined,
    );
    if (unknownKey !== undefined) {
      throw new TypeMismatch("is not declared", suggestName(unknownKey, props.keys()), [
        unknownKey.slice(0, 80),
      ]);
    }
  }
  return Object.fromEntries(
    Array.from(props, ([name, type]) => [
      name,
      conformAtKey(name, type, getOwnProperty(value, name), options),
    ]),
  );
}

function conformJson(value: unknown, depth: number): Json {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (depth >= MAX_NESTING) throw new TypeMismatch(`nests more than ${MAX_NESTING} levels deep`);
  if (isList(value)) return value.map((item) => conformJson(item, depth + 1));
  if (!isObject(value)) throw createMismatch("JSON", value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, conformJson(item, depth + 1)]));
}

function createMismatch(expected: string, value: unknown, fix?: string): TypeMismatch {
  const actualText = typeof value === "string" ? formatValueForError(value) : describeValue(value);
  return new TypeMismatch(`must be ${expected}, but is ${actualText}`, fix);
}

function describeValue(value: unknown): string {
  if (isList(value)) return "a list";
  return isObject(value) ? "an object" : String(value).slice(0, 80);
}

const matcherCache = new WeakMap<Type, (text: string) => boolean>();

function getPatternMatcher(type: Type, pattern: string): (text: string) => boolean {
  return getOrInsertComputed(matcherCache, type, () => compileMatcher(pattern));
}
