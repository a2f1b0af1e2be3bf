import { InvalidArgumentError } from "commander";
import type { PositionSpecifier } from "../host";
import { DEFAULT_LIMITS, parseActTime, suggestName, type Limits } from "../kernel-sim";

export function parseCount(text: string): number {
  const parsedCount = Number(text.replaceAll("_", ""));
  if (text.trim() !== "" && Number.isSafeInteger(parsedCount) && parsedCount >= 0)
    return parsedCount;
  throw new InvalidArgumentError("Expected a non-negative integer.");
}

export function createCountParser(minCount: number, maxCount = 2 ** 30): (text: string) => number {
  return (text) => {
    const parsedCount = parseCount(text);
    if (parsedCount >= minCount && parsedCount <= maxCount) return parsedCount;
    throw new InvalidArgumentError(`Expected an integer from ${minCount} to ${maxCount}.`);
  };
}

export const parsePort = createCountParser(0, 65_535);

/** An id is never all digits, so an all-digit `text` is a position. */
export function parsePositionSpecifier(text: string): PositionSpecifier {
  return /^\d+$/.test(text) ? Number(text) : text;
}

export function parseUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Expected an absolute URL that starts with http:// or https://.");
}

export function createRepeatableParser(
  flag: string,
): (value: string, previousValues?: string[]) => string[] {
  return (value, previousValues = []) => {
    if (!value.includes(",")) return [...previousValues, value];
    const repeatedFlags = value.split(",").map((item) => `${flag} ${item.trim()}`);
    throw new InvalidArgumentError(
      `Repeat the option rather than use a comma: ${repeatedFlags.join(" ")}`,
    );
  };
}

export function addLimit(text: string, previousLimits?: Partial<Limits>): Partial<Limits> {
  const [name, valueText] = parseKeyValue(text, "NAME=N, as in time=30");
  if (!Object.hasOwn(DEFAULT_LIMITS, name))
    throw new InvalidArgumentError(suggestName(name, Object.keys(DEFAULT_LIMITS)));
  const value = Number(valueText.replaceAll("_", ""));
  if (!(value >= 0) || !Number.isFinite(value))
    throw new InvalidArgumentError(`${name} must be a non-negative number.`);
  return { ...previousLimits, [name]: value };
}

export function addBaseUrl(
  text: string,
  previousValues?: Record<string, string>,
): Record<string, string> {
  const [driver, url] = parseKeyValue(text, "DRIVER=URL, as in carrier=http://localhost:8080");
  return { ...previousValues, [driver]: parseUrl(url) };
}

export function parseTime(text: string): string {
  const actTime = parseActTime(text);
  if (actTime === undefined)
    throw new InvalidArgumentError("Expected a datetime such as 2026-07-05T09:30:00Z.");
  return actTime;
}

function parseKeyValue(text: string, expectedFormat: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidArgumentError(`Expected ${expectedFormat}.`);
  return [name, value];
}
