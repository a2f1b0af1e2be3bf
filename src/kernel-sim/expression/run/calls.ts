import { ANY_PARAM, NUMBER_PARAM } from "../builtins/builtin";
import type { TermByForm } from "../check/term";
import type { ExpressionValue } from "../context";
import { formatExcerpt } from "../span";
import { FAMILY_LABELS } from "../value-type";
import { describeValue, getValueFamily, type ValueList } from "../values";
import { toExpressionError, createValueTypeError, type CompileContext } from "./compile-context";
import { ExpressionError, type Evaluator, type EvaluationFrame } from "./evaluation-frame";
import { compileNumbers } from "./loops";

type CallTerm = TermByForm<"call">;

export function compileCall(context: CompileContext, term: CallTerm): Evaluator {
  const { builtin, type } = term;
  const args = term.args.map(
    (_, index) =>
      (index === 0 && compileItems(context, term)) || compileArgument(context, term, index),
  );
  return (frame) => {
    const values = args.map((evaluateArg) => evaluateArg(frame));
    frame.chargeSteps(1);
    let result: ExpressionValue;
    try {
      result = builtin.run(values as never, frame, type);
    } catch (error) {
      throw toExpressionError(error, term);
    }
    if (typeof result !== "number" || Number.isFinite(result)) return result;
    throw new ExpressionError(term, "The result is not a finite number.");
  };
}

function compileArgument(
  context: CompileContext,
  { builtin, args }: CallTerm,
  index: number,
): Evaluator {
  const argumentTerm = args[index]!;
  const evaluator = context.compileTerm(argumentTerm);
  const expectedFamilies = builtin.params[index]!;
  if (expectedFamilies === ANY_PARAM) return evaluator;
  return (frame) => {
    const value = evaluator(frame);
    if (!expectedFamilies.includes(getValueFamily(value)))
      throw createValueTypeError(context.text, argumentTerm, value, expectedFamilies);
    if (typeof value === "string") frame.chargeScan(value.length);
    return value;
  };
}

/** Compiles the first argument of a builtin that declares `itemFamilies`, checking each item. */
function compileItems(
  context: CompileContext,
  term: CallTerm,
): ((frame: EvaluationFrame) => ValueList | Float64Array) | undefined {
  const { name, itemFamilies } = term.builtin;
  if (itemFamilies === undefined) return undefined;
  const listTerm = term.args[0]!;
  const rejectItem = (item: ExpressionValue): never => {
    const expectedLabel = itemFamilies.map((family) => FAMILY_LABELS[family]).join(" or ");
    throw new ExpressionError(
      listTerm,
      `${formatExcerpt(context.text, listTerm)} contains ${describeValue(item)}, but ${name} expects ${expectedLabel}.`,
      item === null ? "Filter out nulls first: .filter(x, x != null)." : undefined,
    );
  };
  const evaluateNumbers =
    itemFamilies === NUMBER_PARAM ? compileNumbers(context, listTerm, rejectItem) : undefined;
  if (evaluateNumbers !== undefined) return evaluateNumbers;

  const evaluator = compileArgument(context, term, 0);
  const acceptsNumbers = itemFamilies.includes("number");
  return (frame) => {
    const items = evaluator(frame) as ValueList;
    frame.chargeSteps(items.length);
    for (const item of items) {
      const isAccepted =
        typeof item === "number" ? acceptsNumbers : itemFamilies.includes(getValueFamily(item));
      if (!isAccepted) rejectItem(item);
    }
    return items;
  };
}
