import { Halt, type Problem } from "../problem";
import type { ExpressionSource } from "../schema/definitions";
import { checkExpression } from "./check/checker";
import { collectTerms, type Term } from "./check/term";
import type { ExpressionContext, ExpressionValue } from "./context";
import { ExpressionCompiler } from "./run/compiler";
import { isStackOverflow } from "../stack-overflow";
import { toBooleanEvaluator } from "./run/compile-context";
import { ExpressionError, EvaluationFrame, type Evaluator } from "./run/evaluation-frame";
import type { ExpressionScope, ValueType } from "./scope";
import { toLocatedProblem } from "./span";
import { getItemType } from "./value-type";

/** A read dependency of an expression: a kind's objects, or one prop, derived prop or link. */
export interface ExpressionRead {
  readonly kind: string;
  readonly member?: string;
  /** Whether the member is read from `self`, rather than from another object of the kind. */
  readonly isOnSelf?: boolean;
}

export interface Expression {
  readonly type: ValueType;
  readonly problems: readonly Problem[];
  readonly reads: readonly ExpressionRead[];
  /**
   * @throws {Halt} `invalid` if there are `problems`; `failed` for an `ExpressionError`. It throws
   * no other error type.
   */
  evaluate(
    bindings: Readonly<Record<string, ExpressionValue>>,
    context: ExpressionContext,
  ): ExpressionValue;
}

export interface CheckedExpression extends Expression {
  readonly text: string;
  readonly term: Term;
}

const MAX_PROBLEMS = 20;

const STACK_OVERFLOW_PROBLEM: Problem = {
  code: "too-deep",
  message: "Derived props and their expressions are nested too deeply.",
  fix: "Shorten the chain of derived props, or store one of them.",
};

/**
 * Type-checks an expression, which is compiled on its first evaluation. Never throws.
 *
 * `expectedType` rejects only types that can never match, so the caller must still validate each
 * value against a declared type. The exception is an expected boolean: evaluation returns a boolean
 * or fails.
 */
export function compileExpression(
  source: ExpressionSource,
  scope: ExpressionScope,
  expectedType?: ValueType,
): CheckedExpression {
  const { term, diagnostics } = checkExpression(source.text, scope, expectedType);
  const problems = diagnostics
    .slice(0, MAX_PROBLEMS)
    .map((diagnostic) => toLocatedProblem(source, diagnostic));
  const buildEvaluator = (): Evaluator => {
    if (problems.length > 0) throw new Halt("invalid", problems);
    const termEvaluator = new ExpressionCompiler(source.text, scope.kinds).compileTerm(term);
    return expectedType?.type === "boolean" && !expectedType.optional
      ? toBooleanEvaluator(source.text, term, termEvaluator)
      : termEvaluator;
  };
  let evaluator: Evaluator | undefined;
  return {
    text: source.text,
    term,
    type: term.type,
    problems,
    reads: collectTerms(term).flatMap(getTermReads),
    evaluate(bindings, context) {
      evaluator ??= buildEvaluator();
      try {
        return evaluator(new EvaluationFrame(bindings, context));
      } catch (error) {
        if (error instanceof Halt) throw error.withLocation(source.location);
        if (isStackOverflow(error))
          throw new Halt("limit", STACK_OVERFLOW_PROBLEM).withLocation(source.location);
        if (!(error instanceof ExpressionError)) throw error;
        const { span, message, fix } = error;
        const diagnostic = { code: "expression-failed", message, ...(fix && { fix }) };
        throw new Halt(
          "failed",
          toLocatedProblem(source, { ...diagnostic, start: span.start, end: span.end }),
        );
      }
    },
  };
}

function getTermReads(term: Term): ExpressionRead[] {
  if (term.form === "kind" || term.form === "lookup" || term.form === "follow") {
    return [{ kind: term.kind }];
  }
  if (term.form !== "member" || term.receiver.type.type !== "object" || term.route === "id")
    return [];
  const isOnSelf = term.receiver.form === "name" && term.receiver.name === "self";
  const memberRead = { kind: term.receiver.type.kind, member: term.name, isOnSelf };
  const targetType = term.type.type === "list" ? getItemType(term.type) : term.type;
  return targetType.type === "object" ? [memberRead, { kind: targetType.kind }] : [memberRead];
}
