import { stringify } from "yaml";
import { isList, isObject, type Json } from "../../../kernel-sim";
import { indentLines } from "./splice";

/** The maximum length of a collection that is formatted on one line. */
const MAX_INLINE_WIDTH = 76;

const isCollection = (value: Json): boolean => isList(value) || isObject(value);
const getChildValues = (value: Json): readonly Json[] =>
  isList(value) ? value : isObject(value) ? Object.values(value) : [];

/** Always returns one line, so that any text that follows the scalar stays on that line. */
export function formatScalar(value: Json, isInFlow: boolean): string {
  if (typeof value !== "string") return JSON.stringify(value);
  const yamlText = stringify(value, { lineWidth: 0 }).slice(0, -1);
  const isPlainScalar = yamlText === value && !/[\p{C}\u2028\u2029]/u.test(value);
  return isPlainScalar && !(isInFlow && /[,[\]{}]/.test(value)) ? value : JSON.stringify(value);
}

export function formatFlow(value: Json): string {
  if (isList(value)) return `[${value.map(formatFlow).join(", ")}]`;
  if (!isObject(value)) return formatScalar(value, true);
  const pairs = Object.entries(value).map(([key, member]) => formatFlowPair(key, member));
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

export function formatFlowPair(key: string, value: Json): string {
  return `${formatScalar(key, true)}: ${formatFlow(value)}`;
}

/**
 * Formats a scalar, or a short collection with no nested map, on one line; otherwise `undefined`.
 */
export function formatInline(value: Json): string | undefined {
  if (!isCollection(value)) return formatScalar(value, false);
  const isFlat = (member: Json): boolean =>
    !isObject(member) && getChildValues(member).every(isFlat);
  if (!getChildValues(value).every(isFlat)) return undefined;
  const yamlText = formatFlow(value);
  return yamlText.length <= MAX_INLINE_WIDTH ? yamlText : undefined;
}

/** Formats the text after a key's colon, including the final newline. */
export function formatMapValue(value: Json, forceBlock = false): string {
  const inlineText =
    forceBlock && getChildValues(value).length > 0 ? undefined : formatInline(value);
  return inlineText === undefined ? `\n${indentLines(toYaml(value), 2)}` : ` ${inlineText}\n`;
}

/** Formats the text after a list item's dash, including the final newline. */
export function formatListItem(value: Json): string {
  const inlineText = isObject(value) ? undefined : formatInline(value);
  return inlineText === undefined ? indentLines(toYaml(value), 2).slice(1) : ` ${inlineText}\n`;
}

export function formatBlockPair(key: string, value: Json, forceBlock = false): string {
  return `${formatScalar(key, false)}:${formatMapValue(value, forceBlock)}`;
}

/** Formats `value` as a YAML file, in the style of the examples. */
export function toYaml(value: Json): string {
  if (getChildValues(value).length === 0) return `${formatInline(value)}\n`;
  const lines = isList(value)
    ? value.map((item) => `-${formatListItem(item)}`)
    : Object.entries(value ?? {}).map(([key, member]) => formatBlockPair(key, member));
  return lines.join("");
}
