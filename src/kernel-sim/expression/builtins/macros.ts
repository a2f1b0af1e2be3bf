import type { ExpressionValue } from "../context";
import { ExpressionError, type EvaluationFrame } from "../run/evaluation-frame";
import type { ValueType } from "../scope";
import { BOOLEAN_TYPE, createListType } from "../value-type";
import { getIdentityKey, sortByKeys, type ValueList } from "../values";

/** A method whose expression is evaluated for each item: `list.filter(x, x > 1)`. */
export interface Macro {
  readonly name: string;
  readonly usage: string;
  readonly description: string;
  /** The required result of the body: a boolean (`test`), a sort key (`order`) or any `value`. */
  readonly bodyRole: "test" | "order" | "value";
  /** Whether items that fail the test do not affect the result, so an index may skip them. */
  readonly canUseIndex?: boolean;
  inferType(item: ValueType, bodyType: ValueType): ValueType;
  run(
    items: ValueList,
    evaluateBody: (item: ExpressionValue) => ExpressionValue,
    frame: EvaluationFrame,
  ): ExpressionValue;
}

/**
 * Whether `evaluateBody` returns `expectedResult` for some item. An `ExpressionError` is rethrown
 * only if no item matches.
 */
function hasItemWithResult(
  expectedResult: boolean,
  items: ValueList,
  evaluateBody: (item: ExpressionValue) => ExpressionValue,
): boolean {
  let firstError: ExpressionError | undefined;
  for (const item of items) {
    try {
      if (evaluateBody(item) === expectedResult) return true;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      firstError ??= error;
    }
  }
  if (firstError) throw firstError;
  return false;
}

function filterItems(
  items: ValueList,
  evaluateBody: (item: ExpressionValue) => ExpressionValue,
  frame: EvaluationFrame,
): ExpressionValue[] {
  // Compacting a copy in place is several times faster than appending to a long list.
  const matchingItems = items.slice();
  let matchCount = 0;
  for (let index = 0; index < matchingItems.length; index++) {
    const item = matchingItems[index]!;
    if (evaluateBody(item) === true) matchingItems[matchCount++] = item;
  }
  matchingItems.length = matchCount;
  frame.reserveList(matchCount);
  return matchingItems;
}

function mapItems(
  items: ValueList,
  evaluateBody: (item: ExpressionValue) => ExpressionValue,
  frame: EvaluationFrame,
): ExpressionValue[] {
  frame.reserveList(items.length);
  const values = items.slice();
  for (let index = 0; index < values.length; index++) values[index] = evaluateBody(values[index]!);
  return values;
}

function groupItems(
  items: ValueList,
  evaluateBody: (item: ExpressionValue) => ExpressionValue,
  frame: EvaluationFrame,
): ExpressionValue[] {
  frame.reserveList(items.length * 2);
  const groupsByKey = new Map<unknown, { key: ExpressionValue; items: ExpressionValue[] }>();
  for (const item of items) {
    const key = evaluateBody(item);
    const identityKey = getIdentityKey(key, frame);
    const group = groupsByKey.get(identityKey);
    if (group) group.items.push(item);
    else groupsByKey.set(identityKey, { key, items: [item] });
  }
  return [...groupsByKey.values()];
}

const MACRO_LIST: readonly Macro[] = [
  {
    name: "filter",
    usage: "list.filter(x, test)",
    description: "The items that pass the test.",
    bodyRole: "test",
    canUseIndex: true,
    inferType: (item) => createListType(item),
    run: filterItems,
  },
  {
    name: "map",
    usage: "list.map(x, value)",
    description: "The result of the expression for each item.",
    bodyRole: "value",
    inferType: (_, bodyType) => createListType(bodyType),
    run: mapItems,
  },
  {
    name: "exists",
    usage: "list.exists(x, test)",
    description: "Whether any item passes the test.",
    bodyRole: "test",
    canUseIndex: true,
    inferType: () => BOOLEAN_TYPE,
    run: (items, evaluateBody) => hasItemWithResult(true, items, evaluateBody),
  },
  {
    name: "all",
    usage: "list.all(x, test)",
    description: "Whether every item passes the test.",
    bodyRole: "test",
    inferType: () => BOOLEAN_TYPE,
    run: (items, evaluateBody) => !hasItemWithResult(false, items, evaluateBody),
  },
  {
    name: "exists_one",
    usage: "list.exists_one(x, test)",
    description: "Whether exactly one item passes the test.",
    bodyRole: "test",
    canUseIndex: true,
    inferType: () => BOOLEAN_TYPE,
    run: (items, evaluateBody, frame) => filterItems(items, evaluateBody, frame).length === 1,
  },
  {
    name: "sortBy",
    usage: "list.sortBy(x, key)",
    description: "The items in ascending order of their keys. The sort is stable; null is first.",
    bodyRole: "order",
    inferType: (item) => createListType(item),
    run: (items, evaluateBody, frame) =>
      sortByKeys(items, mapItems(items, evaluateBody, frame), frame),
  },
  {
    name: "groupBy",
    usage: "list.groupBy(x, key)",
    description: "A list of { key, items }, in the order in which the keys first occur.",
    bodyRole: "value",
    inferType: (item, key) =>
      createListType({
        type: "props",
        props: new Map([
          ["key", key],
          ["items", createListType(item)],
        ]),
      }),
    run: groupItems,
  },
];

export const MACROS: ReadonlyMap<string, Macro> = new Map(
  MACRO_LIST.map((macro) => [macro.name, macro]),
);
