import fc from "fast-check";
import { expect, test } from "vitest";
import {
  proposeKinds,
  findDataFileReplacement,
  tryProposals,
  setProposalKey,
  renameProposedKind,
  removeProposedKind,
} from ".";
import { loadWorkspace } from "..";
import { Halt } from "../../kernel-sim";
import { serializeFields } from "../../kernel-sim/grammar";
import { toFileMap, LIBRARY_FILES } from "../testing/files";

const EMPTY_WORKSPACE = toFileMap({ "ringside.yaml": "# Mine\nformat: 1\n" });

function importFiles(
  textsByFileName: Record<string, string>,
  files = EMPTY_WORKSPACE,
  correctProposals = (proposals) => proposals,
) {
  const uploads = Object.entries(textsByFileName).map(([name, text]) => ({ name, text }));
  const trialImport = tryProposals(correctProposals(proposeKinds(uploads, files)), files);
  const { kinds } = loadWorkspace(new Map([...files, ...trialImport.changes])).definitions;
  return { ...trialImport, kinds, getProps: (kind) => serializeFields(kinds.get(kind).props) };
}

test("types are inferred from the cells, and codes are imported as text", () => {
  const { getProps, rows, problems, changes } = importFiles({
    "Stock Items (2).csv": `SKU,Bin,Zip,Unit Price (€),Qty,Active,Seen,Status,Weight
007,01,10115,3.50,1,yes,2024-03-10 02:30,open,0.125
008,02,20095,12.00,0,no,,open,2
009,10,80331,1.25,1,no,2024-03-11,shut,3`,
  });
  expect(problems).toEqual([]);
  expect(getProps("StockItem")).toEqual({
    bin: "string",
    zip: "string",
    unitPrice: { type: "decimal", scale: 2, column: "Unit Price (€)" },
    qty: "integer",
    active: "boolean",
    seen: "datetime?",
    status: { enum: ["open", "shut"] },
    weight: "number",
  });
  expect(rows.get("StockItem")[0]).toMatchObject({ id: "007", bin: "01" });
  expect(changes.get("ringside.yaml")).toMatch(/^# Mine\n/);
});

test("amounts, percentages and serial dates are parsed as in a spreadsheet", () => {
  const { getProps, rows } = importFiles({
    "Invoices 2026 (final) copy.csv": `Invoice #,Invoice date,Owed,Off,Sales to date,Mixed,Mark
1,45292,"$5,000",12.5%,45292,$1,(1)
2,45323,($7),0%,45323,€2,(2)`,
    "events.json": '[{"id": "a", "created_at": 45292.5, "fee": "$2", "n": "2"}]',
  });
  expect(rows.get("Invoice")).toEqual([
    {
      id: "1",
      invoiceDate: "2024-01-01",
      owed: 5000,
      off: 0.125,
      salesToDate: 45292,
      mixed: "$1",
      mark: "(1)",
    },
    {
      id: "2",
      invoiceDate: "2024-02-01",
      owed: -7,
      off: 0,
      salesToDate: 45323,
      mixed: "€2",
      mark: "(2)",
    },
  ]);
  expect(getProps("Invoice").owed).toEqual({ type: "decimal", scale: 2, description: "In $" });
  expect(rows.get("Event")).toEqual([
    { id: "a", createdAt: "2024-01-01T12:00:00.000Z", fee: 2, n: "2" },
  ]);
});

test("keys and refs are inferred across related files, and a quantity is not inferred as a ref", () => {
  const { getProps, kinds, problems } = importFiles({
    "lines.csv": "order_id,product_id,quantity\n1,1,2\n1,2,1\n2,1,1",
    "orders.csv": "id,customer\n1,ACME\n2,ACME",
    "products.tsv": "product_id\tname\n1\tTea\n2\tRye",
    "customers.json": '[{"code": "ACME", "parent": null}, {"code": "BOLT", "parent": "ACME"}]',
  });
  expect(problems).toEqual([]);
  expect(kinds.get("Line").keyProps).toEqual(["orderId", "productId"]);
  expect(getProps("Line")).toEqual({
    orderId: { ref: "Order", as: "order", inverse: "lines" },
    productId: { ref: "Product", as: "product", inverse: "lines" },
    quantity: "integer",
  });
  expect(getProps("Order").customerId).toMatchObject({
    ref: "Customer",
    as: "customer",
    column: "customer",
  });
  expect(getProps("Customer").parent).toMatchObject({ ref: "Customer", optional: true });
});

test("an import can refer to existing kinds, and reuses neither their names nor their files", () => {
  const { getProps, changes, problems } = importFiles(
    { "loans.csv": "id,member id\n1,m1\n2,m2" },
    toFileMap(LIBRARY_FILES),
  );
  expect(problems).toEqual([]);
  expect([...changes.keys()]).toEqual(["data/loans-2.csv", "ringside.yaml"]);
  expect(getProps("Loan2").memberId).toMatchObject({ ref: "Member" });
});

test("an ambiguous date order is reported, and the chosen order is written to the kind", () => {
  const visitFiles = { "visits.csv": "id;day;fee\n1;01/02/2024;3,50" };
  expect(importFiles(visitFiles).problems).toMatchObject([
    { code: "ambiguous-date", file: "data/visits.csv" },
  ]);
  const { kinds, rows } = importFiles(visitFiles, EMPTY_WORKSPACE, ([proposal]) => [
    { ...proposal, dateOrder: "mdy" },
  ]);
  expect(kinds.get("Visit").data).toMatchObject({ dateOrder: "mdy", decimalMark: "," });
  expect(rows.get("Visit")).toEqual([{ id: "1", day: "2024-01-02", fee: 3.5 }]);
});

test("rows without a unique key are numbered in the stored file", () => {
  const { rows, changes } = importFiles({ "tips.csv": "day,tip\nMon,2\nMon,2" });
  expect(changes.get("data/tips.csv")).toBe("id,day,tip\n1,Mon,2\n2,Mon,2\n");
  expect(rows.get("Tip")).toHaveLength(2);
  expect(importFiles({ "tips.json": '[{"id": 1}, {"id": 1}]' }).rows.get("Tip")).toEqual([
    { id: "1", sourceId: "1" },
    { id: "2", sourceId: "1" },
  ]);
  const unsafeIntegerImport = importFiles({
    "tips.json": '[{}, {"extra": {"n": 9007199254740993}}]',
  });
  expect(unsafeIntegerImport.changes.get("data/tips.json")).toBe(
    '[{"id": "1"}, {"id": "2", "extra": {"n": 9007199254740993}}]',
  );
  expect(unsafeIntegerImport.problems[0].message).toContain("too large to represent exactly");
});

test("corrections to a proposal are applied to the refs to it", () => {
  const textsByFileName = {
    "people.csv": "id,email\np1,a@x\np2,b@x",
    "pets.csv": "id,personId\n1,p1",
  };
  expect(
    importFiles(textsByFileName, EMPTY_WORKSPACE, (proposals) =>
      renameProposedKind(proposals, "Person", "Owner"),
    ).getProps("Pet").personId.ref,
  ).toBe("Owner");
  expect(
    importFiles(textsByFileName, EMPTY_WORKSPACE, (proposals) =>
      removeProposedKind(proposals, "Person"),
    ).getProps("Pet"),
  ).toEqual({
    personId: "string",
  });
  const rekeyedImport = importFiles(
    textsByFileName,
    EMPTY_WORKSPACE,
    ([peopleProposal, petsProposal]) => [setProposalKey(peopleProposal, ["email"]), petsProposal],
  );
  expect(rekeyedImport.rows.get("Person")[0]).toEqual({ id: "a@x", sourceId: "p1", email: "a@x" });
  expect(rekeyedImport.problems).toMatchObject([
    { code: "dangling-ref", file: "data/pets.csv", line: 2 },
  ]);
});

test("the proposal for any well-formed file reads all rows or reports an ambiguity", () => {
  const header = fc.constantFrom(
    "id",
    "Name",
    "user id",
    "constructor",
    "__proto__",
    "名前",
    "2024",
    "in",
    "total",
    "No.",
    "date",
    "status",
    "row",
  );
  const cell = fc.constantFrom(
    "",
    "NULL",
    "1",
    "0",
    "007",
    "2.5",
    "1,234",
    "3,50",
    "yes",
    "x",
    "X",
    "a/b",
    "2024-01-02",
    "01/02/2024",
    "13/02/2024",
    "1e5",
    "$5",
    "($1,234)",
    "€1.500",
    "5%",
    "45292",
    "9007199254740993",
  );
  const table = fc.uniqueArray(header, { minLength: 2, maxLength: 4 }).chain((headers) =>
    fc.tuple(
      fc.constant(headers),
      fc.array(fc.array(cell, { minLength: headers.length, maxLength: headers.length }), {
        maxLength: 4,
      }),
    ),
  );
  fc.assert(
    fc.property(table, ([headers, body]) => {
      const text = [headers, ...body]
        .map((cells) => cells.map((cellText) => `"${cellText}"`).join())
        .join("\n");
      const { rows, problems } = importFiles({ "things.csv": text });
      if (problems[0]?.code.startsWith("ambiguous-")) return;
      expect(problems).toEqual([]);
      expect(rows.get("Thing")).toHaveLength(body.filter((cells) => cells.join("") !== "").length);
    }),
    { numRuns: 300 },
  );
});

test("an empty file is rejected", () => {
  expect(() => importFiles({ "empty.csv": "\n" })).toThrow(Halt);
});

test("a totals row is rejected, and a column with an unexpected type gets a warning", () => {
  expect(() => importFiles({ "sales.csv": "region,sold\nnorth,2\nsouth,3\nTotal,5" })).toThrow(
    "is a totals row",
  );
  const [{ columns }] = proposeKinds(
    [
      {
        name: "a.csv",
        text: "id,sold,fee,due,seen\na,2,$1,45292,1/2/26\nb,n/a,€2,45293,1/3/26\nc,3,$2,,",
      },
    ],
    EMPTY_WORKSPACE,
  );
  expect(columns.map(({ warning }) => warning)).toEqual([
    undefined,
    expect.stringContaining('"n/a" is not a number'),
    expect.stringContaining("different units"),
    expect.stringContaining("the spreadsheet date 2024-01-01"),
    expect.stringContaining("has a two-digit year"),
  ]);
});

test("duplicate headers are reported with their column numbers", () => {
  expect(() => importFiles({ "a.csv": "name,size,name\nx,1,y\nx,1,y" })).toThrow(
    "Columns 1 and 3 of a.csv",
  );
  expect(importFiles({ "a.csv": "id,size,,\nx,1,," }).problems).toEqual([]);
});

test("a replacement file is matched to its kind by file name", () => {
  const { changes } = importFiles({ "My tips 2026.csv": "id,tip\n1,2" });
  const findReplacement = (name, text) => findDataFileReplacement([{ name, text }], changes);
  expect(findReplacement("My tips 2026 (1).csv", "id,tip\n1,3")).toEqual({
    kinds: ["MyTip"],
    changes: new Map([["data/My-tips-2026.csv", "id,tip\n1,3"]]),
    uploadNames: new Map([["data/My-tips-2026.csv", "My tips 2026 (1).csv"]]),
  });
  expect(findReplacement("My tips 2026.json", "[]").kinds).toEqual([]);
});
