import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../../src/cli/testing/run-cli";
import { readItems } from "../../src/workspace/testing/files";

const CSV_SPECTRUM_DIRECTORY = "../shared/data/csv-spectrum";

test.each(readdirSync(`${CSV_SPECTRUM_DIRECTORY}/csvs`))(
  "parses csv-spectrum's %s into the expected rows",
  (name) => {
    const expected = JSON.parse(
      readFileSync(`${CSV_SPECTRUM_DIRECTORY}/json/${name.replace(".csv", ".json")}`, "utf8"),
    );
    const headers = Object.keys(expected[0]);
    const props = headers.map((header) => `${header}: string`).join(", ");
    const { rows, problems } = readItems(
      `key: ${headers[0]}, props: { ${props} }`,
      readFileSync(`${CSV_SPECTRUM_DIRECTORY}/csvs/${name}`, "utf8"),
    );
    expect(problems).toEqual([]);
    expect(rows.map(({ id: _id, ...cells }) => cells)).toEqual(expected);
  },
);

test("imports Northwind's eight main files with their keys and refs, without manual corrections", async () => {
  const directory = createTempDirectory({ "ringside.yaml": "format: 1\n" });
  const names = [
    "categories",
    "customers",
    "employees",
    "order_details",
    "orders",
    "products",
    "shippers",
    "suppliers",
  ];
  const paths = names.map((name) => resolve(`../shared/workspaces/northwind/data/${name}.csv`));
  const { kinds } = (await runCli(directory, ["import", ...paths])).json();

  expect(kinds.map(({ declaration }) => declaration.key)).toEqual([
    "categoryID",
    "customerID",
    "employeeID",
    ["orderID", "productID"],
    "orderID",
    "productID",
    "shipperID",
    "supplierID",
  ]);
  const refs = kinds.flatMap(({ name, declaration }) =>
    Object.entries(declaration.props).flatMap(([prop, { ref }]) =>
      ref ? `${name}.${prop} ${ref}` : [],
    ),
  );
  expect(refs).toEqual([
    "Employee.reportsTo Employee",
    "OrderDetail.orderID Order",
    "OrderDetail.productID Product",
    "Order.customerID Customer",
    "Order.employeeID Employee",
    "Order.shipVia Shipper",
    "Product.supplierID Supplier",
    "Product.categoryID Category",
  ]);
  const revenueQuery =
    "round(OrderDetail.map(l, l.unitPrice * l.quantity * (1 - l.discount)).sum(), 2)";
  expect((await runCli(directory, ["query", revenueQuery])).json()).toBe(1265793.04);
});
