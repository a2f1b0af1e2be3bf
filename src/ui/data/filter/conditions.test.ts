import { expect, onTestFinished, test } from "vitest";
import { openSession } from "../../../host/node";
import { buildFilterExpression, listFilterFields } from "./conditions";

const files = new Map(
  Object.entries({
    "ringside.yaml": `format: 1
kinds:
  Shop: { from: data/shops.csv, props: { town: string?, open: boolean? } }
  Sale:
    from: data/sales.csv
    props: { shopId: { ref: Shop, as: shop, optional: true }, day: date?, paid: number? }
`,
    "data/shops.csv": "id,town,open\na,King's Lynn,yes\nb,,",
    "data/sales.csv": "id,shopId,day,paid\n1,a,2026-02-01,-1\n2,b,2026-01-09,5\n3,,,",
  }),
);

test("menu conditions filter a table that has null values", async () => {
  const session = await openSession({ files });
  onTestFinished(() => session.close());
  const { kinds } = session.workspace.definitions;
  const fields = listFilterFields(kinds.get("Sale"), kinds);
  const queryIds = async (...conditions) => {
    const filterExpression = buildFilterExpression(
      conditions.map(([path, operator, value]) => ({ path, operator, value })),
      fields,
    );
    return (await session.getTablePage({ kind: "Sale", filter: filterExpression })).rows
      .map(({ id }) => id)
      .join();
  };
  expect(await queryIds(["shop.town", "contains", "KING'S"])).toBe("1");
  expect(await queryIds(["shop.open", "is true"])).toBe("1");
  expect(await queryIds(["paid", "is at least", -1], ["day", "is before", "2026-02-01"])).toBe("2");
  expect(await queryIds(["shopId", "is not", "a"])).toBe("2,3");
  expect(await queryIds(["day", "is empty"], ["paid", "is more than", "1e"])).toBe("3");
});
