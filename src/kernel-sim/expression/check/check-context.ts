import type { ASTNode } from "@marcbachmann/cel-js";
import type { ExpressionScope, ValueType } from "../scope";
import type { Span } from "../span";
import type { UnlocatedDiagnostic } from "./assignability";
import type { TermForm, LocalVariable, Term } from "./term";

/** The checker interface that the rules for each term form use. */
export interface CheckContext {
  readonly scope: ExpressionScope;
  readonly text: string;
  checkNode(node: ASTNode): Term;
  /** Calls `checkBody` with a new local, declared by the identifier `name`, in scope. */
  withLocal<T>(
    name: ASTNode & { op: "id" },
    type: ValueType,
    checkBody: (localVariable: LocalVariable) => T,
  ): T;
  /**
   * Reports `problem` and returns an `invalid` term of type `ANY`, which prevents follow-on errors.
   */
  reportProblem(span: Span, problem: UnlocatedDiagnostic, ...subterms: Term[]): Term;
  /** Reports a problem unless `term` is assignable to `type`. Returns `term`. */
  expectType(term: Term, type: ValueType): Term;
}

export function createTerm({ start, end }: Span, type: ValueType, form: TermForm): Term {
  return { ...form, type, start, end };
}
