import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadWorkspace, readData, addDataFileLocations } from "..";
import { Store } from "../../kernel-sim";
import { buildLibraryWithEdit, readItems } from "../testing/files";

const STOCK_DECLARATION = "key: sku, props: { name: string, unitPrice: number, since: date }";
const EXPECTED_OBJECTS = [
  { id: "00501", name: "Tea, green", unitPrice: 1234.5, since: "2024-03-21" },
  { id: "K2", name: "Rye", unitPrice: 3.5, since: "2024-01-02" },
];

/** Parses `cells` as one column of type `type`. Returns the values, or the first problem. */
function readColumn(type: string, cells: string[], extraDeclaration = "") {
  const text = ["id,value", ...cells.map((cell, index) => `${index},"${cell}"`)].join("\n");
  const { rows, problems } = readItems(`${extraDeclaration} props: { value: ${type} }`, text);
  return problems[0] ?? rows.map((row) => row.value);
}

test.each(
  Object.entries({
    clean:
      'sku,name,unitPrice,since\n00501,"Tea, green",1234.5,2024-03-21\nK2,Rye,3.5,2024-01-02\n',
    "semicolons and decimal commas":
      "sku;name;unitPrice;since\n00501;Tea, green;1.234,50;21.03.2024\nK2;Rye;3,50;02.01.2024",
    "tabs and other letter case":
      "SKU\tName\tUnit Price\tSINCE\n00501\tTea, green\t1,234.50\t3/21/2024\nK2\tRye\t3.5\t1/2/2024\n",
    "a byte-order mark and mixed line ends":
      '\uFEFFsku,since,unit_price,name\r\n00501,2024/03/21,1 234.5,"Tea, green"\nK2,2024-01-02 00:00:00,3.50,Rye\r\n',
    "a title, empty rows and another column":
      'Stock, March,,,\n,,,,\nsku,name,bin,unitPrice,since\n\n00501,"Tea, green",7,1234.5,21 Mar 2024\n,,,,\nK2,Rye,8,3.5,"January 2, 2024"\n\n',
    "a space after each comma":
      'sku, name, unitPrice, since\n00501, "Tea, green", 1234.5, 20240321\nK2, Rye, 3.5, 02-Jan-2024\n',
    "a space after most commas":
      'sku, name, unitPrice, since\n00501,"Tea, green", 1234.5, 2024-03-21\nK2, Rye,3.5, 2024-01-02',
    "a sep line and old line ends":
      "sep=|\rsku|name|unitPrice|since\r00501|Tea, green|1234.5|2024-03-21\rK2|Rye|3.5|2024-01-02\r",
  }),
)("a file with %s parses to the same objects", (_, text) => {
  expect(readItems(STOCK_DECLARATION, text)).toEqual({ rows: EXPECTED_OBJECTS, problems: [] });
});

