import { closest, distance } from "fastest-levenshtein";

/** A location in the user's files. Lines and columns are 1-based. */
export interface SourceLocation {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
  /** The recipe step, as its path in the file: `steps.2.then.0`. */
  readonly step?: string;
}

/** An expected failure, in the format shared by the editor, the canvas, the CLI and tests. */
export interface Problem extends SourceLocation {
  /** A stable kebab-case identifier, listed in docs/errors.md. */
  readonly code: string;
  readonly message: string;
  /** A suggested remedy. */
  readonly fix?: string;
  /** The invalid input or prop, so that a form can mark it. */
  readonly field?: string;
  /** The invalid stored object, so that its line in the data file can be found. */
  readonly object?: { readonly kind: string; readonly id: string };
  /** The missing capability, so that an editor can offer to add it. */
  readonly capability?: string;
}

export const OUTCOMES = [
  "ok",
  "refused",
  "invalid",
  "failed",
  "conflict",
  "diverged",
  "denied",
  "limit",
  "stopped",
] as const;

export type Outcome = (typeof OUTCOMES)[number];
export type FailureOutcome = Exclude<Outcome, "ok">;

/** Ends the current operation with an outcome other than `ok`. User code cannot catch it. */
export class Halt extends Error {
  readonly outcome: FailureOutcome;
  readonly problems: readonly Problem[];

  constructor(outcome: FailureOutcome, problems: Problem | readonly Problem[]) {
    const problemList = "code" in problems ? [problems] : problems;
    super(problemList[0]?.message);
    this.outcome = outcome;
    this.problems = problemList;
  }

  /** Returns a copy with `location` set on each problem that has no `file` yet. */
  withLocation(location: SourceLocation | undefined): Halt {
    if (location === undefined) return this;
    const { step } = location;
    const addLocation = (problem: Problem): Problem =>
      problem.file === undefined
        ? { ...problem, ...location }
        : { ...(step && { step }), ...problem };
    return new Halt(this.outcome, this.problems.map(addLocation));
  }
}

/** A value or a `Halt` as plain data, for sending between threads or over the network. */
export type Result<T> =
  | { readonly outcome: "ok"; readonly value: T }
  | { readonly outcome: FailureOutcome; readonly errors: readonly Problem[] };

export async function captureResult<T>(task: () => T | Promise<T>): Promise<Result<T>> {
  try {
    return { outcome: "ok", value: await task() };
  } catch (error) {
    if (error instanceof Halt) return { outcome: error.outcome, errors: error.problems };
    throw error;
  }
}

export function unwrapResult<T>(result: Result<T>): T {
  if (result.outcome === "ok") return result.value;
  throw new Halt(result.outcome, result.errors);
}

/**
 * Returns a `fix` for an unknown `name`: the closest of `knownNames` if it is similar, else a list
 * of them.
 */
export function suggestName(name: string, knownNames: Iterable<string>): string {
  const names = [...knownNames];
  if (names.length === 0) return "No names are available.";
  const lowercaseName = name.slice(0, 100).toLowerCase();
  const lowercaseNames = names.map((knownName) => knownName.toLowerCase());
  const closestName = closest(lowercaseName, lowercaseNames);
  if (distance(lowercaseName, closestName) <= Math.max(2, lowercaseName.length / 3)) {
    return `Did you mean ${names[lowercaseNames.indexOf(closestName)]}?`;
  }
  return `Use one of: ${names.slice(0, 12).join(", ")}${names.length > 12 ? ", …" : "."}`;
}
