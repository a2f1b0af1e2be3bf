import { expect, test } from "vitest";
import { ACT_NAMES, compileExpression, getTypeFamily } from "../../../../kernel-sim";
import { loadWorkspace } from "../../../../workspace";
import { getChildChoices, getRootChoices, searchChoices, coerceExpression } from "./data-choices";

const MANIFEST_TEXT = `format: 1
kinds:
  Order:
    props:
      status: { enum: [open, "it's late"] }
      shipped: date?
      urgent: boolean
      total: { type: decimal, scale: 2 }
      parentId: { ref: Order, optional: true, as: parent, inverse: children }
      address: { props: { "post code": string, in: integer } }
`;
const { kinds } = loadWorkspace(new Map([["ringside.yaml", MANIFEST_TEXT]])).definitions;
const scope = { kinds, names: new Map([...ACT_NAMES, ["x", { type: "object", kind: "Order" }]]) };

test("every choice compiles and has its displayed type", () => {
  let choices = getRootChoices(scope);
  const expressions = [];
  for (let depth = 0; depth < 4; depth++) {
    for (const { expression, type } of choices) {
      const compileResult = compileExpression({ text: expression }, scope);
      expect([expression, compileResult.problems, getTypeFamily(compileResult.type)]).toEqual([
        expression,
        [],
        getTypeFamily(type),
      ]);
      expressions.push(expression);
    }
    choices = choices.flatMap((choice) => getChildChoices(choice, scope));
  }
  expect(expressions).toContain("x.children.filter(y, y.status == 'open')");
  expect(expressions).toContain("Order.map(y, y.total).sum()");
});

test("a search returns the shallowest member first", () => {
  expect(
    searchChoices(scope, "stat")
      .map(({ expression }) => expression)
      .slice(0, 2),
  ).toEqual(["x.status", "x.parent.status"]);
});

test("the search text is offered as a literal, and a number is converted for a string field", () => {
  const searchExpressions = (searchText) =>
    searchChoices(scope, searchText).map(({ expression }) => expression);
  expect([searchExpressions("12.5"), searchExpressions("it's, ")]).toEqual([
    ["12.5", "'12.5'"],
    [`"it's, "`],
  ]);
  expect(coerceExpression(searchChoices(scope, "total")[0], { type: "string" })).toBe(
    "string(x.total)",
  );
});
