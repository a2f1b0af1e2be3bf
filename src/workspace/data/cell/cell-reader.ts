import {
  conformValue,
  describeType,
  parseJsonAs,
  formatValueForError,
  type Json,
  type Type,
} from "../../../kernel-sim";
import { createCellError, type ColumnContext } from "./column-context";
import { isNumeric, isTemporal } from "./conventions";
import { parseDateCell } from "./date-cell";
import { normalizeColumnName } from "../columns";
import { createNumberParser } from "./number-cell";

/** Parses one cell as its prop's value. Throws a `Halt` that names the column and the cell. */
export type CellReader = (cell: Json | undefined) => Json;

const BOOLEAN_VALUES = new Map(
  Object.entries({ true: true, false: false, yes: true, no: false, 1: true, 0: false }),
);
/** Maximum number of distinct cells cached per column. A cached cell is parsed and stored once. */
const MAX_CACHED_CELLS = 10_000;
/** Lower for text: it is cheap to parse, and a column with this many values rarely repeats them. */
const MAX_CACHED_TEXT_CELLS = 500;

export function readBoolean(text: string): boolean | undefined {
  return BOOLEAN_VALUES.get(text.toLowerCase());
}

/** Whether `text` represents a missing value. */
export function isEmptyCell(text: string): boolean {
  return text === "" || text === "NULL";
}

export function createCellReader(type: Type, column: ColumnContext): CellReader {
  const options = { subject: `Column ${column.header}`, outcome: "invalid" } as const;
  const conformCellValue = (value: Json | undefined): Json => conformValue(type, value, options);
  const canBeOmitted = type.optional === true || type.default !== undefined;
  const parseText = createTextParser(type, column);
  const isTemporalType = isTemporal(type);
  const isTextual = type.type === "string" || type.type === "ref" || type.type === "enum";
  const isVerbatim = column.delimiter === undefined && ["string", "json"].includes(type.type);

  const readText = (cell: string): Json => {
    if (isVerbatim) return conformCellValue(cell);
    const text = cell.trim();
    if (type.type === "string")
      return conformCellValue(canBeOmitted && isEmptyCell(text) ? undefined : cell);
    const isEmpty =
      isEmptyCell(text) || (!isTextual && type.type !== "json" && /^null$/i.test(text));
    if (isEmpty && !canBeOmitted) {
      const cause = text === "" ? "is empty" : `contains ${text}`;
      const fix = "Enter a value, or make the prop optional or give it a default.";
      throw createCellError(column, "value-does-not-fit", cause, fix);
    }
    if (isEmpty) return conformCellValue(undefined);
    // `parseDateCell` returns the stored form, so skip the slow `conformValue` check.
    return (
      (isTemporalType ? parseDateCell(text, type.type, column) : undefined) ??
      conformCellValue(parseText(text))
    );
  };

  const maxCacheSize = isTextual ? MAX_CACHED_TEXT_CELLS : MAX_CACHED_CELLS;
  let valuesByText: Map<string, Json> | undefined = new Map();
  return (cell) => {
    if (typeof cell === "number" && (isTextual || isTemporalType || type.type === "boolean")) {
      return readText(String(cell));
    }
    if (typeof cell !== "string")
      return conformCellValue(cell === null && !type.optional && canBeOmitted ? undefined : cell);
    const cachedValue = valuesByText?.get(cell);
    if (cachedValue !== undefined) return cachedValue;
    const value = readText(cell);
    if (valuesByText?.set(cell, value).size === maxCacheSize) valuesByText = undefined;
    return value;
  };
}

/**
 * Creates a parser from text to a value of `type`. It returns unparsable text unchanged, so that
 * `conformValue` reports the error.
 */
function createTextParser(type: Type, column: ColumnContext): (text: string) => Json {
  if (isNumeric(type)) return createNumberParser(type, column);
  switch (type.type) {
    case "boolean":
      return (text) => readBoolean(text) ?? text;
    case "enum":
      return (text) => {
        const matchingValues = type.values.filter(
          (value) => normalizeColumnName(value) === normalizeColumnName(text),
        );
        return matchingValues.length === 1 ? (matchingValues[0] ?? text) : text;
      };
    case "json":
    case "list":
    case "props":
      return (text) => {
        try {
          return parseJsonAs(type, text, {
            subject: `Column ${column.header}`,
            outcome: "invalid",
          });
        } catch (error) {
          if (!(error instanceof SyntaxError)) throw error;
          const cause = `must be ${describeType(type)}, written as JSON, but is ${formatValueForError(text)}`;
          throw createCellError(
            column,
            "value-does-not-fit",
            cause,
            'Write it like ["a", "b"] or {"a": 1}.',
          );
        }
      };
    default:
      return (text) => text;
  }
}
