import { compileExpression, collectTerms, type ExpressionScope, type Term } from "../../kernel-sim";

/**
 * Renames the role `from` in literals that `principal.role` is compared with or used to look up.
 */
export function renameRoleInExpression(
  text: string,
  scope: ExpressionScope,
  from: string,
  to: string,
): string {
  return collectTerms(compileExpression({ text, location: {} }, scope).term)
    .flatMap(findRoleOperands)
    .filter((term) => term.form === "literal" && term.value === from)
    .sort((a, b) => b.start - a.start)
    .reduce(
      (result, { start, end }) =>
        result.slice(0, start) + result.slice(start, end).replace(from, to) + result.slice(end),
      text,
    );
}

function findRoleOperands(term: Term): readonly Term[] {
  if (term.form === "index" && isPrincipalRole(term.index)) return getCandidateTerms(term.receiver);
  if (term.form !== "binary") return [];
  if (isPrincipalRole(term.left)) return getCandidateTerms(term.right);
  return isPrincipalRole(term.right) ? [term.left] : [];
}

function getCandidateTerms(term: Term): readonly Term[] {
  if (term.form === "map") return term.entries.map(([key]) => key);
  return term.form === "list" ? term.items : [term];
}

function isPrincipalRole(term: Term): boolean {
  if (term.form !== "member" || term.name !== "role") return false;
  return term.receiver.form === "name" && term.receiver.name === "principal";
}
