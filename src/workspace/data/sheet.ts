import type { Fields, Json } from "../../kernel-sim";

/** Maximum length of a data file, in characters. */
export const MAX_DATA_LENGTH = 256_000_000;

/** A data file of any format, as headers and rows. */
export interface DataSheet {
  readonly file: string;
  /** Absent for JSON, whose cells are values rather than text. */
  readonly delimiter?: string;
  readonly headers: readonly string[];
  readonly headerLine: number;
  /** Calls `visitRow` for each non-empty row. Throws a `Halt` if the file is malformed. */
  forEachRow(visitRow: (row: SheetRow) => void): void;
  /**
   * Throws a `Halt` if a column in `propTypes` (by header) has an integer that would be rounded or
   * converted to text.
   */
  assertSafeIntegers?(propTypes: Fields): void;
  /** Returns the file's text with a new first column, `header`, that numbers the rows from 1. */
  toNumberedText(header: string): string;
}

/** The current row. The object is reused for the next row, so do not retain it. */
export interface SheetRow {
  /** Returns `undefined` if the row has no cell at index `column`. */
  getCell(column: number): Json | undefined;
  getLineNumber(): number;
}

/**
 * Creates a function from offset to line number. Total time is linear if the offsets are ascending.
 */
export function createLineCounter(text: string, newline = "\n"): (offset: number) => number {
  let [line, lineStartOffset] = [1, 0];
  return (offset) => {
    if (offset < lineStartOffset) [line, lineStartOffset] = [1, 0];
    for (
      let lineEndOffset = text.indexOf(newline, lineStartOffset);
      lineEndOffset >= 0 && lineEndOffset < offset;
      lineEndOffset = text.indexOf(newline, lineStartOffset)
    ) {
      [line, lineStartOffset] = [line + 1, lineEndOffset + 1];
    }
    return line;
  };
}
