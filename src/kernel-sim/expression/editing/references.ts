import { checkExpression } from "../check/checker";
import { collectTerms, type Term } from "../check/term";
import type { ExpressionScope } from "../scope";
import type { Span } from "../span";

/** A symbol that an expression can reference. */
export type ReferenceTarget =
  /** A name in scope, such as one that a recipe step binds. */
  | { readonly name: string }
  /** A key directly below a name in scope: `input.orderId`. */
  | { readonly name: string; readonly member: string }
  | { readonly kind: string }
  /** A prop, a derived prop or a link. */
  | { readonly kind: string; readonly member: string };

/** Returns the spans that reference `target`, in order; none if `text` does not parse. */
export function findReferences(
  text: string,
  scope: ExpressionScope,
  target: ReferenceTarget,
): Span[] {
  const terms = collectTerms(checkExpression(text, scope).term);
  return terms.flatMap((term) => findReferenceSpan(text, term, target) ?? []).sort(compareByStart);
}

/**
 * Returns `text` with `target` renamed to `newName`. `scope` is the scope before the rename. A
 * local that is already called `newName` is also renamed, so that it captures no reference.
 */
export function renameReferences(
  text: string,
  scope: ExpressionScope,
  target: ReferenceTarget,
  newName: string,
): string {
  const changes = findReferences(text, scope, target).map((span) => ({ ...span, name: newName }));
  if (changes.length > 0 && !("member" in target)) {
    let unusedName = `${newName}2`;
    while (text.includes(unusedName)) unusedName += "2";
    for (const term of collectTerms(checkExpression(text, scope).term)) {
      if (!("local" in term) || term.local.name !== newName) continue;
      const { start, end } = term.form === "local" ? term : term.local;
      if (!changes.some((change) => change.start === start))
        changes.push({ start, end, name: unusedName });
    }
  }
  return changes
    .sort(compareByStart)
    .reduceRight(
      (result, { start, end, name }) => result.slice(0, start) + name + result.slice(end),
      text,
    );
}

function compareByStart(a: Span, b: Span): number {
  return a.start - b.start;
}

function findReferenceSpan(text: string, term: Term, target: ReferenceTarget): Span | undefined {
  const createSpan = (name: string, startOffset: number): Span => ({
    start: startOffset,
    end: startOffset + name.length,
  });
  if ("member" in target) {
    if ((term.form !== "member" && term.form !== "follow") || term.name !== target.member) return;
    const { receiver } = term;
    const isOwner =
      "kind" in target
        ? receiver.type.type === "object" && receiver.type.kind === target.kind
        : receiver.form === "name" && receiver.name === target.name;
    return isOwner
      ? createSpan(term.name, text.lastIndexOf(term.name, term.end - term.name.length))
      : undefined;
  }
  if ("kind" in target) {
    const isKindReference =
      (term.form === "kind" || term.form === "lookup") && term.kind === target.kind;
    return isKindReference ? createSpan(target.kind, term.start) : undefined;
  }
  return term.form === "name" && term.name === target.name
    ? createSpan(term.name, term.start)
    : undefined;
}
