import { MAX_EXACT_UNITS } from "../builtins/numbers";
import { type ArithmeticOperator, type Term, type TermByForm } from "../check/term";
import type { ExpressionValue } from "../context";
import { getTypeFamily, type TypeFamily } from "../value-type";
import {
  areValuesEqual,
  getValueFamily,
  getIdentityKey,
  isValueList,
  isValueMap,
  type ValueList,
} from "../values";
import { toBooleanEvaluator, createValueTypeError, type CompileContext } from "./compile-context";
import {
  tryEvaluate,
  ExpressionError,
  type Evaluator,
  type EvaluationFrame,
} from "./evaluation-frame";

type BinaryTerm = TermByForm<"binary">;

/** A loop-invariant right operand of `in` with at least this many items is converted to a set. */
const MIN_SET_LENGTH = 16;

export function compileBinary(context: CompileContext, term: BinaryTerm): Evaluator {
  const { text } = context;
  const evaluateLeft = context.compileTerm(term.left);
  const evaluateRight = context.compileTerm(term.right);
  switch (term.operator) {
    case "&&":
    case "||":
      return createLogicalEvaluator(
        term.operator === "||",
        toBooleanEvaluator(text, term.left, evaluateLeft),
        toBooleanEvaluator(text, term.right, evaluateRight),
      );
    case "in":
      return createMembershipEvaluator(context, term, evaluateLeft, evaluateRight);
    case "==":
    case "!=":
    case "<":
    case "<=":
    case ">":
    case ">=":
      return createComparisonEvaluator(
        text,
        term,
        normalizeForDecimal(term, term.left, evaluateLeft),
        normalizeForDecimal(term, term.right, evaluateRight),
      );
    default:
      return createArithmeticEvaluator(text, term, term.operator, evaluateLeft, evaluateRight);
  }
}

function createLogicalEvaluator(
  shortCircuitValue: boolean,
  evaluateLeft: Evaluator,
  evaluateRight: Evaluator,
): Evaluator {
  return (frame) => {
    try {
      if (evaluateLeft(frame) === shortCircuitValue) return shortCircuitValue;
    } catch (error) {
      if (
        error instanceof ExpressionError &&
        tryEvaluate(evaluateRight, frame) === shortCircuitValue
      )
        return shortCircuitValue;
      throw error;
    }
    return evaluateRight(frame);
  };
}

/** Rounds a computed number to 15 significant digits if it is compared with a decimal. */
function normalizeForDecimal(
  { left, right }: BinaryTerm,
  operand: Term,
  evaluator: Evaluator,
): Evaluator {
  const otherOperand = operand === left ? right : left;
  if (
    otherOperand.type.type !== "decimal" ||
    operand.type.type !== "number" ||
    operand.form === "literal"
  )
    return evaluator;
  return (frame) => {
    const value = evaluator(frame);
    return typeof value === "number" ? Number(value.toPrecision(15)) : value;
  };
}

function createComparisonEvaluator(
  text: string,
  term: BinaryTerm,
  evaluateLeft: Evaluator,
  evaluateRight: Evaluator,
): Evaluator {
  const { operator } = term;
  if (operator === "==")
    return (frame) => areValuesEqual(evaluateLeft(frame), evaluateRight(frame), frame);
  if (operator === "!=")
    return (frame) => !areValuesEqual(evaluateLeft(frame), evaluateRight(frame), frame);
  const isStrict = operator === "<" || operator === ">";
  const isAscending = operator === "<" || operator === "<=";
  if (term.right.form === "literal" && typeof term.right.value === "number") {
    const constantOperand = term.right.value;
    return (frame) => {
      const leftValue = evaluateLeft(frame);
      if (typeof leftValue !== "number")
        throw createValueTypeError(text, term.left, leftValue, ["number"]);
      return leftValue === constantOperand
        ? !isStrict
        : leftValue < constantOperand === isAscending;
    };
  }
  return (frame) => {
    const leftValue = evaluateLeft(frame);
    const rightValue = evaluateRight(frame);
    if (typeof leftValue === "number" && typeof rightValue === "number") {
      return leftValue === rightValue ? !isStrict : leftValue < rightValue === isAscending;
    }
    if (typeof leftValue !== typeof rightValue || typeof leftValue === "object") {
      throw createOperandError(text, term, leftValue, rightValue, ["number", "string", "boolean"]);
    }
    return leftValue === rightValue ? !isStrict : leftValue < rightValue! === isAscending;
  };
}

