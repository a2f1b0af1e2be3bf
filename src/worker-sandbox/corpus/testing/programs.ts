import { readFileSync } from "node:fs";
import type { ActRecord } from "../../../kernel-sim";

const readFixture = (name: string) =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

/**
 * The bodies of the golden programs. A name ends in `*` if the program may fall back to the
 * interpreter.
 */
export const CORPUS_PROGRAMS = readFixture("programs.txt")
  .split(/^\/\/\/\/ /m)
  .slice(1)
  .map((text) => ({
    name: text.slice(0, text.indexOf("\n")),
    body: text.slice(text.indexOf("\n")),
  }));

/** Returns each program's expected record by name, in the format of `serializeForComparison`. */
export const readGoldenRecords = (): Record<string, string> =>
  Object.fromEntries(
    readFixture("records.txt")
      .trim()
      .split("\n")
      .map((line) => line.split("\t")),
  );

/**
 * Serializes the record fields that the Function determines. Text is compared so that key order
 * matters.
 */
export function serializeForComparison({
  outcome,
  value,
  calls,
  edits,
  logs,
  errors,
  warnings,
}: ActRecord): string {
  const callsWithoutTiming = calls.map(
    ({ started: _started, duration: _duration, ...call }) => call,
  );
  const fieldEntries = Object.entries({
    outcome,
    value,
    calls: callsWithoutTiming,
    edits,
    logs,
    errors,
    warnings,
  });
  return JSON.stringify(
    Object.fromEntries(
      fieldEntries.filter(
        ([key, fieldValue]) => key === "value" || JSON.stringify(fieldValue) !== "[]",
      ),
    ),
  );
}
