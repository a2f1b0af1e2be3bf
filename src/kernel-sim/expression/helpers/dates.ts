const DAY_MS = 86_400_000;
const DATE_PATTERN = /^\d{4}-\d\d-\d\d(?:$|T)/;

/** Returns `to` − `from` in calendar days. The time of a datetime is ignored. */
export function daysBetween(from: string, to: string): number {
  return (getMidnightMs(to) - getMidnightMs(from)) / DAY_MS;
}

/** The date `dayCount` later, or earlier if negative. A datetime keeps its time of day. */
export function addDays(date: string, dayCount: number): string {
  if (!Number.isInteger(dayCount))
    throw new RangeError(`${dayCount} is not a whole number of days.`);
  const shiftedDate = new Date(getMidnightMs(date) + dayCount * DAY_MS);
  const year = shiftedDate.getUTCFullYear();
  if (!(year >= 0 && year <= 9999)) {
    throw new RangeError(`${dayCount} days from ${date} is outside the years 0 to 9999.`);
  }
  return shiftedDate.toISOString().slice(0, 10) + date.slice(10);
}

export function getMidnightMs(date: string): number {
  const timeMs = DATE_PATTERN.test(date) ? Date.parse(date.slice(0, 10)) : NaN;
  // `Date.parse` rolls 30 February over into March, so verify the day of the month.
  if (new Date(timeMs).getUTCDate() !== Number(date.slice(8, 10))) {
    throw new RangeError(`${JSON.stringify(date.slice(0, 40))} is not a date like 2026-07-05.`);
  }
  return timeMs;
}
