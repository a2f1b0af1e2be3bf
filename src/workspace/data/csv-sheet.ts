import Papa from "papaparse";
import { Halt, formatValueForError } from "../../kernel-sim";
import { isNonBlank, detectCsvLayout } from "./csv-layout";
import { createLineCounter, type DataSheet, type SheetRow } from "./sheet";

export function openCsvSheet(
  file: string,
  text: string,
  expectedHeaders: readonly string[],
): DataSheet {
  const layout = detectCsvLayout(text, expectedHeaders);
  const { delimiter, newline, headers } = layout;
  if (headers.length === 0) {
    const fix = "Add a header row with the column names.";
    throw new Halt("invalid", {
      code: "malformed-data",
      message: `${file} is empty.`,
      fix,
      file,
      line: 1,
    });
  }
  const isRepeatedHeader = (cells: readonly string[]): boolean =>
    cells.length > 1 && headers.every((header, index) => header === cells[index]);
  const getLineNumber = createLineCounter(text, newline);

  const forEachRow = (visitRow: (row: SheetRow) => void): void => {
    let cells: string[] = [];
    let [index, startOffset, endOffset] = [-1, 0, 0];
    const row: SheetRow = {
      getCell: (column) => cells[column],
      getLineNumber: () => getLineNumber(startOffset),
    };
    const createMalformedDataError = (message: string, fix: string): Halt =>
      new Halt("invalid", {
        code: "malformed-data",
        message,
        fix,
        file,
        line: row.getLineNumber(),
      });

    const handleRow = ({ data, errors, meta }: Papa.ParseStepResult<string[]>): void => {
      [cells, startOffset, endOffset] = [data, endOffset, meta.cursor];
      if (errors.length > 0) {
        const fix = 'Put quotes around the whole cell, and write "" for a quote inside it.';
        throw createMalformedDataError(
          "A quoted cell in this row does not end with a closing quote.",
          fix,
        );
      }
      if (++index <= layout.rowIndex || !cells.some(isNonBlank)) return;
      const lastCell = cells.at(-1);
      const hasCrlfEnding =
        text.startsWith("\r\n", endOffset - 2) && !text.startsWith('\r"', endOffset - 4);
      if (hasCrlfEnding && lastCell?.endsWith("\r"))
        cells[cells.length - 1] = lastCell.slice(0, -1);
      if (layout.isSpaced) cells = cells.map((cell) => cell.trimStart());
      if (isRepeatedHeader(cells)) return;
      if (cells.length === 1 && headers.length > 2) {
        const message = `This row has 1 cell, ${formatValueForError(cells[0])}, but the header has ${headers.length}.`;
        throw createMalformedDataError(
          message,
          `Remove the row if it is a note; otherwise separate its cells with ${formatValueForError(delimiter)}.`,
        );
      }
      const extraCell =
        cells.length > headers.length && cells.slice(headers.length).find(isNonBlank);
      if (extraCell) {
        const message = `This row has more cells than the header's ${headers.length}. The first extra cell is ${formatValueForError(extraCell)}.`;
        throw createMalformedDataError(
          message,
          `Put quotes around any cell that contains ${formatValueForError(delimiter)}.`,
        );
      }
      visitRow(row);
    };
    Papa.parse<string[]>(text, { delimiter, newline, fastMode: false, step: handleRow });
  };
  const toNumberedText = (header: string): string => {
    const rows: unknown[][] = [[header, ...headers]];
    forEachRow((row) =>
      rows.push([rows.length, ...headers.map((_, column) => row.getCell(column))]),
    );
    return `${Papa.unparse(rows, { delimiter, newline: "\n" })}\n`;
  };
  return { file, delimiter, headers, headerLine: layout.rowIndex + 1, forEachRow, toNumberedText };
}
