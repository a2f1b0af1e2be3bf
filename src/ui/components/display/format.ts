import {
  isObject,
  formatValueForError,
  type ActRecord,
  type Call,
  type Json,
  type Type,
} from "../../../kernel-sim";

/** `1 edit`, `1,200 edits`. */
export function pluralize(
  itemCount: number,
  singularForm: string,
  pluralForm = `${singularForm}s`,
): string {
  return `${itemCount.toLocaleString("en")} ${itemCount === 1 ? singularForm : pluralForm}`;
}

/**
 * Formats a prop value for a cell: a string unquoted, a decimal at its full scale, and anything
 * else as JSON.
 */
export function formatValue(value: Json | undefined, type?: Type): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" && type?.type === "decimal") return value.toFixed(type.scale);
  return JSON.stringify(value ?? null);
}

/** Formats `value` on one line, with less punctuation than JSON: `orderId: "1042", count: 2`. */
export function formatValueSummary(value: Json | undefined): string {
  if (!isObject(value) || Object.keys(value).length === 0) return formatValueForError(value, 200);
  const firstEntries = Object.entries(value).slice(0, 12);
  return firstEntries
    .map(([name, propValue]) => `${name}: ${formatValueForError(propValue)}`)
    .join(", ");
}

/** Formats `time` in the user's time zone and locale. */
export function formatTime(time: string | number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/** `3 edits · 1 Call`. */
export function formatEffects({ edits, calls }: ActRecord): string {
  return `${pluralize(edits.length, "edit")} · ${pluralize(calls.length, "Call")}`;
}

/** Formats a Call's output or error on one line. */
export function formatCallResult({ output, error, status }: Call): string {
  if (status === "unknown") return "unknown";
  return error
    ? `${error.status} ${error.message.slice(0, 200)}`
    : formatValueSummary(output ?? null);
}
