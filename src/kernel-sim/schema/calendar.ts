const DATE_PATTERN = /^(\d{4})-(\d\d)-(\d\d)$/;
const DATETIME_PATTERN = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)$/;
const MIN_TIME_MS = Date.parse("0000-01-01T00:00:00.000Z");
const MAX_TIME_MS = Date.parse("9999-12-31T23:59:59.999Z");

/** Whether `text` is a valid calendar date such as `2026-07-05`. */
export function isDate(text: string): boolean {
  const match = DATE_PATTERN.exec(text);
  if (match === null) return false;
  const [month, day] = [Number(match[2]), Number(match[3])];
  if (month < 1 || month > 12 || day < 1) return false;
  // `Date.parse` rolls 30 February over into March.
  return day <= 28 || new Date(text).getUTCDate() === day;
}

/**
 * Converts an ISO 8601 time with a zone to UTC with milliseconds. Returns `undefined` for other
 * text.
 */
export function normalizeDatetime(text: string): string | undefined {
  const dateText = DATETIME_PATTERN.exec(text)?.[1];
  const timeMs = dateText !== undefined && isDate(dateText) ? Date.parse(text) : NaN;
  // An offset can move the time outside years 0000 to 9999, where ISO strings sort correctly.
  return timeMs >= MIN_TIME_MS && timeMs <= MAX_TIME_MS
    ? new Date(timeMs).toISOString()
    : undefined;
}

/**
 * Parses a user-supplied Act time. It is UTC unless it has an offset, and a date means midnight.
 */
export function parseActTime(text: string): string | undefined {
  const isoText = isDate(text) ? `${text}T00:00` : text.replace(" ", "T");
  return normalizeDatetime(isoText) ?? normalizeDatetime(`${isoText}Z`);
}
