import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../../src/cli/testing/run-cli";
import { copyExternalWorkspace } from "./external-workspace";

function createWorkspaceFixture(name) {
  const directory = copyExternalWorkspace(name);
  const runCommand = (...argv) => runCli(directory, argv);
  return {
    runCli: runCommand,
    addTest: (testName, content) =>
      writeFileSync(join(directory, `tests/${testName}.yaml`), JSON.stringify(content)),
    expectedResults: JSON.parse(readFileSync(join(directory, "data/answers.json"), "utf8")),
    runQuery: async (text) => (await runCommand("query", text)).json(),
  };
}

test.each([
  ["northwind", 6],
  ["network", 2],
])("%s passes check and its tests", async (name, passedCount) => {
  const { runCli } = createWorkspaceFixture(name);
  expect(await runCli("check")).toMatchObject({ code: 0 });
  expect((await runCli("test")).json()).toEqual({ passed: passedCount, failed: 0 });
});

test("Northwind queries return the reference values", async () => {
  const { runCli, runQuery, expectedResults } = createWorkspaceFixture("northwind");
  expect((await runCli("query", "round(Order.map(o, o.total).sum(), 2)")).stdout).toBe(
    "1265793.04\n",
  );
  expect(await runQuery("round(Order.map(o, o.total).sum(), 4)")).toBe(
    Number(expectedResults.totalRevenue),
  );

  const { customers, employees, order_details, orders, products, suppliers } =
    expectedResults.rowCounts;
  const objectCounts = await runQuery(
    "[size(Customer), size(Employee), size(OrderLine), size(Order), size(Product), size(Supplier)]",
  );
  expect(objectCounts).toEqual([customers, employees, order_details, orders, products, suppliers]);

  const topCustomers = await runQuery(
    "Customer.sortBy(c, c.revenue).reverse().take(3).map(c, [c.id, c.companyName, round(c.revenue, 4)])",
  );
  expect(topCustomers).toEqual(
    expectedResults.topCustomersByRevenue.map((customer) => [
      customer.customerID,
      customer.companyName,
      Number(customer.revenue),
    ]),
  );

  const unshippedOrders = await runQuery(`Order.filter(o, o.shippedDate == null).map(o, {
    'orderID': int(o.id), 'customerID': o.customerID,
    'allLinesInStock': o.lines.all(l, l.product.unitsInStock >= l.quantity),
    'lines': o.lines.map(l, {
      'productID': int(l.productID), 'quantity': l.quantity, 'unitsInStock': l.product.unitsInStock,
      'inStock': l.product.unitsInStock >= l.quantity }) })`);
  expect(unshippedOrders).toEqual(expectedResults.unshippedOrders);
  expect(unshippedOrders.map((order) => order.orderID)).toEqual(expectedResults.unshippedOrderIDs);

  const lowStockProducts = await runQuery("Product.filter(p, p.needsReorder)");
  expect(lowStockProducts).toMatchObject(
    expectedResults.productsToReorder.map(({ productID, ...rest }) => ({
      id: `${productID}`,
      ...rest,
    })),
  );

  const shippableOrderIds = [];
  for (const id of expectedResults.unshippedOrderIDs) {
    if ((await runCli("act", "ship-order", "--input", `{"orderId":"${id}"}`)).code === 0)
      shippableOrderIds.push(id);
  }
  expect(shippableOrderIds).toEqual(expectedResults.unshippedOrderIDsFullyInStock);
});

test("network queries return the reference values", async () => {
  const { runQuery, expectedResults } = createWorkspaceFixture("network");
  const { nodes, links, distinctNodePairs, distinctLabels } = expectedResults.counts;
  const graphCounts =
    await runQuery(`[size(Node), size(Link), size(Node.map(n, n.label).distinct()),
    size(Link.map(l, [l.source, l.target].sortBy(x, x).join(' ')).distinct())]`);
  expect(graphCounts).toEqual([nodes, links, distinctLabels, distinctNodePairs]);
  const bridges = await runQuery(
    "Link.filter(l, Node.get(l.source).degree == 1 || Node.get(l.target).degree == 1).map(l, int(l.id))",
  );
  expect(bridges).toEqual(expectedResults.bridges.map((bridge) => bridge.id));
});

test("confirm-root-cause finds each cut node and the nodes that it disconnects", async () => {
  const { runCli, runQuery, expectedResults, addTest } = createWorkspaceFixture("network");
  for (const { id } of await runQuery("Node.filter(n, n.label != 'DE')")) {
    addTest(`fail-${id}`, {
      action: "confirm-root-cause",
      input: { suspect: id, core: `${expectedResults.root.id}` },
      calls: [
        { op: "nms.ping", output: { up: false } },
        { op: "pager.notify", output: { queued: true } },
      ],
      expect: { outcome: "ok" },
    });
  }
  const { tests } = (await runCli("test", "--json")).json();
  const incidents = tests
    .filter(({ file }) => file.startsWith("tests/fail-"))
    .map(({ record }) => record.edits[0].after);
  expect(incidents).toHaveLength(expectedResults.counts.nodes - 1);
  const actualCutNodes = incidents
    .filter(({ cutOff }) => cutOff.length > 0)
    .map(({ rootCause, cutOff }) => [Number(rootCause), cutOff]);
  const expectedCutNodes = expectedResults.cutNodeFailures.map(({ id, losePathToRoot }) => [
    id,
    losePathToRoot.map((node) => node.label),
  ]);
  expect(actualCutNodes.toSorted(([a], [b]) => a - b)).toEqual(expectedCutNodes);
});
