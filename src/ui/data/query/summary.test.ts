import { expect, onTestFinished, test } from "vitest";
import { openSession } from "../../../host/node";
import { listNumericProps, listGroupings, MEASURE_LABELS, buildSummaryExpression } from "./summary";

const files = new Map(
  Object.entries({
    "ringside.yaml": `format: 1
kinds:
  Shop: { from: data/shops.csv, props: { town: string, opened: date? } }
  Sale:
    from: data/sales.csv
    props:
      shopId: { ref: Shop, as: shop, optional: true }
      day: date?
      paid: { type: decimal, scale: 2, optional: true }
`,
    "data/shops.csv": "id,town,opened\na,Leeds,2020-01-01\nb,York,",
    "data/sales.csv":
      "id,shopId,day,paid\n1,a,2026-02-01,0.10\n2,a,2026-01-09,0.20\n3,b,2026-02-03,5\n4,,,",
  }),
);

async function openFixture() {
  const session = await openSession({ files });
  onTestFinished(() => session.close());
  const { kinds } = session.workspace.definitions;
  const runSummary = async (summary) =>
    (await session.query(buildSummaryExpression(summary, kinds))).value;
  return { kinds, runSummary };
}

test("groups are sorted by descending value, periods chronologically, and null amounts are skipped", async () => {
  const { runSummary } = await openFixture();
  const paidSummary = { kind: "Sale", amount: "paid" };
  expect(await runSummary({ ...paidSummary, measure: "min" })).toBe(0.1);
  expect(await runSummary({ ...paidSummary, measure: "sum", groupBy: "shop.town" })).toEqual([
    { "shop.town": "York", "Total paid": 5 },
    { "shop.town": "Leeds", "Total paid": 0.3 },
    { "shop.town": null, "Total paid": 0 },
  ]);
  expect(await runSummary({ kind: "Sale", measure: "count", groupBy: "month of day" })).toEqual([
    { "month of day": null, Count: 1 },
    { "month of day": "2026-01", Count: 1 },
    { "month of day": "2026-02", Count: 2 },
  ]);
});

test("every menu combination returns a result on data with null values", async () => {
  const { kinds, runSummary } = await openFixture();
  expect(listNumericProps("Sale", kinds)).toEqual(["paid"]);
  for (const measure of Object.keys(MEASURE_LABELS)) {
    for (const { label: groupBy } of listGroupings("Sale", kinds))
      expect(await runSummary({ kind: "Sale", measure, amount: "paid", groupBy })).not.toHaveLength(
        0,
      );
  }
});
