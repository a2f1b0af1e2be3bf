import type { Definitions, Term } from "../../kernel-sim";
import type { FunctionFile } from "./function-file";
import type { NarrowingTracker } from "./narrowing";
import type { TsExpression } from "./syntax";
import type { MutationAnalysis } from "./mutation-analysis";

/** The emitter interface that the rules for each term form use. */
export interface EmitContext {
  readonly file: FunctionFile;
  readonly kinds: Definitions["kinds"];
  readonly mutations: MutationAnalysis;
  readonly narrowing: NarrowingTracker;
  emitTerm(term: Term): TsExpression;
  /**
   * Emits `term` so that it throws, as the expression would, if it is `null` or not of `family`.
   */
  emitRequired(term: Term, family?: "number" | "string" | "boolean" | "list"): TsExpression;
  /**
   * Whether the term's objects are up to date: no step can have changed them since they were read.
   */
  isFresh(term: Term): boolean;
}

/** Thrown when `term` has no TypeScript equivalent. */
export class UnconvertibleError extends Error {
  readonly term: Term;

  constructor(term: Term, cause: string) {
    super(cause);
    this.term = term;
  }
}
