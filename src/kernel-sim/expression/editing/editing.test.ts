import { expect, test } from "vitest";
import { completeExpression, renameReferences, type ReferenceTarget, type Type } from "../..";
import { createShopFixture } from "../testing/shop-fixture";

const inputType: Type = {
  type: "props",
  props: new Map([["orderId", { type: "ref", kind: "Order", as: "order" }]]),
};
const names = new Map<string, Type>([
  ["input", inputType],
  ["load", { type: "number" }],
  ["load2", { type: "number" }],
]);
const scope = { kinds: createShopFixture().definitions.kinds, names };

const getCompletionLabels = (textWithCursor: string) =>
  completeExpression(textWithCursor.replace("‸", ""), textWithCursor.indexOf("‸"), scope).items.map(
    ({ label }) => label,
  );

test.each([
  ["lo‸", ["load2", "load", "floor"]],
  ["input.‸", ["orderId", "order", "size"]],
  ["input.order.customer.sp‸ent > 1", ["spent"]],
  ["Order.filter(each, ea‸", ["each"]],
  ["Order.filter(o, true ? {'a': [o.uni‸", ["units"]],
  ["Order.groupBy(o, o.status).map(g, g.items.map(i, i.amo‸)))", ["amount"]],
  ["Order.fi‸", ["filter", "find"]],
  ["Order.map(each, 1) + ea‸", []],
  ["'input.‸", []],
])("completes %s", (textWithCursor, expectedLabels) =>
  expect(getCompletionLabels(textWithCursor)).toEqual(expectedLabels),
);

test("offers only the methods that accept the receiver's type", () => {
  expect(getCompletionLabels("Order.‸")).not.toContain("sum");
  expect(getCompletionLabels("Order.map(o, o.units).‸")).toContain("sum");
});

test.each<[string, ReferenceTarget, string, string]>([
  [
    "load + load2 + size('load') + {'load': 1}.load",
    { name: "load" },
    "x",
    "x + load2 + size('load') + {'load': 1}.load",
  ],
  ["[load].map(load, load)", { name: "load" }, "x", "[x].map(load, load)"],
  ["[1].map(x, x > 0, x + load)", { name: "load" }, "x", "[1].map(x2, x2 > 0, x2 + x)"],
  ["nope(load) + load.y", { name: "load" }, "x", "nope(x) + x.y"],
  [
    "input.order.id + input.orderId",
    { name: "input", member: "order" },
    "it",
    "input.it.id + input.orderId",
  ],
  ["Order.get('Order') in Order", { kind: "Order" }, "Sale", "Sale.get('Order') in Sale"],
  [
    "Order.map(o, o.units + o['units'] + {'units': 1}.units)",
    { kind: "Order", member: "units" },
    "n",
    "Order.map(o, o.n + o['n'] + {'units': 1}.units)",
  ],
])("renames in %s", (text, target, newName, expected) => {
  expect(renameReferences(text, scope, target, newName)).toBe(expected);
});
