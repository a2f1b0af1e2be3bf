import { findFreeLocals, collectTerms, type Term, type TermByForm } from "../check/term";
import type { ExpressionValue } from "../context";
import { isValueList, isValueMap, type ValueList } from "../values";
import {
  toBooleanEvaluator,
  toExpressionError,
  createValueTypeError,
  type CompileContext,
} from "./compile-context";
import { tryEvaluate, type Evaluator, type EvaluationFrame } from "./evaluation-frame";

type LoopTerm = TermByForm<"loop">;

export function compileLoop(context: CompileContext, term: LoopTerm): Evaluator {
  const evaluateColumn = compileColumn(term);
  if (evaluateColumn !== undefined) return evaluateColumn;
  const evaluateRange = compileRange(context, term);
  const evaluateIteration = compileIteration(context, term);
  return (frame) => {
    try {
      return term.macro.run(evaluateRange(frame), (item) => evaluateIteration(item, frame), frame);
    } catch (error) {
      throw toExpressionError(error, term);
    }
  };
}

/** Compiles `xs.filter(…).map(…)` for `sum` or `avg` as one pass, with no intermediate list. */
export function compileNumbers(
  context: CompileContext,
  term: Term,
  rejectItem: (item: ExpressionValue) => never,
): ((frame: EvaluationFrame) => Float64Array) | undefined {
  if (!isLoop(term, "map") || compileColumn(term) !== undefined) return undefined;
  const { range: source } = term;
  // Do not fuse a filter that is invariant in an outer loop: memoizing it is faster.
  const filterTerm = isLoop(source, "filter") && !context.findInvariantSlots(source) && source;
  const evaluateRange = compileRange(context, filterTerm || term);
  const evaluateFilter = filterTerm && compileIteration(context, filterTerm);
  const evaluateItem = compileIteration(context, term);
  return (frame) => {
    const items = evaluateRange(frame);
    frame.reserveBytes(items.length * Float64Array.BYTES_PER_ELEMENT);
    const numbers = new Float64Array(items.length);
    let numberCount = 0;
    for (let index = 0; index < items.length; index++) {
      const item = items[index]!;
      if (evaluateFilter && evaluateFilter(item, frame) !== true) continue;
      const value = evaluateItem(item, frame);
      numbers[numberCount++] = typeof value === "number" ? value : rejectItem(value);
    }
    return numbers.subarray(0, numberCount);
  };
}

function isLoop(term: Term, macroName: string): term is LoopTerm {
  return term.form === "loop" && term.macro.name === macroName;
}

function compileIteration(
  context: CompileContext,
  term: LoopTerm,
): (item: ExpressionValue, frame: EvaluationFrame) => ExpressionValue {
  const { slot } = term.local;
  const evaluator = context.compileLoopBody(term.body, term.local);
  const evaluateBody =
    term.macro.bodyRole === "test"
      ? toBooleanEvaluator(context.text, term.body, evaluator)
      : evaluator;
  return (item, frame) => {
    frame.chargeSteps(1);
    frame.locals[slot] = item;
    const { heapBytes: previousHeapBytes } = frame;
    const result = evaluateBody(frame);
    // A scalar result retains nothing else that the iteration allocated.
    if (frame.heapBytes !== previousHeapBytes && typeof result !== "object") {
      frame.heapBytes = previousHeapBytes + (typeof result === "string" ? result.length : 0);
    }
    return result;
  };
}

/** Fast path for `Order.map(o, o.total)` over a derived prop, as the store caches that column. */
function compileColumn({ macro, range, body, local }: LoopTerm): Evaluator | undefined {
  if (macro.name !== "map" || range.form !== "kind" || body.form !== "member") return undefined;
  const { receiver, route, name } = body;
  if (route !== "derived" || receiver.form !== "local" || receiver.local !== local)
    return undefined;
  return (frame) => {
    const values = frame.objects.getDerivedColumn(range.kind, name);
    frame.reserveList(values.length);
    frame.chargeSteps(values.length);
    return values;
  };
}

function compileRange(
  context: CompileContext,
  term: LoopTerm,
): (frame: EvaluationFrame) => ValueList {
  const evaluateRange = context.compileTerm(term.range);
  const scanRange = (frame: EvaluationFrame): ValueList => {
    const items = evaluateRange(frame);
    if (isValueList(items)) return items;
    if (isValueMap(items)) return Object.keys(items);
    throw createValueTypeError(context.text, term.range, items, ["list"]);
  };
  const equality = findIndexedEquality(term);
  if (equality === undefined || term.range.form !== "kind") return scanRange;
  const { kind } = term.range;
  const { member } = equality;
  const evaluateKey = context.compileTerm(equality.value);
  return (frame) => {
    const value = tryEvaluate(evaluateKey, frame);
    if (typeof value === "object" && value !== null) return scanRange(frame);
    if (member.route === "prop") return frame.objects.listByProp(kind, member.name, value);
    const matchingObject = typeof value === "string" ? frame.objects.find(kind, value) : null;
    return matchingObject === null ? [] : [matchingObject];
  };
}

interface IndexedEquality {
  readonly member: TermByForm<"member">;
  readonly value: Term;
}

/**
 * Finds a conjunct `x.prop == value` of the loop's test for which an index can replace the scan.
 */
function findIndexedEquality({ macro, range, local, body }: LoopTerm): IndexedEquality | undefined {
  if (!macro.canUseIndex || range.form !== "kind") return undefined;
  const equalities = getConjuncts(body).flatMap((conjunct, index) => {
    if (conjunct.form !== "binary" || conjunct.operator !== "==") return [];
    const operandPairs = [
      [conjunct.left, conjunct.right],
      [conjunct.right, conjunct.left],
    ] as const;
    return operandPairs.flatMap(([member, value]) => {
      if (member.form !== "member" || (member.route !== "prop" && member.route !== "id")) return [];
      const isIndexable =
        member.receiver.form === "local" &&
        member.receiver.local === local &&
        !findFreeLocals(value).has(local) &&
        ![member, value].some((operand) => operand.type.type === "decimal") &&
        // An earlier conjunct may guard this one against a read that would be denied.
        (index === 0 || isFreeOfReads(value));
      return isIndexable ? [{ member, value }] : [];
    });
  });
  // Prefer a computed value (usually an id) to a literal (usually a status), as it is more
  // selective.
  return equalities.find(({ value }) => value.form !== "literal") ?? equalities[0];
}

function getConjuncts(condition: Term): Term[] {
  if (condition.form !== "binary" || condition.operator !== "&&") return [condition];
  return [...getConjuncts(condition.left), ...getConjuncts(condition.right)];
}

function isFreeOfReads(term: Term): boolean {
  return collectTerms(term).every((subterm) =>
    subterm.form === "member"
      ? subterm.route === "id" || subterm.route === "key"
      : ["literal", "name", "local"].includes(subterm.form),
  );
}
