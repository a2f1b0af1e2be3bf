import { canReadAllKinds, type Caller } from "../authority/seam";
import { Halt, type Problem } from "../problem";
import type { Definitions } from "../schema/definitions";

/**
 * Removes hidden values from an `error` that a workspace rule threw. A rule reads every object, and
 * a runtime error may quote the offending value. A `refused` message is kept, as the rule's author
 * chose its content.
 */
export function redactRuleError(
  error: unknown,
  { caller, definitions }: { readonly caller: Caller; readonly definitions: Definitions },
): unknown {
  const canContainValues =
    error instanceof Halt &&
    (error.outcome === "failed" || error.problems[0]?.code === "bad-pattern");
  if (!canContainValues || canReadAllKinds(caller, definitions)) return error;

  const { name } = caller.authority.principal;
  const redactProblem = ({ fix, field: _field, ...problem }: Problem): Problem => ({
    ...problem,
    message: `A workspace rule failed. The cause is redacted, as it may contain values that ${name} may not read.`,
    // An expression's `fix` is built only from its source text.
    fix:
      (problem.code === "expression-failed" && fix) ||
      "To see the cause, run as `owner` with no capability ceiling.",
  });
  return new Halt(error.outcome, error.problems.map(redactProblem));
}