function createMembershipEvaluator(
  context: CompileContext,
  term: BinaryTerm,
  evaluateLeft: Evaluator,
  evaluateRight: Evaluator,
): Evaluator {
  const { text } = context;
  const invariantSlots = context.findInvariantSlots(term.right);
  const buildKeySet = (items: ValueList, frame: EvaluationFrame): Set<unknown> => {
    frame.reserveList(items.length * 2);
    return new Set(items.map((element) => getIdentityKey(element, frame)));
  };
  return (frame) => {
    const item = evaluateLeft(frame);
    const collection = evaluateRight(frame);
    if (isValueMap(collection))
      return typeof item !== "object" && Object.hasOwn(collection, String(item));
    if (!isValueList(collection))
      throw createValueTypeError(text, term.right, collection, ["list", "map"]);
    if (invariantSlots && collection.length >= MIN_SET_LENGTH) {
      return frame
        .memoizeValue(term, invariantSlots, () => buildKeySet(collection, frame))
        .has(getIdentityKey(item, frame));
    }
    frame.chargeSteps(collection.length);
    return collection.some((element) => areValuesEqual(item, element, frame));
  };
}

function applyOperator(
  operator: ArithmeticOperator,
  leftValue: number,
  rightValue: number,
): number {
  switch (operator) {
    case "+":
      return leftValue + rightValue;
    case "-":
      return leftValue - rightValue;
    case "*":
      return leftValue * rightValue;
    case "/":
      return leftValue / rightValue;
    case "%":
      return leftValue % rightValue;
  }
}

function createArithmeticEvaluator(
  text: string,
  term: BinaryTerm,
  operator: ArithmeticOperator,
  evaluateLeft: Evaluator,
  evaluateRight: Evaluator,
): Evaluator {
  const { type } = term;
  const maxMagnitude = type.type === "integer" ? Number.MAX_SAFE_INTEGER : Number.MAX_VALUE;
  const scaleFactor = type.type === "decimal" ? 10 ** type.scale : 0;
  return (frame) => {
    const leftValue = evaluateLeft(frame);
    const rightValue = evaluateRight(frame);
    if (typeof leftValue !== "number" || typeof rightValue !== "number") {
      if (operator === "+") return concatenateValues(text, term, leftValue, rightValue, frame);
      throw createOperandError(text, term, leftValue, rightValue, ["number"]);
    }
    const result = applyOperator(operator, leftValue, rightValue);
    if (!(Math.abs(result) <= maxMagnitude)) {
      throw rightValue === 0
        ? new ExpressionError(
            term,
            "Division by zero.",
            "Test the divisor first: d == 0 ? 0 : x / d.",
          )
        : new ExpressionError(
            term,
            `The result is outside the safe ${type.type === "integer" ? "integer" : "number"} range.`,
          );
    }
    // Adding 0 converts -0, which JSON does not preserve, to 0.
    if (scaleFactor === 0 || Math.abs(result * scaleFactor) >= MAX_EXACT_UNITS) return result + 0;
    if (operator !== "%") return Math.round(result * scaleFactor) / scaleFactor + 0;
    return (
      (Math.round(leftValue * scaleFactor) % Math.round(rightValue * scaleFactor)) / scaleFactor + 0
    );
  };
}

function concatenateValues(
  text: string,
  term: BinaryTerm,
  leftValue: ExpressionValue,
  rightValue: ExpressionValue,
  frame: EvaluationFrame,
): ExpressionValue {
  if (typeof leftValue === "string" && typeof rightValue === "string") {
    frame.reserveString(leftValue.length + rightValue.length);
    return leftValue + rightValue;
  }
  if (!isValueList(leftValue) || !isValueList(rightValue))
    throw createOperandError(text, term, leftValue, rightValue, ["number", "string", "list"]);
  frame.reserveList(leftValue.length + rightValue.length);
  return [...leftValue, ...rightValue];
}

/** Reports the left operand if it is not in `acceptedFamilies`, and otherwise the right operand. */
function createOperandError(
  text: string,
  term: BinaryTerm,
  leftValue: ExpressionValue,
  rightValue: ExpressionValue,
  acceptedFamilies: readonly TypeFamily[],
): ExpressionError {
  const family = getValueFamily(leftValue);
  if (acceptedFamilies.includes(family))
    return createValueTypeError(text, term.right, rightValue, [family]);
  const declaredFamily = getTypeFamily(term.left.type);
  return createValueTypeError(
    text,
    term.left,
    leftValue,
    acceptedFamilies.includes(declaredFamily) ? [declaredFamily] : acceptedFamilies,
  );
}
