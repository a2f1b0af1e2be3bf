import {
  Halt,
  createLimitError,
  type Limits,
  type SourceLocation,
  type Problem,
} from "../../../kernel-sim";
import { MAX_LOGGED_RESULTS } from "./access-log";

/** Thrown to end a run on the JIT just before it could diverge from the interpreter. */
export class InterpreterFallback {
  constructor(
    /** What the Function did, as a verb phrase, such as "uses Reflect". */
    readonly reason: string,
    readonly location: SourceLocation,
    /** The compute time since the Function started or last resumed. */
    readonly elapsedSeconds: number,
  ) {}

  /**
   * Adds the reason for the fallback to a `steps`, `heap` or `time` limit that the JIT might not
   * have reached.
   */
  annotateLimitError(error: unknown, limits: Limits): unknown {
    const [limitProblem] = error instanceof Halt && error.outcome === "limit" ? error.problems : [];
    const limitName = limitProblem?.field;
    if (limitName !== "steps" && limitName !== "heap" && limitName !== "time") return error;
    // The interpreter ran with only the remaining time, so rebuild the message from the full
    // `limits`.
    const { message } = createLimitError(limitName, limits);
    return new Halt("limit", [{ ...limitProblem!, message }, this.#createProblem("was re-run")]);
  }

  createLogOverflowError(): Halt {
    const summary = `made more than ${MAX_LOGGED_RESULTS} reads and writes, too many for the required re-run`;
    return new Halt("limit", this.#createProblem(summary));
  }

  #createProblem(summary: string): Problem {
    return {
      code: "handed-over",
      message: `The Function ${summary} in the interpreter. Reason for the fallback: it ${this.reason}.`,
      fix: "Remove the cause of the fallback, so that the Function stays on the native engine.",
      ...this.location,
    };
  }
}
