import { formatValueForError } from "../../json";
import { addDays, daysBetween, getMidnightMs } from "../helpers/dates";
import { INTEGER_TYPE, STRING_TYPE } from "../value-type";
import { NUMBER_PARAM, STRING_PARAM, type Builtin } from "./builtin";

const TIME_PATTERN = /^(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d))?$/;

function parseInstant(text: string): Date {
  getMidnightMs(text);
  const instant = new Date(TIME_PATTERN.test(text.slice(10)) ? text : NaN);
  const year = instant.getUTCFullYear();
  if (year >= 0 && year <= 9999) return instant;
  throw new RangeError(`${formatValueForError(text)} is not a datetime like 2026-07-05T09:30:00Z.`);
}

const createDatePartBuiltin = (
  name: string,
  description: string,
  getPart: (instant: Date) => number,
): Builtin => ({
  name,
  style: "method",
  usage: `date.${name}()`,
  description,
  params: [STRING_PARAM],
  inferType: () => INTEGER_TYPE,
  run: ([text]: [string]) => getPart(parseInstant(text)),
});

export const DATE_BUILTINS: readonly Builtin[] = [
  {
    name: "daysBetween",
    style: "function",
    usage: "daysBetween(from, to)",
    description: "Calendar days: to − from.",
    params: [STRING_PARAM, STRING_PARAM],
    inferType: () => INTEGER_TYPE,
    run: ([startDate, endDate]: [string, string]) => daysBetween(startDate, endDate),
  },
  {
    name: "addDays",
    style: "function",
    usage: "addDays(date, n)",
    description: "The date n days later; earlier if n is negative.",
    params: [STRING_PARAM, NUMBER_PARAM],
    inferType([dateArgument]) {
      const { type } = dateArgument!.type;
      return type === "date" || type === "datetime" ? { type } : STRING_TYPE;
    },
    run: ([date, dayCount]: [string, number]) => addDays(date, dayCount),
  },
  {
    name: "timestamp",
    style: "function",
    usage: "timestamp(text)",
    description: "A date, or a time with its offset, as a datetime in UTC.",
    params: [STRING_PARAM],
    inferType: () => ({ type: "datetime" }),
    run: ([text]: [string]) => parseInstant(text).toISOString(),
  },
  {
    name: "date",
    style: "function",
    usage: "date(datetime)",
    description: "The date of a datetime, in UTC.",
    params: [STRING_PARAM],
    inferType: () => ({ type: "date" }),
    run: ([text]: [string]) => parseInstant(text).toISOString().slice(0, 10),
  },
  createDatePartBuiltin("getFullYear", "The year.", (instant) => instant.getUTCFullYear()),
  createDatePartBuiltin("getMonth", "The month; January is 0.", (instant) => instant.getUTCMonth()),
  createDatePartBuiltin("getDate", "The day of the month, from 1.", (instant) =>
    instant.getUTCDate(),
  ),
  createDatePartBuiltin(
    "getDayOfMonth",
    "The day of the month, from 0.",
    (instant) => instant.getUTCDate() - 1,
  ),
  createDatePartBuiltin("getDayOfWeek", "The day of the week; Sunday is 0.", (instant) =>
    instant.getUTCDay(),
  ),
  createDatePartBuiltin("getHours", "The hour, in UTC.", (instant) => instant.getUTCHours()),
  createDatePartBuiltin("getMinutes", "The minute.", (instant) => instant.getUTCMinutes()),
  createDatePartBuiltin("getSeconds", "The second.", (instant) => instant.getUTCSeconds()),
];
