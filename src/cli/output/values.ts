import { isList, isObject, getOwnProperty, formatValueForError, type Json } from "../../kernel-sim";
import { formatCellText, toTable } from "../../workspace/export";
import { escapeControlCharacters } from "./style";

const MAX_CELL_WIDTH = 40;

/**
 * Formats `value` for display: a string unquoted, a list of objects as a table if it fits
 * `maxWidth`, and anything else as JSON.
 */
export function formatTerminalValue(
  value: Json,
  maxWidth = 100,
  typeInfo?: Parameters<typeof toTable>[1],
): string {
  if (typeof value === "string") return escapeControlCharacters(value);
  if (isList(value) && value.length > 0 && value.every(isObject)) {
    const { columns, rows } = toTable(value, typeInfo);
    const cells = rows.map((row) =>
      columns.map(({ name, type }) => formatCellText(getOwnProperty(row, name), type)),
    );
    const areCellsWithinLimit = cells.every((row) =>
      row.every((cell) => cell.length <= MAX_CELL_WIDTH),
    );
    const table = areCellsWithinLimit
      ? alignColumns([columns.map(({ name }) => name), ...cells])
      : [];
    if (areCellsWithinLimit && table.every((line) => line.length <= maxWidth))
      return table.join("\n");
  }
  const compactJson = formatValueForError(value, maxWidth + 1);
  return escapeControlCharacters(
    compactJson.length <= maxWidth ? compactJson : JSON.stringify(value, null, 2),
  );
}

/** Pads each column to the width of its widest cell, and returns one line per row. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => escapeControlCharacters(cell).replaceAll(/\s/g, " ")),
  );
  const columnWidths: number[] = [];
  for (const row of cells)
    row.forEach(
      (cell, columnIndex) =>
        (columnWidths[columnIndex] = Math.max(columnWidths[columnIndex] ?? 0, cell.length)),
    );
  return cells.map((row) =>
    row
      .map((cell, columnIndex) => cell.padEnd(columnWidths[columnIndex] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
