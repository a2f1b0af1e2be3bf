import fc from "fast-check";
import { expect, test } from "vitest";
import { checkDefinitions, readTable, type Access } from "..";
import { loadWorkspace } from "../../workspace";
import {
  callAndWait,
  RUN_ACTION_YAML,
  TEST_TIME,
  createTestWorkspace,
} from "../testing/test-workspace";

function createOrderWorkspace() {
  const computedOrderIds = [];
  const computeLargestAmount = (sys: Access, { orderId }) => {
    computedOrderIds.push(orderId);
    const lines = sys.list("Line", { where: { orderId }, include: ["amount"] });
    return Math.max(0, ...lines.map((line) => line.amount));
  };
  const workspace = createTestWorkspace(
    `
kinds:
  Product:
    props: { price: integer }
  Order:
    props: { placed: date }
    derived:
      total: { type: integer, expr: "self.lines.map(l, l.amount).sum()" }
      largest: { function: largest }
      rest: { type: integer, expr: "self.total - self.largest" }
      ofAll: { type: integer, expr: "Order.map(o, o.total).sum() + size(Line)" }
      age: { type: integer, expr: "daysBetween(self.placed, today)" }
  Line:
    props:
      orderId: { ref: Order, inverse: lines }
      productId: { ref: Product, as: product }
      quantity: integer
    derived:
      amount: { type: integer, expr: "self.quantity * self.product.price" }
drivers:
  slow:
    ops:
      wait: { http: { method: POST, url: "http://localhost/wait" } }
${RUN_ACTION_YAML}
  largest: { input: { orderId: { ref: Order } }, output: integer, caps: [Line.read], pure: true }`,
    {
      Product: ["p", "q"].map((id) => ({ id, price: 2 })),
      Order: ["a", "b", "c"].map((id) => ({ id, placed: "2026-07-01" })),
      Line: [
        { id: "1", orderId: "a", productId: "p", quantity: 1 },
        { id: "2", orderId: "b", productId: "q", quantity: 3 },
      ],
    },
    { largest: computeLargestAmount },
  );
  return { ...workspace, computedOrderIds };
}

test("a derived value is recomputed only when one of its dependencies changes", async () => {
  const { runQuery, apply, computedOrderIds } = createOrderWorkspace();
  expect(runQuery("Order.map(o, o.largest)")).toEqual([2, 6, 0]);
  await apply((sys) => sys.update("Product", "q", { price: 5 }));
  expect(runQuery("Order.map(o, o.largest)")).toEqual([2, 15, 0]);
  await apply((sys) => sys.create("Line", { orderId: "c", productId: "p", quantity: 4 }));
  expect(runQuery("Order.map(o, o.largest)")).toEqual([2, 15, 8]);
  expect(computedOrderIds).toEqual(["a", "b", "c", "b", "c"]);
});

test("a table computes derived values with staged edits, without caching them", () => {
  const { program, store } = createOrderWorkspace();
  const readTotals = (stagedEdits) =>
    readTable(
      program,
      store,
      { kind: "Order", staged: stagedEdits },
      { principal: "owner", time: TEST_TIME },
    ).rows.map((row) => row.total);
  const updateEdit = {
    kind: "Line",
    id: "2",
    before: { id: "2" },
    after: { id: "2", quantity: 5 },
  };
  const createEdit = {
    kind: "Order",
    id: "d",
    before: null,
    after: { id: "d", placed: "2026-07-01" },
  };
  expect([[], [updateEdit, createEdit], []].map(readTotals)).toEqual([
    [2, 6, 0],
    [2, 10, 0, 0],
    [2, 6, 0],
  ]);
});

test("a value that reads today is recomputed when the date changes", () => {
  const { runQuery } = createOrderWorkspace();
  const ages = ["05", "06", "05"].map((day) =>
    runQuery("Order[0].age", { time: `2026-07-${day}T00:00:00.000Z` }),
  );
  expect(ages).toEqual([4, 5, 4]);
});

const stepArbitrary = fc.record({
  change: fc.constantFrom("price", "line", "remove", "none"),
  id: fc.constantFrom("1", "2", "3"),
  orderId: fc.constantFrom("a", "b", "c"),
  productId: fc.constantFrom("p", "q"),
  quantity: fc.nat(5),
  read: fc.subarray(["total", "largest", "rest", "ofAll"]),
});
const UNCACHED_COLUMNS_QUERY = `[Line.map(l, l.quantity * l.product.price),
  Order.map(o, o.lines.map(l, l.quantity * l.product.price).sum()),
  Order.map(o, o.total - o.largest)]`;
const stepsArbitrary = fc.array(stepArbitrary, { maxLength: 5 });

/**
 * Applies each step, and compares the derived props that it reads with directly computed values.
 */
