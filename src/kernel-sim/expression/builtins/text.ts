import { compileMatcher } from "../matcher";
import type { EvaluationFrame } from "../run/evaluation-frame";
import { BOOLEAN_TYPE, INTEGER_TYPE, createListType, STRING_TYPE } from "../value-type";
import { NUMBER_PARAM, STRING_PARAM, type Builtin } from "./builtin";

const MAX_UNCHARGED_SEARCH_LENGTH = 128;
const SURROGATE_PATTERN = /[\ud800-\udfff]/;

/** CEL indexes strings by code point, whereas JavaScript counts a surrogate pair as two. */
export function toCodePoints(text: string): string | string[] {
  return SURROGATE_PATTERN.test(text) ? Array.from(text) : text;
}

function getSubstring(text: string, startIndex: number, requestedEndIndex?: number): string {
  const characters = toCodePoints(text);
  const endIndex = requestedEndIndex ?? characters.length;
  const areIntegers = Number.isInteger(startIndex) && Number.isInteger(endIndex);
  if (!areIntegers || startIndex < 0 || startIndex > endIndex || endIndex > characters.length) {
    throw new RangeError(
      `The range ${startIndex} to ${endIndex} is invalid for a string of ${characters.length} characters.`,
    );
  }
  const part = characters.slice(startIndex, endIndex);
  return typeof part === "string" ? part : part.join("");
}

/**
 * A native search for a long `searchText` can take `text.length * part.length` time, and
 * terminating the worker does not interrupt it. The worst case is therefore charged before the
 * search.
 */
function chargeSearch(text: string, searchText: string, frame: EvaluationFrame): void {
  if (searchText.length <= MAX_UNCHARGED_SEARCH_LENGTH) return;
  frame.chargeSteps((Math.max(0, text.length - searchText.length) * searchText.length) / 64);
}

function splitString(text: string, separator: string, frame: EvaluationFrame): string[] {
  chargeSearch(text, separator, frame);
  return separator === "" ? Array.from(text) : text.split(separator);
}

const createPredicateBuiltin = (
  name: string,
  description: string,
  predicate: (text: string, searchText: string, frame: EvaluationFrame) => boolean,
): Builtin => ({
  name,
  style: "method",
  usage: `text.${name}(part)`,
  description,
  params: [STRING_PARAM, STRING_PARAM],
  inferType: () => BOOLEAN_TYPE,
  run: ([text, searchText]: [string, string], frame) => predicate(text, searchText, frame),
});

const createTransformBuiltin = (
  name: string,
  description: string,
  transformText: (text: string) => string,
): Builtin => ({
  name,
  style: "method",
  usage: `text.${name}()`,
  description,
  params: [STRING_PARAM],
  inferType: () => STRING_TYPE,
  run([text]: [string], frame) {
    frame.reserveString(text.length);
    return transformText(text);
  },
});

const createSearchBuiltin = (name: "indexOf" | "lastIndexOf", description: string): Builtin => ({
  name,
  style: "method",
  usage: `text.${name}(part)`,
  description,
  params: [STRING_PARAM, STRING_PARAM, NUMBER_PARAM],
  requiredCount: 2,
  inferType: () => INTEGER_TYPE,
  run([text, searchText, fromIndex]: [string, string, number?], frame) {
    chargeSearch(text, searchText, frame);
    const matchIndex = text[name](
      searchText,
      fromIndex === undefined ? fromIndex : getSubstring(text, 0, fromIndex).length,
    );
    return matchIndex < 0 ? matchIndex : toCodePoints(text.slice(0, matchIndex)).length;
  },
});

export const TEXT_BUILTINS: readonly Builtin[] = [
  createPredicateBuiltin(
    "contains",
    "Whether the part occurs in the text.",
    (text, searchText, frame) => {
      chargeSearch(text, searchText, frame);
      return text.includes(searchText);
    },
  ),
  createPredicateBuiltin("startsWith", "Whether the text starts with the part.", (text, prefix) =>
    text.startsWith(prefix),
  ),
  createPredicateBuiltin("endsWith", "Whether the text ends with the part.", (text, suffix) =>
    text.endsWith(suffix),
  ),
  {
    name: "matches",
    style: "both",
    usage: "text.matches(pattern)",
    description: "Whether the text contains a match for the RE2 pattern; ^ and $ anchor it.",
    params: [STRING_PARAM, STRING_PARAM],
    inferType: () => BOOLEAN_TYPE,
    run([text, pattern]: [string, string], frame) {
      frame.chargeSteps(text.length * Math.ceil(pattern.length / 8));
      return compileMatcher(pattern)(text);
    },
  },
  createTransformBuiltin("lowerAscii", "The text with A to Z in lower case.", (text) =>
    text.replaceAll(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  ),
  createTransformBuiltin("upperAscii", "The text with a to z in upper case.", (text) =>
    text.replaceAll(/[a-z]+/g, (letters) => letters.toUpperCase()),
  ),
  createTransformBuiltin("trim", "The text without leading and trailing whitespace.", (text) =>
    text.trim(),
  ),
  createSearchBuiltin("indexOf", "The zero-based index of the part's first occurrence, or -1."),
  createSearchBuiltin("lastIndexOf", "The zero-based index of the part's last occurrence, or -1."),
  {
    name: "substring",
    style: "method",
    usage: "text.substring(start, end)",
    description: "The characters from start (inclusive) to end (exclusive).",
    params: [STRING_PARAM, NUMBER_PARAM, NUMBER_PARAM],
    requiredCount: 2,
    inferType: () => STRING_TYPE,
    run: ([text, startIndex, requestedEndIndex]: [string, number, number?]) =>
      getSubstring(text, startIndex, requestedEndIndex),
  },
  {
    name: "charAt",
    style: "method",
    usage: "text.charAt(index)",
    description: "The character at the zero-based index.",
    params: [STRING_PARAM, NUMBER_PARAM],
    inferType: () => STRING_TYPE,
    run: ([text, index]: [string, number]) => toCodePoints(getSubstring(text, index))[0] ?? "",
  },
  {
    name: "split",
    style: "method",
    usage: "text.split(separator)",
    description: "The parts of the text between the separators.",
    params: [STRING_PARAM, STRING_PARAM],
    inferType: () => createListType(STRING_TYPE),
    run([text, separator]: [string, string], frame) {
      const segments = splitString(text, separator, frame);
      frame.reserveList(segments.length);
      return segments;
    },
  },
  {
    name: "replace",
    style: "method",
    usage: "text.replace(old, new)",
    description: "The text with every occurrence of old replaced.",
    params: [STRING_PARAM, STRING_PARAM, STRING_PARAM],
    inferType: () => STRING_TYPE,
    run([text, searchText, replacement]: [string, string, string], frame) {
      const segments = splitString(text, searchText, frame);
      const paddedSegments = searchText === "" ? ["", ...segments, ""] : segments;
      frame.chargeSteps(paddedSegments.length);
      frame.reserveString(
        text.length + (paddedSegments.length - 1) * (replacement.length - searchText.length),
      );
      return paddedSegments.join(replacement);
    },
  },
];
