import { expect, test } from "vitest";
import { toTable, toCsv, toJsonRows } from ".";
import { readItems } from "../testing/files";

const MONEY_TYPE = { type: "decimal", scale: 2 } as const;

test("formula-like text is escaped, and a negative number is not", () => {
  const values = ["=1+1", "+1", "-a", "@SUM(A1)", " =1", "a;=1", -5];
  const lines = toCsv(
    values.map((value) => ({ "=x": value })),
    [{ name: "=x" }],
  ).split("\n");
  expect(lines).toEqual(["'=x", "'=1+1", "'+1", "'-a", "'@SUM(A1)", "' =1", '"a;=1"', "-5", ""]);
});

test("a decimal is formatted to its full scale, including in a query result", () => {
  const { rows, columns } = toTable([1.5], {
    type: { type: "list", of: MONEY_TYPE },
    kinds: new Map(),
  });
  expect(toCsv(rows, columns)).toBe("value\n1.50\n");
  expect(toJsonRows(rows, columns)).toBe('[\n  { "value": 1.50 }\n]\n');
});

test("exported rows round-trip through CSV and JSON", () => {
  const rows = [
    { id: "007", note: 'a "b",\nc', tags: ["x"], extra: "text", price: 2.5 },
    { id: "2", note: null, tags: [], extra: { a: 1 }, price: -1 },
  ];
  const columns = [
    { name: "id" },
    { name: "note" },
    { name: "tags" },
    { name: "extra", type: { type: "json" } },
    { name: "price", type: MONEY_TYPE },
  ];
  const props = "props: { note: string?, tags: { list: string }, extra: json, price: number }";
  expect(readItems(props, toCsv(rows, columns)).rows).toEqual(rows);
  expect(readItems(props, toJsonRows(rows, columns), "data/items.json").rows).toEqual(rows);
});
