import { Halt, type FailureOutcome } from "../problem";

export interface ConformOptions {
  /** Describes the value, at the start of a message: `The input of ship-order`. */
  readonly subject: string;
  readonly outcome: FailureOutcome;
  /** Drop keys that the type does not declare, instead of rejecting them. */
  readonly dropUnknown?: boolean;
  /** Overrides the default `fix`, for a value that the user cannot change. */
  readonly fix?: string;
}

export type PathSegment = string | number;

/**
 * A mismatch between part of a value and its type. It is thrown without a stack trace, and each
 * nesting level prepends its key to `path`.
 */
export class TypeMismatch {
  constructor(
    readonly reason: string,
    readonly fix?: string,
    readonly path: PathSegment[] = [],
  ) {}

  toHalt({ subject, outcome, fix = this.fix }: ConformOptions): Halt {
    const segments = this.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`));
    const field = segments.slice(0, 12).join("").replace(/^\./, "");
    return new Halt(outcome, {
      code: "value-does-not-fit",
      message: `${subject}${field && `: ${field}`} ${this.reason}.`,
      ...(fix && { fix }),
      ...(field && { field }),
    });
  }
}
