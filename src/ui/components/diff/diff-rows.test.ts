import { expect, test } from "vitest";
import { buildDiffRows } from "./diff-rows";

const row = { id: "1" };
const [orderUpdate, lineDeletion, orderCreation] = [
  { kind: "Order", id: "1", before: row, after: row },
  { kind: "Line", id: "1", before: row, after: null },
  { kind: "Order", id: "2", before: null, after: row },
];
const orderHeading = { kind: "Order", counts: { created: 1, changed: 1, deleted: 0 } };
const lineHeading = { kind: "Line", counts: { created: 0, changed: 0, deleted: 1 } };

test("edits are grouped by kind, in order of first occurrence", () => {
  expect(buildDiffRows([orderUpdate, lineDeletion, orderCreation], new Set())).toEqual([
    orderHeading,
    orderUpdate,
    orderCreation,
    lineHeading,
    lineDeletion,
  ]);
});

test("a collapsed kind has only its heading, with its counts", () => {
  expect(buildDiffRows([orderUpdate, lineDeletion, orderCreation], new Set(["Order"]))).toEqual([
    orderHeading,
    lineHeading,
    lineDeletion,
  ]);
});
