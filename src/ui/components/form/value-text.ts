import { findUnsafeInteger, parseJson, type Json, type Type } from "../../../kernel-sim";

const NUMERIC_TYPES = new Set(["number", "integer", "decimal"]);
const NUMBER_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Parses `text` as a value of `type`. Invalid text is returned unchanged, so that the kernel
 * reports the type mismatch.
 */
export function parseInputText(text: string, type: Type): Json | undefined {
  if (text === "") return undefined;
  if (type.type === "datetime") return new Date(`${text}Z`).toJSON() ?? text;
  if (type.type === "json") return parseJsonOrString(text);
  if (!NUMERIC_TYPES.has(type.type) || !NUMBER_PATTERN.test(text.trim())) return text;
  const parsedNumber = Number(text);
  const isUnsafeInteger = /^[+-]?\d+$/.test(text.trim()) && !Number.isSafeInteger(parsedNumber);
  return isUnsafeInteger || !Number.isFinite(parsedNumber) ? text : parsedNumber;
}

export function formatInputText(value: Json | undefined, type: Type): string {
  if (value === undefined || value === null) return "";
  if (type.type === "json" || typeof value !== "string") return JSON.stringify(value);
  if (type.type !== "datetime") return value;
  const utcText = /[+-]\d\d:\d\d$/.test(value) ? new Date(value).toJSON() : undefined;
  return (utcText ?? value).replace(/(\.000)?Z$/, "");
}

/**
 * Returns an error message if `text` is not valid for a `json` input. Plain text is valid: it is a
 * string.
 */
export function findJsonError(text: string): string | undefined {
  if (parseJsonOrString(text) === text) {
    return /^\s*[[{"]/.test(text)
      ? 'This is not valid JSON. Example: {"name": "text"}.'
      : undefined;
  }
  const unsafeInteger = findUnsafeInteger({ type: "json" }, text);
  return (
    unsafeInteger && `${unsafeInteger.digits} is too large to represent exactly. Put it in quotes.`
  );
}

function parseJsonOrString(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}