describe("cells", () => {
  test("are parsed according to the declared type", () => {
    expect(readColumn("string", ["007", "NULL", "", " a "])).toEqual(["007", "NULL", "", " a "]);
    expect(readColumn("integer", ["007", " -3 ", "4.0", "1,200"])).toEqual([7, -3, 4, 1200]);
    expect(readColumn("boolean", ["TRUE", "no", "Yes", "0"])).toEqual([true, false, true, false]);
    expect(readColumn("{ enum: [open, on hold] }", ["Open", "on hold"])).toEqual([
      "open",
      "on hold",
    ]);
    expect(readColumn("{ list: integer }", ["[1, 2]"])).toEqual([[1, 2]]);
  });

  test("an empty cell, NULL and a missing column parse as the default or null", () => {
    expect(readColumn("string?", ["", "NULL"])).toEqual([null, null]);
    expect(readColumn("{ type: integer, default: 5 }", ["", "NULL"])).toEqual([5, 5]);
    expect(
      readItems("props: { a: date?, b: { type: boolean, default: true } }", "id\n1").rows,
    ).toEqual([{ id: "1", a: null, b: true }]);
  });

  test("a time without a zone is UTC", () => {
    const cells = [
      "2024-03-10 02:30:00",
      "2024-03-10T04:30+02:00",
      "10 Mar 2024 2:30 AM",
      "2024-03-10 02:30:00.000000 UTC",
    ];
    expect(new Set(readColumn("datetime", cells))).toEqual(new Set(["2024-03-10T02:30:00.000Z"]));
  });

  test("currency amounts and percentages parse as in a spreadsheet", () => {
    const cells = ["$1.50", "-$2", "$-3", "($1,204.10)", " $ (5.00) ", " $-   ", "6", "$1,234"];
    expect(readColumn("{ type: decimal, scale: 2 }", cells)).toEqual([
      1.5, -2, -3, -1204.1, -5, 0, 6, 1234,
    ]);
    expect(readColumn("number", ["1.200,50 €", "-3\u00A0€", "€1.500"])).toEqual([1200.5, -3, 1500]);
    expect(readColumn("number", ["12.25-", "１２．５"])).toEqual([-12.25, 12.5]);
    expect(readColumn("number", ["CHF 1'200.50", "2 CHF"])).toEqual([1200.5, 2]);
    expect(readColumn("number", ["12.5%", "1.1 %", "0", "-100%"])).toEqual([0.125, 0.011, 0, -1]);
  });

  test.each([[["$1", "2", "€3"]], [["1", "$2", "US$3"]], [["5%", "5"]], [["5", "5%"]]])(
    "%j is rejected for mixed units",
    (cells) => expect(readColumn("number", cells).message).toContain("a different unit"),
  );

  test("a spreadsheet serial number parses as a date, unless its epoch is ambiguous", () => {
    expect(readColumn("date", ["21916", "45292", "2024-01-02"])).toEqual([
      "1960-01-01",
      "2024-01-01",
      "2024-01-02",
    ]);
    expect(readColumn("datetime", ["45292.395833333"])).toEqual(["2024-01-01T09:30:00.000Z"]);
    expect(readColumn("date", ["19723"])).toMatchObject({ code: "value-does-not-fit" });
  });

  test.each([
    ["json", "9007199254740993"],
    ["number", "EUR 9007199254740993"],
    ["number", "($5"],
    ["number", "$5%"],
    ["date", "90210"],
    ["integer", "1.5"],
    ["integer", ""],
    ["integer", "9007199254740993"],
    ["number", "9007199254740993"],
    ["number", "1,2,3"],
    ["number", "0x10"],
    ["number", "Infinity"],
    ["{ type: number, min: 0 }", "-1"],
    ["{ type: decimal, scale: 2 }", "1.005"],
    ["boolean", "maybe"],
    ["date", "2023-02-29"],
    ["date", "2024-03-10 02:30:00"],
    ["datetime", "2024-03-10 24:30"],
  ])("%s rejects %j and reports the file, line, column and value", (type, cell) => {
    const problem = readColumn(type, [cell]);
    expect(problem).toMatchObject({ code: "value-does-not-fit", file: "data/items.csv", line: 2 });
    expect(problem.message).toContain("Column value");
    expect(problem.message).toContain(cell);
  });
});

describe("an ambiguous date or number", () => {
  test("is reported as an error, not guessed", () => {
    expect(readColumn("date", ["01/02/2024", "03/04/2024"])).toMatchObject({
      code: "ambiguous-date",
      line: 2,
    });
    expect(readColumn("date", ["01/02/2024", "13/04/2024", "04/13/2024"])).toMatchObject({
      code: "ambiguous-date",
    });
    for (const cell of ["1,234", "€1.500", "$3.499", "R$ 3,499"])
      expect(readColumn("number", [cell])).toMatchObject({ code: "ambiguous-number" });
    expect(readItems("props: { n: number }", "id;n\n1;1.234").problems[0].code).toBe(
      "ambiguous-number",
    );
  });

  test("is resolved by the kind's declaration, or else by an unambiguous cell", () => {
    expect(readColumn("date", ["01/02/2024"], "dateOrder: mdy,")).toEqual(["2024-01-02"]);
    expect(readColumn("date", ["01/02/2024", "13/04/2024"])).toEqual(["2024-02-01", "2024-04-13"]);
    expect(readColumn("date", ["13/04/2024"], "dateOrder: mdy,")).toMatchObject({
      code: "value-does-not-fit",
    });
    expect(readColumn("number", ["1,234"], 'decimalMark: ",",')).toEqual([1.234]);
    expect(readColumn("number", ["1.234", "2,5"])).toEqual([1234, 2.5]);
    expect(readColumn("number", ["1.234"])).toEqual([1.234]);
  });
});

