import { formatValueForError, type Type } from "../../../kernel-sim";
import { createCellError, type ColumnContext } from "./column-context";
import { toDateIfMidnight, readDatetime, readSerialDate } from "./dates";

/**
 * Parses `text` into the stored form of a date or datetime. Returns `undefined` if it is neither.
 */
export function parseDateCell(
  text: string,
  type: Type["type"],
  column: ColumnContext,
): string | undefined {
  const { dateOrder } = column.declaredConventions;
  let datetime = readDatetime(text, dateOrder ?? "dmy");
  if (dateOrder === undefined && !/^\d{4}/.test(text)) {
    const monthFirstDatetime = readDatetime(text, "mdy");
    if (
      datetime !== undefined &&
      monthFirstDatetime !== undefined &&
      datetime !== monthFirstDatetime
    ) {
      const inferredOrder = column.inferConventions().dateOrder;
      if (inferredOrder === undefined) {
        const [dayFirstDate, monthFirstDate] = [
          datetime.slice(0, 10),
          monthFirstDatetime.slice(0, 10),
        ];
        const cause = `contains ${formatValueForError(text)}, which could be day first or month first`;
        const fix = `Add dateOrder: dmy to the kind for ${dayFirstDate}, or dateOrder: mdy for ${monthFirstDate}.`;
        throw createCellError(column, "ambiguous-date", cause, fix);
      }
      if (inferredOrder === "mdy") datetime = monthFirstDatetime;
    }
    datetime ??= monthFirstDatetime;
  }
  if (datetime === undefined && readSerialDate(text) && column.inferConventions().hasSerials)
    datetime = readSerialDate(text);
  if (datetime === undefined || type === "datetime") return datetime;
  const date = toDateIfMidnight(datetime);
  if (date !== undefined) return date;
  const cause = `must be a date, but ${formatValueForError(text)} is not midnight in UTC`;
  throw createCellError(column, "value-does-not-fit", cause, "Declare it as a datetime.");
}
