import type { Builtin } from "../builtins/builtin";
import type { Macro } from "../builtins/macros";
import type { ValueType } from "../scope";
import type { Span } from "../span";

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "in" | "&&" | "||";

/** A variable that the expression itself binds. Its span is that of its declaration. */
export interface LocalVariable extends Span {
  readonly name: string;
  readonly type: ValueType;
  /** Its index among the expression's locals. */
  readonly slot: number;
}

/** How a member is accessed. `key` is a key of a nested object or of a value of unknown type. */
export type MemberRoute = "id" | "prop" | "derived" | "link" | "key";

export type TermForm =
  | { readonly form: "literal"; readonly value: string | number | boolean | null }
  | { readonly form: "name"; readonly name: string }
  | { readonly form: "local"; readonly local: LocalVariable }
  | { readonly form: "kind"; readonly kind: string }
  | {
      readonly form: "lookup";
      readonly kind: string;
      readonly method: "get" | "find";
      readonly id: Term;
    }
  | {
      readonly form: "member";
      readonly receiver: Term;
      readonly name: string;
      readonly route: MemberRoute;
    }
  /** `input.order`: the target object or objects of the ref that `receiver` holds under `key`. */
  | {
      readonly form: "follow";
      readonly receiver: Term;
      readonly name: string;
      readonly key: string;
      readonly kind: string;
    }
  | { readonly form: "has"; readonly member: Term }
  | { readonly form: "index"; readonly receiver: Term; readonly index: Term }
  | { readonly form: "list"; readonly items: readonly Term[] }
  | { readonly form: "map"; readonly entries: readonly (readonly [Term, Term])[] }
  | { readonly form: "unary"; readonly operator: "!" | "-"; readonly operand: Term }
  | {
      readonly form: "binary";
      readonly operator: BinaryOperator;
      readonly left: Term;
      readonly right: Term;
    }
  | {
      readonly form: "choice";
      readonly test: Term;
      readonly consequent: Term;
      readonly alternate: Term;
    }
  /** A method's receiver is its first argument. */
  | { readonly form: "call"; readonly builtin: Builtin; readonly args: readonly Term[] }
  | {
      readonly form: "loop";
      readonly macro: Macro;
      readonly range: Term;
      readonly local: LocalVariable;
      readonly body: Term;
    }
  | {
      readonly form: "bind";
      readonly local: LocalVariable;
      readonly value: Term;
      readonly body: Term;
    }
  /**
   * A term with a problem. `children` is retained so that renaming still finds references in it.
   */
  | { readonly form: "invalid"; readonly children: readonly Term[] };

/** A checked expression: every name is resolved and every subterm has a type. */
export type Term = TermForm & Span & { readonly type: ValueType };
export type TermByForm<Name extends TermForm["form"]> = Extract<Term, { form: Name }>;

export function getChildTerms(term: Term): readonly Term[] {
  switch (term.form) {
    case "literal":
    case "name":
    case "local":
    case "kind":
      return [];
    case "lookup":
      return [term.id];
    case "member":
    case "follow":
      return [term.receiver];
    case "has":
      return [term.member];
    case "index":
      return [term.receiver, term.index];
    case "list":
      return term.items;
    case "map":
      return term.entries.flat();
    case "unary":
      return [term.operand];
    case "binary":
      return [term.left, term.right];
    case "choice":
      return [term.test, term.consequent, term.alternate];
    case "call":
      return term.args;
    case "loop":
      return [term.range, term.body];
    case "bind":
      return [term.value, term.body];
    case "invalid":
      return term.children;
  }
}

/** Returns `term` and all of its descendants, in pre-order. */
export function collectTerms(term: Term, terms: Term[] = []): Term[] {
  terms.push(term);
  for (const child of getChildTerms(term)) collectTerms(child, terms);
  return terms;
}

/** Returns the locals that `term` uses but does not bind. */
export function findFreeLocals(term: Term): Set<LocalVariable> {
  const terms = collectTerms(term);
  const freeLocals = new Set(
    terms.flatMap((subterm) => (subterm.form === "local" ? [subterm.local] : [])),
  );
  for (const subterm of terms)
    if (subterm.form === "loop" || subterm.form === "bind") freeLocals.delete(subterm.local);
  return freeLocals;
}
