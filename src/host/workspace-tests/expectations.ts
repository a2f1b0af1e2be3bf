import {
  isList,
  isObject,
  getOwnProperty,
  formatValueForError,
  isJsonEqual,
  type ActRecord,
  type Json,
} from "../../kernel-sim";
import type { WorkspaceTest } from "../../workspace";

export type ExpectationPath = readonly (string | number)[];

/** An unmet expectation, with its `path` in the test file. */
export interface ExpectationFailure {
  readonly path: ExpectationPath;
  readonly message: string;
  readonly fix?: string;
}

const MISSING_OBJECT_FIX =
  "A test starts from the data files, not the journal. Add the object under `objects`.";

export function findExpectationFailures(
  { expect, calls = [], file }: WorkspaceTest,
  record: ActRecord,
): ExpectationFailure[] {
  const { outcome, errors = [] } = record;
  // Invalid `objects` fail the test, even if it expects the outcome `invalid`.
  const objectErrors = errors.filter((error) => error.file === file);
  if (objectErrors.length > 0)
    return objectErrors.map(({ message }) => ({ path: ["objects"], message }));
  // `invalid` and `diverged` mean that the test did not run as written, so they fail unless
  // expected explicitly.
  const expectedOutcome =
    expect.outcome ?? (outcome === "invalid" || outcome === "diverged" ? "ok" : outcome);
  if (expectedOutcome !== outcome) {
    const cause = errors.map(({ message }) => ` ${message}`).join("");
    return [
      {
        path: ["expect", "outcome"],
        message: `outcome should be ${expectedOutcome}, but is ${outcome}.${cause}`,
        ...(/does not exist/.test(cause) && { fix: MISSING_OBJECT_FIX }),
      },
    ];
  }
  const callFailures = calls.slice(0, record.calls.length).flatMap(({ op, input }, callIndex) => {
    const actualCall = record.calls[callIndex];
    const isMatch =
      actualCall?.op === op && (input === undefined || isJsonEqual(input, actualCall.input));
    return isMatch
      ? []
      : [
          createMismatch(
            ["calls", callIndex],
            { op, ...(input && { input }) },
            { op: actualCall?.op ?? null, input: actualCall?.input ?? null },
          ),
        ];
  });
  const valueFailures =
    expect.value === undefined || isJsonEqual(expect.value, record.value)
      ? []
      : [createMismatch(["expect", "value"], expect.value, record.value)];
  const listFailures = (["edits", "calls", "errors"] as const).flatMap((key) => {
    const expected = expect[key];
    return expected
      ? findMismatches(["expect", key], expected, (record[key] ?? []) as unknown as Json)
      : [];
  });
  return [...callFailures, ...valueFailures, ...listFailures];
}

/** Lists must match in length and order. Objects are compared only on the keys of `expected`. */
function findMismatches(
  path: ExpectationPath,
  expected: Json,
  actual: Json | undefined,
): ExpectationFailure[] {
  if (isList(expected) && isList(actual)) {
    if (expected.length === actual.length)
      return expected.flatMap((item, itemIndex) =>
        findMismatches([...path, itemIndex], item, actual[itemIndex]),
      );
    const message = `${formatPath(path)} should have length ${expected.length}, but has length ${actual.length}: ${formatValueForError(actual.map(summarizeItem), 300)}.`;
    return [{ path, message }];
  }
  if (isObject(expected) && isObject(actual)) {
    return Object.entries(expected).flatMap(([key, value]) =>
      findMismatches([...path, key], value, getOwnProperty(actual, key)),
    );
  }
  return isJsonEqual(expected, actual ?? null) ? [] : [createMismatch(path, expected, actual)];
}

/** Returns a short description of an edit, a Call or an error. */
function summarizeItem(item: Json): Json {
  if (!isObject(item)) return item;
  const { kind, id, op, message } = item;
  return typeof kind === "string" && typeof id === "string"
    ? `${kind} ${id}`
    : (op ?? message ?? item);
}

function createMismatch(
  path: ExpectationPath,
  expected: Json,
  actual: Json | undefined,
): ExpectationFailure {
  return {
    path,
    message: `${formatPath(path)} should be ${formatValueForError(expected, 200)}, but is ${formatValueForError(actual, 200)}.`,
  };
}

function formatPath(path: ExpectationPath): string {
  const keys = path[0] === "expect" ? path.slice(1) : path;
  return keys
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
    .join("")
    .slice(1);
}
