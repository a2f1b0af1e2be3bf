import type { BinaryOperator, Term, TermByForm } from "../../kernel-sim";
import { createTsExpression, formatOperand, type TsExpression } from "./syntax";
import type { EmitContext } from "./emit-context";

const NEGATED_OPERATORS = new Map<BinaryOperator, BinaryOperator>([
  ["==", "!="],
  ["!=", "=="],
  ["<", ">="],
  ["<=", ">"],
  [">", "<="],
  [">=", "<"],
]);

/** Emits the negation of `term` in its idiomatic form: `a !== b` rather than `!(a === b)`. */
export function emitNegation(context: EmitContext, term: Term): TsExpression {
  if (term.form === "unary") return context.emitRequired(term.operand, "boolean");
  if (term.form === "binary") {
    const operator = isNotEmpty(term) ? "==" : NEGATED_OPERATORS.get(term.operator);
    if (operator) return context.emitTerm({ ...term, operator });
  }
  return createTsExpression(`!${formatOperand(context.emitRequired(term, "boolean"))}`, "!");
}

/** Whether the term is `size(x) > 0`. */
function isNotEmpty({ operator, left, right }: TermByForm<"binary">): boolean {
  const isSize = left.form === "call" && left.builtin.name === "size";
  return isSize && operator === ">" && right.form === "literal" && right.value === 0;
}