test.each([
  ["id,a\n1,x\n1,y", "duplicate-id", 3],
  ["id,a\n,x", "bad-key", 2],
  ["", "malformed-data", 1],
  ["id,a,b\n1,x,y\nExported today", "malformed-data", 3],
  ["code,a\n1,x", "missing-column", 1],
  ["id,b\n1,x", "missing-column", 1],
  ["id,A,_a\n1,x,y", "duplicate-column", 1],
  ['id,a\n1,"two\nlines"\n2,x,y', "malformed-data", 4],
  ['id,a\n1,x\n2,"open\n3,y', "malformed-data", 3],
  ["id,a\n1,x\n2", "value-does-not-fit", 3],
])("an invalid row in %j is reported, not silently dropped", (text, code, line) => {
  expect(readItems("props: { a: string }", text).problems).toMatchObject([{ code, line }]);
});

test("parsing stops after the maximum number of problems", () => {
  const { problems } = readItems("props: { a: integer }", `id,a\n${"1,x\n".repeat(1000)}`);
  expect(problems).toHaveLength(21);
  expect(problems.at(-1).code).toBe("too-many-problems");
});

test("a dangling ref is reported with its line number", () => {
  const files = buildLibraryWithEdit("data/loans.csv", "m2,", "m9,");
  const { definitions } = loadWorkspace(files);
  const problems = new Store(definitions, readData(definitions, files).rows).findDanglingRefs();
  expect(addDataFileLocations(problems, definitions, files)).toMatchObject([
    { file: "data/loans.csv", line: 3 },
  ]);
});

describe("JSON", () => {
  const readJsonItems = (props: string, text: string) =>
    readItems(`props: ${props}`, text, "data/items.json");

  test("preserves strings and all digits of an id", () => {
    const text =
      '[{"ID": 9007199254740993, "note": "", "n": "12"}, {"ID": "__proto__", "note": "NULL", "n": null}]';
    expect(
      readJsonItems("{ note: string?, n: integer?, constructor: string? }", text).rows,
    ).toEqual([
      { id: "9007199254740993", note: "", n: 12, constructor: null },
      { id: "__proto__", note: "NULL", n: null, constructor: null },
    ]);
  });

  test("rejects an unsafe integer that a json prop would convert to text", () => {
    const text =
      '[{"id": 1, "Extra": ["9007199254740993"]},\n{"id": 2, "Extra": [9007199254740993]}]';
    expect(readJsonItems("{ extra: json }", text).problems).toMatchObject([
      { code: "value-does-not-fit", line: 2 },
    ]);
    expect(readJsonItems("{ extra: { list: string } }", text).rows[1].extra).toEqual([
      "9007199254740993",
    ]);
  });

  test.each([
    ['[\n{"id": "[1,\\"", "n": 1},\n{"id": 2, "n": 9007199254740993}]', "value-does-not-fit", 3],
    ['[\n{"id": 1, "n": 1},\n7]', "malformed-data", 3],
    ['[\n{"id": 1 "n": 1}]', "malformed-data", 2],
    ['[\n{"id": 1, "n": 1},\n{"id": 2, "n": NaN},\n{"id": 3, "n": 3}]', "malformed-data", 3],
    ['[\noops, {"id": 1, "n": 1}, {"id": 2, "n": 2}, {"id": 3, "n": 3}]', "malformed-data", 2],
    ['[\n{"id": 1, "n": 1},\n', "malformed-data", 3],
    ['{"rows": []}', "malformed-data", 1],
    [`[{"id": 1, "n": ${"[".repeat(50_000)}${"]".repeat(50_000)}}]`, "malformed-data", 1],
  ])("reports the line of an error (%#)", (text, code, line) => {
    expect(readJsonItems("{ n: integer }", text).problems).toMatchObject([{ code, line }]);
  });
});

test("quoted text round-trips with any delimiter and line ending", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;|\t"\n\ré'.split("")) });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(cell, cell)),
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("\n", "\r\n"),
      (cellPairs, delimiter, lineEnding) => {
        const lines = cellPairs.map((cellPair, id) => [
          id,
          ...cellPair.map((text) => `"${text.replaceAll('"', '""')}"`),
        ]);
        const text = [["id", "a", "b"], ...lines]
          .map((cells) => cells.join(delimiter) + lineEnding)
          .join("");
        const rows = cellPairs.map(([firstCell, secondCell], id) => ({
          id: String(id),
          a: firstCell,
          b: secondCell,
        }));
        expect(readItems("props: { a: string, b: string }", text)).toEqual({ rows, problems: [] });
      },
    ),
  );
});
