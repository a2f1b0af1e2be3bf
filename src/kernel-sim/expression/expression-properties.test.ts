import fc from "fast-check";
import { expect, test } from "vitest";
import { captureResult } from "..";
import { createTestWorkspace } from "../testing/test-workspace";
import { expressionArbitrary } from "./testing/expression-arbitrary";
import { SHOP_MANIFEST, SHOP_ROWS, createShopFixture } from "./testing/shop-fixture";

const numRuns = 600;

test("index lookups and cached columns give the same values as a scan, and never crash", async () => {
  const { runQuery } = createShopFixture();
  let valueCount = 0;
  const property = fc.asyncProperty(expressionArbitrary, async (text) => {
    const scanText = text.replaceAll(/Order(?=\.(filter|map|exists))/g, "(Order + [])");
    const [indexedResult, scanResult] = [
      await captureResult(() => runQuery(text)),
      await captureResult(() => runQuery(scanText)),
    ];
    expect(indexedResult.outcome).toMatch(/ok|failed/);
    // A scan may fail on an object that the index skips.
    if (scanResult.outcome !== "ok") return;
    expect(indexedResult).toEqual(JSON.parse(JSON.stringify(scanResult)));
    valueCount++;
  });
  await fc.assert(property, { numRuns });
  expect(valueCount).toBeGreaterThan(numRuns / 3);
});

test("RULE-3: no value or error of a query depends on what its principal may not read", async () => {
  const manifest = SHOP_MANIFEST.replace(
    "grants: [Order.read]",
    `grants: [
      { allow: Order.read, where: self.units < 4, props: [customerId, units] },
      { allow: Order.read, where: "self.status == 'shipped'" },
      { allow: Customer.read, props: [name, parentId] }]`,
  );
  const [firstOrder, secondOrder, hiddenOrder] = SHOP_ROWS.Order;
  const alteredRows = {
    Customer: SHOP_ROWS.Customer.map((row) => ({ ...row, tags: ["other"], extra: { 1: row.id } })),
    Order: [
      { ...hiddenOrder, id: "a", customerId: "a", amount: 7 },
      { ...firstOrder, amount: 5, shipped: "2026-01-01" },
      secondOrder,
    ],
  };
  const fixtures = [
    createTestWorkspace(manifest, SHOP_ROWS),
    createTestWorkspace(manifest, alteredRows),
  ];
  let valueCount = 0;
  const property = fc.asyncProperty(expressionArbitrary, async (text) => {
    const [originalResult, alteredResult] = await Promise.all(
      fixtures.map(({ runQuery }) => captureResult(() => runQuery(text, { principal: "rita" }))),
    );
    expect(originalResult).toEqual(alteredResult);
    if (originalResult.outcome === "ok") valueCount++;
  });
  await fc.assert(property, { numRuns });
  expect(valueCount).toBeGreaterThan(numRuns / 5);
});
