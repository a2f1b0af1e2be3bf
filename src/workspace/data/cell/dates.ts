import { isDate, type DataSource } from "../../../kernel-sim";

export type DateOrder = NonNullable<DataSource["dateOrder"]>;

const MONTH_NAMES =
  "january february march april may june july august september october november december".split(
    " ",
  );

/** The format that databases write, which has a fast path. */
const ISO_DATETIME_PATTERN = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?$/;
const WEEKDAY_PATTERN = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const TIME_PATTERN =
  /(?:T|,? +(?:at +)?)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?\s?(?:(?<half>[ap])\.?m\.?)?\s?(?:Z|UTC|GMT)?(?:(?<sign>[+-])(?<zoneHours>\d\d):?(?<zoneMinutes>\d\d)?)?$/i;
const DATE_PATTERNS = [
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<first>\d\d?)([-/]|\. ?)(?<second>\d\d?)\2(?<year>\d{4})$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?<name>[a-z]{3,9})\.?,?[- /]?(?<year>\d{4})$/i,
  /^(?<name>[a-z]{3,9})\.?[- ](?<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?<year>\d{4})$/i,
  /^(?<year>\d{4})[- ](?<name>[a-z]{3,9})[- ](?<day>\d\d?)$/i,
];

/**
 * Parses `text` as a UTC datetime, or returns `undefined`. `dateOrder` applies only to dates like
 * `01/02/2026`. The default zone is UTC and the default time is midnight. Fractions are truncated
 * to milliseconds.
 */
export function readDatetime(text: string, dateOrder: DateOrder): string | undefined {
  if (ISO_DATETIME_PATTERN.test(text)) {
    const date = text.slice(0, 10);
    if (!isDate(date)) return undefined;
    return text.length === 24 && text[10] === "T"
      ? text
      : `${date}T${text.slice(11, 19)}.${text.slice(20, 23) || "000"}Z`;
  }
  if (text.length > 80) return undefined;
  const timeMatch = TIME_PATTERN.exec(text);
  const date = readCalendarDate(
    text.slice(0, timeMatch?.index).replace(WEEKDAY_PATTERN, ""),
    dateOrder,
  );
  if (date === undefined) return undefined;
  if (timeMatch?.groups === undefined) return `${date}T00:00:00.000Z`;

  const {
    minute = "",
    second = "00",
    fraction = "",
    half: meridiem,
    sign,
    zoneHours,
    zoneMinutes,
  } = timeMatch.groups;
  let hour = Number(timeMatch.groups.hour);
  if (hour > (meridiem ? 12 : 23) || minute > "59" || second > "59") return undefined;
  if (meridiem) hour = (hour % 12) + (meridiem.toLowerCase() === "p" ? 12 : 0);
  const localDatetime = `${date}T${padToTwoDigits(hour)}:${minute}:${second}.${fraction.padEnd(3, "0").slice(0, 3)}`;
  if (sign === undefined) return `${localDatetime}Z`;
  const instant = new Date(`${localDatetime}${sign}${zoneHours}:${zoneMinutes ?? "00"}`);
  return Number.isNaN(instant.getTime()) ? undefined : instant.toISOString();
}

/** The serial date epoch of Excel, Google Sheets and LibreOffice. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
/**
 * Serial dates from 1982 to 2099. With the other common epochs, 1960 and 1970, they are future
 * dates.
 */
const UNAMBIGUOUS_SERIAL_RANGE = { from: 30_000, to: 73_051 };

/**
 * Converts a spreadsheet serial date from 1927 on to a datetime, rounded to the second: 45292 is
 * 2024-01-01.
 */
export function readSerialDate(text: string): string | undefined {
  const serialDays = /^[1-7]\d{4}(?:[.,]\d+)?$/.test(text)
    ? Number(text.replace(",", "."))
    : Infinity;
  if (serialDays >= UNAMBIGUOUS_SERIAL_RANGE.to) return undefined;
  return new Date(SERIAL_EPOCH + Math.round(serialDays * 86_400) * 1000).toISOString();
}

/** Whether `text`, if it is a date, must be a spreadsheet serial date and not use another epoch. */
export function isUnambiguousSerialDate(text: string): boolean {
  return (
    readSerialDate(text) !== undefined && Number.parseInt(text) >= UNAMBIGUOUS_SERIAL_RANGE.from
  );
}

/** Returns the date part of `datetime`, or `undefined` if it is not midnight UTC. */
export function toDateIfMidnight(datetime: string): string | undefined {
  return datetime.endsWith("T00:00:00.000Z") ? datetime.slice(0, 10) : undefined;
}

function readCalendarDate(text: string, dateOrder: DateOrder): string | undefined {
  for (const pattern of DATE_PATTERNS) {
    const matchGroups = pattern.exec(text)?.groups;
    if (matchGroups === undefined) continue;
    const { year, name, first, second } = matchGroups;
    const day = matchGroups.day ?? (dateOrder === "dmy" ? first : second);
    const month = name
      ? MONTH_NAMES.findIndex((monthName) => monthName.startsWith(name.toLowerCase())) + 1
      : (matchGroups.month ?? (dateOrder === "dmy" ? second : first));
    const date = `${year}-${padToTwoDigits(month)}-${padToTwoDigits(day)}`;
    return isDate(date) ? date : undefined;
  }
  return undefined;
}

function padToTwoDigits(component: string | number | undefined): string {
  return String(component).padStart(2, "0");
}
