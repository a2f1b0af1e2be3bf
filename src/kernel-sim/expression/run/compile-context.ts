import { isStackOverflow } from "../../stack-overflow";
import type { LocalVariable, Term } from "../check/term";
import type { ExpressionValue } from "../context";
import type { ExpressionScope } from "../scope";
import { formatExcerpt, type Span } from "../span";
import { FAMILY_LABELS, type TypeFamily } from "../value-type";
import { describeValue } from "../values";
import { ExpressionError, type Evaluator } from "./evaluation-frame";

/** The compiler interface that the code for each term form uses. */
export interface CompileContext {
  readonly text: string;
  readonly kinds: ExpressionScope["kinds"];
  compileTerm(term: Term): Evaluator;
  /** Compiles a term that is evaluated for each item of a list. */
  compileLoopBody(term: Term, loopVariable: LocalVariable): Evaluator;
  /**
   * If `term` is invariant in the enclosing loop, as `xs.avg()` is in `xs.filter(x, x > xs.avg())`,
   * returns the slots of the outer locals that it uses.
   */
  findInvariantSlots(term: Term): number[] | undefined;
}

/**
 * Creates the error for a `value` that static typing did not rule out: `null`, or any `json` value.
 */
export function createValueTypeError(
  text: string,
  span: Span,
  value: ExpressionValue,
  expectedFamilies: readonly TypeFamily[],
): ExpressionError {
  const excerpt = formatExcerpt(text, span);
  const expectedLabel = expectedFamilies.map((family) => FAMILY_LABELS[family]).join(" or ");
  const message = `${excerpt} is ${describeValue(value)}, but ${expectedLabel} is expected.`;
  return new ExpressionError(
    span,
    message,
    value === null ? `Test it first: ${excerpt} != null.` : undefined,
  );
}

/** Wraps `evaluator` so that it returns a boolean or throws an `ExpressionError`. */
export function toBooleanEvaluator(text: string, term: Term, evaluator: Evaluator): Evaluator {
  if (term.type.type === "boolean" && (term.form === "binary" || term.form === "unary"))
    return evaluator;
  return (frame) => {
    const value = evaluator(frame);
    if (typeof value !== "boolean") throw createValueTypeError(text, term, value, ["boolean"]);
    return value;
  };
}

/**
 * Converts a builtin's `RangeError` to an `ExpressionError` at `span`. Returns other errors
 * unchanged.
 */
export function toExpressionError(error: unknown, span: Span): unknown {
  return error instanceof RangeError && !isStackOverflow(error)
    ? new ExpressionError(span, error.message)
    : error;
}
