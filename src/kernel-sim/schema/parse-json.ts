import { isList, isObject, MAX_NESTING, getOwnProperty, type Json, type JsonObject } from "../json";
import { TypeMismatch, type ConformOptions, type PathSegment } from "./type-mismatch";
import type { Type } from "./type";

const LONG_DIGITS_PATTERN = /\d{16}/;

/** Matches an escape, a quote, or an integer of 16 or more digits. */
const TOKEN_PATTERN = /\\.|"|(?<![\d.eE+-])-?\d{16}\d*(?![\d.eE])/g;

/**
 * Like `JSON.parse`, but returns an unsafe integer as a string of its digits, so that a `string`
 * prop receives it exactly. If the type is known, use `parseJsonAs`: a `json` value would also
 * accept the string.
 */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  if (!LONG_DIGITS_PATTERN.test(text)) return value;
  let isInString = false;
  const quoteUnsafeInteger = (token: string): string => {
    if (token === '"') isInString = !isInString;
    else if (!isInString && !Number.isSafeInteger(Number(token))) return `"${token}"`;
    return token;
  };
  return JSON.parse(text.replace(TOKEN_PATTERN, quoteUnsafeInteger)) as Json;
}

/**
 * Like `parseJson`.
 * @throws {Halt} If `text` has an unsafe integer where `type` does not expect a string.
 */
export function parseJsonAs(type: Type, text: string, options: ConformOptions): Json {
  const unsafeInteger = findUnsafeInteger(type, text);
  if (unsafeInteger === undefined) return parseJson(text);
  const fix = "Put it in quotes, as a string, to keep every digit.";
  throw new TypeMismatch(
    `is too large to hold exactly: ${unsafeInteger.digits}`,
    fix,
    unsafeInteger.path,
  ).toHalt(options);
}

export interface UnsafeInteger {
  readonly path: PathSegment[];
  readonly digits: string;
}

/**
 * Returns the first unsafe integer in the JSON `text` for which `type` does not expect a string.
 */
export function findUnsafeInteger(type: Type, text: string): UnsafeInteger | undefined {
  if (!LONG_DIGITS_PATTERN.test(text)) return undefined;
  return findFirstRoundedInteger(type, parseJson(text), JSON.parse(text) as Json, 0);
}

function findFirstRoundedInteger(
  type: Type | undefined,
  exactValue: Json,
  roundedValue: Json | undefined,
  depth: number,
): UnsafeInteger | undefined {
  if (type === undefined || type.type === "string" || type.type === "ref") return undefined;
  if (typeof exactValue === "string" && exactValue !== roundedValue) {
    return { path: [], digits: exactValue.slice(0, 80) };
  }
  // Deeper values are rejected by the nesting limit.
  if (depth > 2 * MAX_NESTING) return undefined;
  const entries = isList(exactValue)
    ? exactValue.entries()
    : isObject(exactValue)
      ? Object.entries(exactValue)
      : [];
  for (const [key, item] of entries) {
    const itemType =
      type.type === "props" ? type.props.get(`${key}`) : type.type === "list" ? type.of : type;
    const unsafeInteger = findFirstRoundedInteger(
      itemType,
      item,
      getOwnProperty(roundedValue as JsonObject, `${key}`),
      depth + 1,
    );
    if (unsafeInteger !== undefined)
      return { ...unsafeInteger, path: [key, ...unsafeInteger.path] };
  }
  return undefined;
}
