import { Halt, formatValueForError } from "../../kernel-sim";
import { DATE_ORDERS, DECIMAL_MARKS, isNumeric } from "../data/cell/conventions";
import { isUnambiguousSerialDate, readDatetime, readSerialDate } from "../data/cell/dates";
import { readNumber } from "../data/cell/numbers";
import type { DataSheet } from "../data/sheet";
import { findUnitConflict, MONEY_HEADER_PATTERN } from "./guess-type";
import { hasWord, isCodeHeader, isDateHeader } from "./names";
import type { ColumnProfile } from "./profile";

/** Number of distinct cells sampled per column. */
const SAMPLE_SIZE = 200;

const isNumberText = (text: string): boolean =>
  DECIMAL_MARKS.some((decimalMark) => readNumber(text, decimalMark) !== undefined);
const isDateText = (text: string): boolean =>
  DATE_ORDERS.some((dateOrder) => readDatetime(text, dateOrder) !== undefined);

/** Returns a warning if the inferred type of a column may not be the one that the user expects. */
export function getColumnWarning({
  header,
  type,
  distinctCells,
}: ColumnProfile): string | undefined {
  const cells = [...distinctCells];
  const sampleCells = cells.slice(0, SAMPLE_SIZE);
  if (sampleCells.length === 0 || isCodeHeader(header)) return undefined;
  if (isNumeric(type)) {
    const serialDateCell = sampleCells.every(readSerialDate)
      ? sampleCells.find(isUnambiguousSerialDate)
      : undefined;
    if (serialDateCell && !hasWord(header, MONEY_HEADER_PATTERN))
      return `${header} is imported as a number. If ${serialDateCell} is the spreadsheet date ${readSerialDate(serialDateCell)?.slice(0, 10)}, change its type to date.`;
    if (isDateHeader(header))
      return `${header} is imported as a number, because not all of its cells parse as dates.`;
  }
  if (type.type !== "string" && type.type !== "enum") return undefined;
  for (const [typeDescription, isOfType] of [
    ["a number", isNumberText],
    ["a date", isDateText],
  ] as const) {
    const outlierCell =
      sampleCells.filter(isOfType).length > sampleCells.length / 2 &&
      cells.find((cell) => !isOfType(cell));
    if (outlierCell)
      return `${header} is imported as text, because ${formatValueForError(outlierCell)} is not ${typeDescription}.`;
  }
  const unitConflict =
    sampleCells.every(isNumberText) &&
    findUnitConflict(cells)?.map((cell) => formatValueForError(cell));
  if (!unitConflict && cells.every((cell) => isNumberText(cell) && !/^(0\d|\+)|\d{16}/.test(cell)))
    return `${header} is imported as text, although cells such as ${formatValueForError(sampleCells[0])} parse as numbers.`;
  if (unitConflict)
    return `${header} is imported as text, because ${unitConflict.join(" and ")} have different units.`;
  if (
    sampleCells.every((cell) =>
      isDateText(cell.replace(/(?<=^\d\d?[-/.]\w+[-/.])(?=\d\d\b)/, "20")),
    ) &&
    !sampleCells.some(isDateText)
  )
    return `${header} is imported as text, because ${formatValueForError(sampleCells[0])} has a two-digit year. Save the file with four-digit years.`;
  return undefined;
}

/** Rejects a final totals row, which would become an object and double every sum. */
export function assertNoTotalsRow(file: string, profiles: readonly ColumnProfile[]): void {
  const label = profiles.map(({ cells }) => cells.at(-1)).find(Boolean) ?? "";
  const hasTotalInLastRow = ({ cells, type }: ColumnProfile): boolean =>
    isNumeric(type) &&
    cells.length > 2 &&
    DECIMAL_MARKS.some((decimalMark) => {
      const numbers = cells.map((cell) => readNumber(cell, decimalMark) ?? 0);
      const lastRowValue = numbers.pop() ?? 0;
      return (
        lastRowValue !== 0 &&
        Math.abs(numbers.reduce((sum, addend) => sum + addend) - lastRowValue) < 0.01
      );
    });
  if (!/\b(totals?|sum|summe|gesamt)\b/i.test(label) || !profiles.some(hasTotalInLastRow)) return;
  const message = `The last row of ${file}, ${formatValueForError(label)}, is a totals row, not an object.`;
  throw new Halt("invalid", { code: "malformed-data", message, fix: "Remove that row.", file });
}

/** Props map to columns by header, so headers must be unique. Empty, unnamed columns are exempt. */
export function assertUniqueHeaders(
  { file, headerLine }: DataSheet,
  profiles: readonly ColumnProfile[],
): void {
  const headers = profiles.map(({ header }) => header);
  for (const [index, { header, distinctCells }] of profiles.entries()) {
    const duplicateIndex = headers.findIndex(
      (otherHeader, otherIndex) => otherHeader === header && otherIndex !== index,
    );
    if (duplicateIndex < 0 || (header === "" && distinctCells.size === 0)) continue;
    throw new Halt("invalid", {
      code: "duplicate-column",
      message: `Columns ${index + 1} and ${duplicateIndex + 1} of ${file} both have the header ${formatValueForError(header)}.`,
      fix: "Give each column a unique header.",
      file,
      line: headerLine,
    });
  }
}
