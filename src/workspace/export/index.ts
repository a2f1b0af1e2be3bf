import Papa from "papaparse";
import {
  isList,
  isObject,
  getOwnProperty,
  type Definitions,
  type Json,
  type Kind,
  type ValueType,
  type JsonObject,
  type Type,
} from "../../kernel-sim";
import { fixed } from "../../kernel-sim/expression/helpers";

export { isNumeric } from "../data/cell/conventions";

export interface ExportColumn {
  readonly name: string;
  /** A decimal is formatted to its full scale. */
  readonly type?: Type;
}

/** Formats `value` for a table cell. `null` is empty, and a list or an object is JSON. */
export function formatCellText(value: Json | undefined, type?: Type): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "object") return JSON.stringify(value);
  return typeof value === "number" && type?.type === "decimal"
    ? fixed(value, type.scale)
    : String(value);
}

/** The static type of a query result, used to determine the column types. */
interface QueryTypeInfo {
  readonly type: ValueType;
  readonly kinds: Definitions["kinds"];
}

/** Converts `value` to rows: one per object, or with a single `value` column for non-objects. */
export function toTable(
  value: Json,
  typeInfo?: QueryTypeInfo,
): { columns: ExportColumn[]; rows: readonly JsonObject[] } {
  const items = isList(value) ? value : [value];
  const rows = items.every(isObject) ? items : items.map((item) => ({ value: item }));
  const names = new Set<string>();
  for (const row of rows) for (const name in row) names.add(name);
  return {
    columns: [...names].map((name) => ({ name, type: typeInfo && getColumnType(name, typeInfo) })),
    rows,
  };
}

function getColumnType(name: string, { type, kinds }: QueryTypeInfo): Type | undefined {
  const itemType = type.type === "list" ? type.of : type;
  const kind = itemType.type === "object" ? kinds.get(itemType.kind) : undefined;
  if (kind) return getMemberType(kind, name);
  const cellType = itemType.type === "props" ? itemType.props.get(name) : itemType;
  return cellType?.type === "decimal" || cellType?.type === "ref" ? cellType : undefined;
}

/** The type of the prop or derived prop `name` of `kind`. `id` is a ref to `kind` itself. */
export function getMemberType(kind: Kind, name: string): Type | undefined {
  if (name === "id") return { type: "ref", kind: kind.name };
  return kind.props.get(name) ?? kind.derived.get(name)?.type;
}

/** CSV with a header. Text that a spreadsheet would evaluate as a formula is prefixed with `'`. */
export function toCsv(rows: readonly JsonObject[], columns: readonly ExportColumn[]): string {
  if (columns.length === 0) return "";
  const escapeFormula = (text: string): string =>
    /^(\s*[-=+@＝＋－＠]|[\t\r])/.test(text) ? `'${text}` : text;
  const cells = rows.map((row) =>
    columns.map(({ name, type }) => {
      const value = getOwnProperty(row, name);
      if (type?.type === "json" && typeof value === "string") return JSON.stringify(value);
      return typeof value === "string" ? escapeFormula(value) : formatCellText(value, type);
    }),
  );
  // A spreadsheet may split an unquoted cell at semicolons or tabs.
  const shouldQuote = (cell: string): boolean => /[;\t]/.test(cell);
  return `${Papa.unparse([columns.map(({ name }) => escapeFormula(name)), ...cells], { newline: "\n", quotes: shouldQuote })}\n`;
}

/** A JSON array with one object per line. A decimal is a number formatted to its full scale. */
export function toJsonRows(rows: readonly JsonObject[], columns: readonly ExportColumn[]): string {
  return `[${formatJsonItems(rows, columns)}\n]\n`;
}

/** The comma-separated items of `toJsonRows`, without the brackets. Each starts a new line. */
export function formatJsonItems(
  rows: readonly JsonObject[],
  columns: readonly ExportColumn[],
): string {
  const lines = rows.map((row) => {
    const members = columns.map(({ name, type }) => {
      const value = getOwnProperty(row, name) ?? null;
      const text = typeof value === "number" ? formatCellText(value, type) : JSON.stringify(value);
      return `${JSON.stringify(name)}: ${text}`;
    });
    return `\n  { ${members.join(", ")} }`;
  });
  return lines.join(",");
}
