import { getOwnProperty, isJsonEqual, type Row } from "../kernel-sim";
import { indexById } from "./dataset";

/** Whether `rows` differ from `nearRows` in fewer cells and rows than from `farRows`. */
export function isCloserTo(
  rows: readonly Row[],
  nearRows: readonly Row[],
  farRows: readonly Row[],
): boolean {
  return countDifferences(rows, nearRows) < countDifferences(rows, farRows);
}

/** A row that only one side has counts as one difference. */
function countDifferences(rows: readonly Row[], otherRows: readonly Row[]): number {
  const unmatchedRows = indexById(otherRows);
  let differenceCount = 0;
  for (const row of rows) {
    const otherRow = unmatchedRows.get(row.id);
    if (unmatchedRows.delete(row.id)) {
      for (const prop in row)
        if (!isJsonEqual(row[prop], getOwnProperty(otherRow as Row, prop) ?? null))
          differenceCount++;
    } else differenceCount++;
  }
  return differenceCount + unmatchedRows.size;
}
