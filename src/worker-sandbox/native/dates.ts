import { ExecutionGuard } from "./execution-guard";

const DATE_FIELDS = [
  "FullYear",
  "Month",
  "Date",
  "Day",
  "Hours",
  "Minutes",
  "Seconds",
  "Milliseconds",
];

/** Makes `Date` use UTC and the interpreter's string formats throughout this worker. */
export function makeDatesUtc(): void {
  const datePrototype = Date.prototype as unknown as Record<string, unknown>;
  for (const field of DATE_FIELDS) {
    datePrototype[`get${field}`] = datePrototype[`getUTC${field}`];
    if (field !== "Day") datePrototype[`set${field}`] = datePrototype[`setUTC${field}`];
  }
  const formatDate = (date: Date, template: string): string =>
    date.toUTCString().replace(/^(\w+), (\d+) (\w+) (\S+) (\S+) GMT$/, template);
  const methods: ThisType<Date> & object = {
    getTimezoneOffset() {
      return Number.isNaN(this.getTime()) ? NaN : 0;
    },
    toDateString() {
      return formatDate(this, "$1 $3 $2 $4");
    },
    toTimeString() {
      return formatDate(this, "$5 GMT+0000");
    },
    toString() {
      return formatDate(this, "$1 $3 $2 $4 $5 GMT+0000");
    },
  };
  Object.assign(datePrototype, methods);
}

/**
 * Creates a `Date` constructor that uses `getTimeMs` as its clock and `parseDate` as its parser.
 */
export function createDateConstructor(
  getTimeMs: () => number,
  parseDate: (text: string) => number,
): DateConstructor {
  function toTimestamp(args: unknown[]): number {
    const [value] = args;
    if (args.length === 0) return getTimeMs();
    if (args.length > 1) return Date.UTC(...(args as [number, number]));
    if (value instanceof Date) return value.getTime();
    if (Object(value) === value)
      ExecutionGuard.current?.requestFallback("constructed a Date from an object");
    return typeof value === "string" ? parseDate(value) : (value as number);
  }
  const dateConstructor = function (...args: unknown[]): Date | string {
    if (!new.target) return new Date(getTimeMs()).toString();
    return Reflect.construct(Date, [toTimestamp(args)], new.target);
  };
  return Object.defineProperties(dateConstructor, {
    name: { value: "Date" },
    prototype: { value: Date.prototype },
    now: { value: getTimeMs },
    parse: { value: (text: unknown) => parseDate(String(text)) },
    UTC: { value: Date.UTC },
  }) as unknown as DateConstructor;
}
