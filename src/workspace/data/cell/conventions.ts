import type { DataSource, Type, ValueType } from "../../../kernel-sim";
import { isUnambiguousSerialDate, readDatetime, type DateOrder } from "./dates";
import { readNumber, type DecimalMark } from "./numbers";
import type { DataSheet } from "../sheet";

/** How a file writes ambiguous dates and numbers. An absent field is unknown. */
export type FormatConventions = Pick<DataSource, "dateOrder" | "decimalMark">;

export interface InferredConventions extends FormatConventions {
  /** Whether the column's numbers are spreadsheet serial dates. */
  readonly hasSerials: boolean;
}

export const DECIMAL_MARKS: readonly DecimalMark[] = [".", ","];
export const DATE_ORDERS: readonly DateOrder[] = ["dmy", "mdy"];

export const isNumeric = (type: Pick<ValueType, "type"> | undefined): boolean =>
  type?.type === "number" || type?.type === "integer" || type?.type === "decimal";
export const isTemporal = ({ type }: Pick<Type, "type">): boolean =>
  type === "date" || type === "datetime";

/**
 * Infers a file's conventions from its unambiguous cells: `3,50` matches only one decimal mark, and
 * `31/01/2026` only one date order. A column's own cells take precedence over the rest of the file.
 * If cells conflict, the convention is `undefined`.
 */
export function inferFormatConventions(
  sheet: DataSheet,
  typesByColumn: ReadonlyMap<number, Pick<Type, "type">>,
): (column: number) => InferredConventions {
  const columns = [...typesByColumn].map(([index, type]) => ({
    index,
    type,
    marks: new Set<DecimalMark>(),
    orders: new Set<DateOrder>(),
  }));
  const serialColumns = new Set<number>();
  const scannedColumns = columns.filter(({ type }) => isNumeric(type) || isTemporal(type));
  sheet.forEachRow((row) => {
    for (const { index, type, marks, orders } of scannedColumns) {
      const cell = row.getCell(index);
      if (typeof cell === "number" && isUnambiguousSerialDate(String(cell)))
        serialColumns.add(index);
      if (typeof cell !== "string") continue;
      const text = cell.trim();
      if (isUnambiguousSerialDate(text)) serialColumns.add(index);
      if (isNumeric(type) && /[.,]/.test(text)) {
        addUniqueMatch(marks, DECIMAL_MARKS, (decimalMark) => readNumber(text, decimalMark));
      } else if (isTemporal(type) && !/^\d{4}/.test(text)) {
        addUniqueMatch(orders, DATE_ORDERS, (dateOrder) => readDatetime(text, dateOrder));
      }
    }
  });

  const allMarks = new Set(columns.flatMap(({ marks }) => [...marks]));
  const allOrders = new Set(columns.flatMap(({ orders }) => [...orders]));
  return (column) => {
    const { marks, orders } = columns.find(({ index }) => index === column) ?? {};
    return {
      decimalMark: getSingleElement(marks?.size ? marks : allMarks),
      dateOrder: getSingleElement(orders?.size ? orders : allOrders),
      hasSerials: serialColumns.has(column),
    };
  };
}

function addUniqueMatch<T>(
  detectedChoices: Set<T>,
  choices: readonly T[],
  parseCell: (choice: T) => unknown,
): void {
  const matchingChoices = choices.filter((choice) => parseCell(choice) !== undefined);
  if (matchingChoices.length === 1) detectedChoices.add(matchingChoices[0] as T);
}

function getSingleElement<T>(choices: ReadonlySet<T>): T | undefined {
  return choices.size === 1 ? [...choices][0] : undefined;
}