function runAndVerifySteps(sys: Access, steps) {
  for (const { change, id, read: derivedNames, ...line } of steps) {
    const lineExists = sys.find("Line", id) !== null;
    if (change === "price") sys.update("Product", line.productId, { price: line.quantity });
    else if (change === "remove" && lineExists) sys.delete("Line", id);
    else if (change === "line" && lineExists) sys.update("Line", id, line);
    else if (change === "line") sys.create("Line", { id, ...line });

    const getLineAmount = (storedLine) =>
      storedLine.quantity * sys.get("Product", storedLine.productId).price;
    const sumAmounts = (amounts) => amounts.reduce((a, b) => a + b, 0);
    const lines = sys.list("Line");
    const amounts = lines
      .filter((storedLine) => storedLine.orderId === line.orderId)
      .map(getLineAmount);
    const [totalAmount, largestAmount] = [sumAmounts(amounts), Math.max(0, ...amounts)];
    const expectedValues = {
      total: totalAmount,
      largest: largestAmount,
      rest: totalAmount - largestAmount,
      ofAll: sumAmounts(lines.map(getLineAmount)) + lines.length,
    };
    const order = sys.get("Order", line.orderId, { include: derivedNames });
    expect(derivedNames.map((name) => order[name])).toEqual(
      derivedNames.map((name) => expectedValues[name]),
    );
  }
}

test("RULE-6: cached values equal recomputed ones for any edits: staged, applied or made during a Call", () => {
  const actArbitrary = fc.record({ steps: stepsArbitrary, commit: fc.boolean() });
  const roundArbitrary = fc.record({
    stepsBeforeCall: stepsArbitrary,
    concurrentActs: fc.array(actArbitrary, { maxLength: 3 }),
    stepsAfterCall: stepsArbitrary,
  });
  return fc.assert(
    fc.asyncProperty(fc.array(roundArbitrary, { maxLength: 4 }), async (rounds) => {
      const { preview, apply, runQuery } = createOrderWorkspace();
      for (const { stepsBeforeCall, concurrentActs, stepsAfterCall } of rounds) {
        const runConcurrentActs = async () => {
          for (const { steps, commit: shouldCommit } of concurrentActs) {
            await (shouldCommit ? apply : preview)((sys) => runAndVerifySteps(sys, steps));
            const columns = runQuery(
              "[Line.map(l, l.amount), Order.map(o, o.total), Order.map(o, o.rest)]",
            );
            expect(columns).toEqual(runQuery(UNCACHED_COLUMNS_QUERY));
          }
          return { output: null };
        };
        const runStepsAroundCall = async (sys) => {
          runAndVerifySteps(sys, stepsBeforeCall);
          const linesBeforeCall = sys.list("Line");
          await callAndWait(sys, "slow.wait");
          expect(sys.list("Line")).toEqual(linesBeforeCall);
          runAndVerifySteps(sys, stepsAfterCall);
        };
        expect(
          (
            await preview(runStepsAroundCall, {
              resultSources: { live: ["slow"], send: runConcurrentActs },
            })
          ).outcome,
        ).toBe("ok");
      }
    }),
    { numRuns: 400 },
  );
});

const CHAIN_MANIFEST = `
kinds:
  Node:
    props: { parentId: { ref: Node, optional: true, as: parent } }
    derived:
      depth: { type: integer, expr: "self.parent == null ? 0 : self.parent.depth + 1" }`;

test("RULE-15: the nesting limit is the same with and without cached values", () => {
  const nodes = Array.from({ length: 250 }, (_, index) => ({
    id: `${index}`,
    parentId: index ? `${index - 1}` : null,
  }));
  const { runQuery } = createTestWorkspace(CHAIN_MANIFEST, { Node: nodes });
  expect(() => runQuery("Node[200].depth")).toThrow("too deeply");
  expect(runQuery("Node[199].depth")).toBe(199);
  expect(() => runQuery("Node[200].depth")).toThrow("too deeply");
});

test("a cycle is reported, whether it is in the data or in the definitions", () => {
  const { runQuery } = createTestWorkspace(CHAIN_MANIFEST, {
    Node: [
      { id: "a", parentId: "b" },
      { id: "b", parentId: "a" },
    ],
  });
  expect(() => runQuery("Node[0].depth")).toThrow("Node.depth → Node.depth → Node.depth");
  const manifest = `format: 1
name: Loop
kinds:
  A:
    props: { n: integer }
    derived: { x: { type: integer, expr: self.y }, y: { type: integer, expr: self.x + 1 } }`;
  const { definitions } = loadWorkspace(new Map([["ringside.yaml", manifest]]));
  expect(checkDefinitions(definitions)).toMatchObject([
    { message: expect.stringContaining("A.x → A.y → A.x"), line: 6 },
  ]);
});
