import { getTypeFamily, type Term } from "../../kernel-sim";
import type { TsExpression } from "./syntax";

/**
 * Tracks where `===` is safe to emit. TypeScript narrows a value at each `===`, unlike the recipe
 * checker. It then rejects a second test that cannot be true, and any member of a value narrowed to
 * `null`. It also rejects a comparison of two different literals.
 */
export class NarrowingTracker {
  /** The names whose types come from a declaration, not from a literal. */
  readonly #declaredNames = new Set(["input", "principal", "now", "today"]);
  readonly #narrowedReferences = new Set<string>();

  /** `value` is the initializer of a `let`, or `"declared"` for a step's result. */
  bindName(name: string, value: readonly [Term, TsExpression] | "declared" | undefined): void {
    if (value === "declared" || (value && this.#isUnnarrowed(...value)))
      this.#declaredNames.add(name);
    else this.#declaredNames.delete(name);
  }

  /** Whether `left` and `right` can be compared with `===`. If so, records them as narrowed. */
  tryStrictEquality(
    left: readonly [Term, TsExpression],
    right: readonly [Term, TsExpression],
  ): boolean {
    const [[leftTerm], [rightTerm]] = [left, right];
    if (isLiteralNull(rightTerm)) return isScalar(leftTerm) || !isReference(left[1]);
    if (isLiteralNull(leftTerm)) return this.tryStrictEquality(right, left);
    const family = getTypeFamily(leftTerm.type);
    if (family !== getTypeFamily(rightTerm.type) || (family !== "number" && family !== "string"))
      return false;
    const canCompare = (
      [term, expression]: readonly [Term, TsExpression],
      otherTerm: Term,
    ): boolean =>
      this.#isUnnarrowed(term, expression) &&
      (term.type.type !== "enum" || isMember(otherTerm, term.type.values));
    if (!canCompare(left, rightTerm) && !canCompare(right, leftTerm)) return false;
    for (const [, operand] of [left, right])
      if (isReference(operand)) this.#narrowedReferences.add(operand.text);
    return true;
  }

  #isUnnarrowed(term: Term, { text }: TsExpression): boolean {
    return !this.#narrowedReferences.has(text) && this.#isDeclared(term);
  }

  #isDeclared(term: Term): boolean {
    if (term.form === "name") return this.#declaredNames.has(term.name);
    if (term.form === "member")
      return term.receiver.type.type === "object" || this.#isDeclared(term.receiver);
    if (term.form === "call") return term.builtin.name === "size";
    return term.form === "binary" && getTypeFamily(term.type) === "number";
  }
}

export function isScalar({ type }: Pick<Term, "type">): boolean {
  return ["null", "number", "string", "boolean"].includes(getTypeFamily(type));
}

function isLiteralNull(term: Term): boolean {
  return term.form === "literal" && term.value === null;
}

/** TypeScript narrows references, but not the results of calls. */
function isReference({ text }: TsExpression): boolean {
  return !text.includes("(");
}

/** Requires at least two `values`: excluding an enum's only value narrows it to `never`. */
function isMember(term: Term, values: readonly string[]): boolean {
  return term.form === "literal" && values.length > 1 && values.includes(term.value as string);
}
