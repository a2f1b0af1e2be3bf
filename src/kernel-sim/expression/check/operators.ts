import type { ValueType } from "../scope";
import { formatExcerpt, type Span } from "../span";
import {
  ANY_TYPE,
  BOOLEAN_TYPE,
  describeValueType,
  getTypeFamily,
  INTEGER_TYPE,
  getItemType,
  createListType,
  canBeFamily,
  NUMBER_TYPE,
  getScale,
  STRING_TYPE,
  unifyTypes,
} from "../value-type";
import { createTerm, type CheckContext } from "./check-context";
import { suggestConversion, findInvalidEnumLiteral } from "./assignability";
import type { ArithmeticOperator, BinaryOperator, Term } from "./term";

/** A decimal result with a larger scale has type `number`. */
const MAX_SCALE = 15;

export function checkBinary(
  context: CheckContext,
  span: Span,
  operator: BinaryOperator,
  leftTerm: Term,
  rightTerm: Term,
): Term {
  const type = inferResultType(context, operator, leftTerm, rightTerm);
  if (type !== undefined)
    return createTerm(span, type, { form: "binary", operator, left: leftTerm, right: rightTerm });
  const [leftLabel, rightLabel] = [leftTerm, rightTerm].map(
    (term) => `${formatExcerpt(context.text, term)} (${describeValueType(term.type)})`,
  );
  const fix = suggestOperatorFix(operator, leftTerm.type, rightTerm.type);
  const message = `Operator ${operator} cannot be applied to ${leftLabel} and ${rightLabel}.`;
  return context.reportProblem(
    span,
    { code: "type-mismatch", message, ...(fix && { fix }) },
    leftTerm,
    rightTerm,
  );
}

function suggestOperatorFix(
  operator: BinaryOperator,
  leftType: ValueType,
  rightType: ValueType,
): string | undefined {
  if (operator === "in") {
    return canBeFamily(rightType, "string")
      ? "To search a string, use .contains(…)."
      : suggestConversion(leftType, getItemType(rightType));
  }
  if (
    (leftType.type === "date" || leftType.type === "datetime") &&
    (operator === "+" || operator === "-")
  ) {
    return "Use addDays(date, n) or daysBetween(from, to).";
  }
  if (leftType.type === "ref" && canBeFamily(rightType, "number"))
    return "An id is a string: put it in quotes.";
  return canBeFamily(leftType, "string")
    ? suggestConversion(rightType, leftType)
    : suggestConversion(leftType, rightType);
}

function inferResultType(
  context: CheckContext,
  operator: BinaryOperator,
  leftTerm: Term,
  rightTerm: Term,
): ValueType | undefined {
  const checkEnumLiteral = (term: Term, type: ValueType): void => {
    const problem = findInvalidEnumLiteral(term, type);
    if (problem) context.reportProblem(term, problem);
  };
  const [leftType, rightType] = getOperandTypes([leftTerm, rightTerm]) as [ValueType, ValueType];
  switch (operator) {
    case "&&":
    case "||":
      context.expectType(leftTerm, BOOLEAN_TYPE);
      context.expectType(rightTerm, BOOLEAN_TYPE);
      return BOOLEAN_TYPE;
    case "==":
    case "!=":
      checkEnumLiteral(leftTerm, rightType);
      checkEnumLiteral(rightTerm, leftType);
      return canBeEqual(leftType, rightType) ? BOOLEAN_TYPE : undefined;
    case "in":
      if (rightTerm.form === "list")
        for (const item of rightTerm.items) checkEnumLiteral(item, leftType);
      if (rightType.type === "props")
        return canBeFamily(leftType, "string") ? BOOLEAN_TYPE : undefined;
      return canBeFamily(rightType, "list") && canBeEqual(leftType, getItemType(rightType))
        ? BOOLEAN_TYPE
        : undefined;
    case "<":
    case "<=":
    case ">":
    case ">=": {
      const isComparable = (["number", "string", "boolean"] as const).some(
        (family) => canBeFamily(leftType, family) && canBeFamily(rightType, family),
      );
      return isComparable ? BOOLEAN_TYPE : undefined;
    }
    default:
      return inferArithmeticType(operator, leftType, rightType);
  }
}

function canBeEqual(leftType: ValueType, rightType: ValueType): boolean {
  if (canBeFamily(leftType, "null") || canBeFamily(rightType, "null")) return true;
  if (leftType.type === "object" && rightType.type === "object")
    return leftType.kind === rightType.kind;
  return getTypeFamily(leftType) === getTypeFamily(rightType);
}

function inferArithmeticType(
  operator: ArithmeticOperator,
  leftType: ValueType,
  rightType: ValueType,
): ValueType | undefined {
  if (operator === "+") {
    if (leftType.type === "json" && rightType.type === "json") return ANY_TYPE;
    if (canBeFamily(leftType, "string") && canBeFamily(rightType, "string")) return STRING_TYPE;
    if (canBeFamily(leftType, "list") && canBeFamily(rightType, "list"))
      return createListType(unifyTypes(getItemType(leftType), getItemType(rightType)));
  }
  if (!canBeFamily(leftType, "number") || !canBeFamily(rightType, "number")) return undefined;
  if (operator === "/") return NUMBER_TYPE;
  if (leftType.type === "integer" && rightType.type === "integer") return INTEGER_TYPE;
  const [leftScale, rightScale] = [getScale(leftType) ?? NaN, getScale(rightType) ?? NaN];
  const resultScale = operator === "*" ? leftScale + rightScale : Math.max(leftScale, rightScale);
  return resultScale <= MAX_SCALE ? { type: "decimal", scale: resultScale } : NUMBER_TYPE;
}

/**
 * Returns the types of `terms` that are combined. If one is a decimal, a fractional literal such as
 * 0.25 is also typed as a decimal.
 */
export function getOperandTypes(terms: readonly Term[]): ValueType[] {
  const hasDecimal = terms.some((term) => term.type.type === "decimal");
  return terms.map((term) => {
    if (!hasDecimal || term.form !== "literal" || term.type.type !== "number") return term.type;
    const fractionDigits = /^-?\d+\.(\d{1,15})$/.exec(String(term.value))?.[1];
    return fractionDigits === undefined
      ? term.type
      : { type: "decimal", scale: fractionDigits.length };
  });
}
