import {
  Halt,
  isList,
  isObject,
  findUnsafeInteger,
  MAX_NESTING,
  getOwnProperty,
  parseJson,
  formatValueForError,
  type Fields,
  type Json,
  type JsonObject,
} from "../../kernel-sim";
import { getJsonErrorOffset } from "./json-error-offset";
import { createLineCounter, type DataSheet, type SheetRow } from "./sheet";

const ARRAY_SHAPE_FIX = 'Write it as one array of objects: [{ "id": "1" }, { "id": "2" }].';

export function openJsonSheet(file: string, text: string): DataSheet {
  const getLineNumber = createLineCounter(text);
  const createMalformedDataError = (message: string, offset: number): Halt =>
    new Halt("invalid", {
      code: "malformed-data",
      message,
      fix: ARRAY_SHAPE_FIX,
      file,
      line: getLineNumber(offset),
    });
  let itemOffsets: readonly number[] | undefined;
  const getItemOffset = (index: number): number =>
    (itemOffsets ??= findItemOffsets(text))[index] ?? 0;

  let items: Json;
  try {
    items = parseJson(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const offset = getJsonErrorOffset(text, error);
    throw createMalformedDataError(
      `${file} is not valid JSON: ${error.message.replace(/\s+/g, " ")}.`,
      offset,
    );
  }
  if (!isList(items)) throw createMalformedDataError(`${file} does not contain an array.`, 0);

  const keys = new Set<string>();
  const objects = items.map((item, index): JsonObject => {
    if (!isObject(item)) {
      const actualDescription = isList(item) ? "a list" : formatValueForError(item);
      throw createMalformedDataError(
        `Item ${index + 1} is ${actualDescription}, not an object.`,
        getItemOffset(index),
      );
    }
    if (isNestedDeeperThan(item, MAX_NESTING + 1)) {
      throw createMalformedDataError(
        `Item ${index + 1} nests more than ${MAX_NESTING} levels deep.`,
        getItemOffset(index),
      );
    }
    for (const key in item) keys.add(key);
    return item;
  });
  const headers = [...keys];

  const forEachRow = (visitRow: (row: SheetRow) => void): void => {
    let index = 0;
    const row: SheetRow = {
      getCell: (column) => getOwnProperty(objects[index] ?? {}, headers[column] ?? ""),
      getLineNumber: () => getLineNumber(getItemOffset(index)),
    };
    for (; index < objects.length; index++) visitRow(row);
  };

  const assertSafeIntegers = (props: Fields): void => {
    const unsafeInteger = findUnsafeInteger({ type: "list", of: { type: "props", props } }, text);
    if (unsafeInteger === undefined) return;
    throw new Halt("invalid", {
      code: "value-does-not-fit",
      message: `Column ${unsafeInteger.path[1]} has a number that is too large to represent exactly: ${unsafeInteger.digits}.`,
      fix: "Put it in quotes, as text, to keep every digit.",
      file,
      line: getLineNumber(getItemOffset(Number(unsafeInteger.path[0]))),
    });
  };
  // Splice the text instead of serializing it again, so that numbers keep all their digits.
  const toNumberedText = (header: string): string => {
    const insertOffsets = objects.map((_, index) => getItemOffset(index) + 1);
    const numberedSegments = objects.map((object, index) => {
      const separator = Object.keys(object).length > 0 ? ", " : "";
      return `${JSON.stringify(header)}: "${index + 1}"${separator}${text.slice(insertOffsets[index], insertOffsets[index + 1])}`;
    });
    return text.slice(0, insertOffsets[0]) + numberedSegments.join("");
  };
  return { file, headers, headerLine: 1, forEachRow, assertSafeIntegers, toNumberedText };
}

function isNestedDeeperThan(value: Json, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    maxDepth === 0 || Object.values(value).some((child) => isNestedDeeperThan(child, maxDepth - 1))
  );
}

/** The start offset of each item of the top-level array. `text` must be valid JSON. */
function findItemOffsets(text: string): number[] {
  const itemOffsets: number[] = [];
  let [depth, isInString, isItemNext] = [0, false, false];
  for (let offset = 0; offset < text.length; offset++) {
    const char = text.charAt(offset);
    if (isInString) {
      if (char === "\\") offset++;
      isInString = char !== '"';
    } else if (char > " ") {
      if (isItemNext) itemOffsets.push(offset);
      if (char === "[" || char === "{") depth++;
      if (char === "]" || char === "}") depth--;
      isInString = char === '"';
      isItemNext = depth === 1 && (char === "[" || char === ",");
    }
  }
  return itemOffsets;
}
