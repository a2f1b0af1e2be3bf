import type { Json, Type } from "../../kernel-sim";
import { isEmptyCell } from "../data/cell/cell-reader";
import type { DataSheet } from "../data/sheet";
import { inferTypeFromText, inferTypeFromValues } from "./guess-type";

/** The contents and inferred type of one column. */
export interface ColumnProfile {
  readonly header: string;
  /** Each row's cell as text; `""` if it is missing. */
  readonly cells: readonly string[];
  /** Excludes empty cells. */
  readonly distinctCells: ReadonlySet<string>;
  readonly type: Type;
}

export function profileColumns(sheet: DataSheet): ColumnProfile[] {
  const columns = sheet.headers.map((): (Json | undefined)[] => []);
  sheet.forEachRow((row) => columns.forEach((column, index) => column.push(row.getCell(index))));
  const isJson = sheet.delimiter === undefined;

  return sheet.headers.map((header, index) => {
    const values = columns[index] ?? [];
    const cells = values.map(toCellText);
    const distinctCells = new Set(cells);
    const isOptional = distinctCells.delete("") || distinctCells.size === 0;
    const nonNullValues = values.filter((value) => value !== undefined && value !== null);
    const nonEmptyCount = cells.filter((cell) => cell !== "").length;
    const type =
      (isJson ? inferTypeFromValues(header, nonNullValues) : undefined) ??
      inferTypeFromText(header, [...distinctCells], nonEmptyCount, isJson);
    return {
      header,
      cells,
      distinctCells,
      type: isOptional ? { ...type, optional: isOptional } : type,
    };
  });
}

function toCellText(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  const text = typeof value === "object" ? JSON.stringify(value) : String(value).trim();
  return isEmptyCell(text) ? "" : text;
}
