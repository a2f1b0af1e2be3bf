import { createTestWorkspace } from "../../testing/test-workspace";

export const SHOP_MANIFEST = `
kinds:
  Customer:
    props:
      name: string
      tags: { list: string }
      extra: json?
      parentId: { ref: Customer, optional: true, as: parent }
    derived:
      spent: { type: decimal, scale: 2, expr: "self.orders.map(o, o.amount).sum()" }
  Order:
    props:
      customerId: { ref: Customer, as: customer, inverse: orders }
      status: { enum: [open, shipped] }
      amount: { type: decimal, scale: 2 }
      units: integer
      placed: date
      shipped: date?
drivers:
  bank:
    ops:
      pay:
        input: { amount: number }
        output: { props: { receipt: string } }
        mock: { receipt: "='R' + string(input.amount)" }
        mockError: { when: "=input.amount > 10", status: 402, message: Too much }
roles:
  reader: { exports: ["*"], grants: [Order.read] }
principals:
  rita: { role: reader, attrs: { level: 2 } }
`;

const createOrderRow = (
  id: string,
  customerId: string,
  amount: number,
  unitCount: number,
  shippedDate: string | null,
) => ({
  id,
  customerId,
  status: shippedDate ? "shipped" : "open",
  amount,
  units: unitCount,
  placed: "2026-02-27",
  shipped: shippedDate,
});

export const SHOP_ROWS = {
  Customer: [
    { id: "a", name: "Ada", tags: ["gold"], extra: { size: 3 }, parentId: null },
    { id: "__proto__", name: "Bo", tags: [], extra: null, parentId: "a" },
  ],
  Order: [
    createOrderRow("1", "a", 0.1, 1, null),
    createOrderRow("2", "a", 0.2, 4, "2026-03-02"),
    createOrderRow("3", "__proto__", 19.99, 4, null),
  ],
};

export const createShopFixture = () => createTestWorkspace(SHOP_MANIFEST, SHOP_ROWS);
