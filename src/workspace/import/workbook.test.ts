import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readUploads } from ".";

// Written by openpyxl: two non-empty sheets and an empty one.
const WORKBOOK_BYTES = readFileSync(new URL("fixtures/tastings.xlsx", import.meta.url));

test("each non-empty sheet becomes a CSV file of its stored values, regardless of cell format", async () => {
  expect(await readUploads("Book1.xlsx", WORKBOOK_BYTES)).toEqual([
    { name: "Tasters.csv", text: 'Taster ID,Name\n007,"Ada; ""A"""\n008,Lin\n' },
    {
      name: "Tastings.csv",
      text: `Spring,,,,,,,
,,,,,,,
id,Taster ID,Day,Poured,Start,Price,Off,Paid
1,007,2026-02-01,2026-02-01 09:30:00,09:30:00,3.3,0.125,true
2,008,2026-02-03,,,1200,0,false
`,
    },
  ]);
});

test("an error cell and a zero-padded number keep their displayed text", async () => {
  const archiveFiles = unzipSync(WORKBOOK_BYTES);
  const replaceInPart = (name, searchText, replacementText) =>
    (archiveFiles[name] = strToU8(
      strFromU8(archiveFiles[name]).replace(searchText, replacementText),
    ));
  const formatCodes = ["00000", "000\\-0000", "0.00"];
  replaceInPart(
    "xl/styles.xml",
    /<numFmts.*<\/numFmts>/,
    `<numFmts>${formatCodes.map((code, formatIndex) => `<numFmt numFmtId="17${formatIndex}" formatCode="${code}"/>`).join("")}</numFmts>`,
  );
  replaceInPart(
    "xl/styles.xml",
    /<\/cellXfs>/,
    `${formatCodes.map((_, formatIndex) => `<xf numFmtId="17${formatIndex}"/>`).join("")}</cellXfs>`,
  );
  const firstStyleIndex =
    strFromU8(archiveFiles["xl/styles.xml"]).split("<cellXfs")[1].split("<xf ").length - 4;
  const cells = [
    `<c r="A1" s="${firstStyleIndex}"><v>501</v></c>`,
    `<c r="B1" s="${firstStyleIndex}" t="n"><v>123456</v></c>`,
    `<c r="C1" s="${firstStyleIndex + 1}"><f>1+4</f><v>5</v></c>`,
    `<c r="D1" s="${firstStyleIndex + 2}"><v>7</v></c>`,
    `<c r="E1" t="e"><f t="shared" si="0"/><v>#N/A</v></c>`,
  ];
  replaceInPart("xl/worksheets/sheet1.xml", /<dimension[^>]*>/, "");
  replaceInPart(
    "xl/worksheets/sheet1.xml",
    /<sheetData>.*<\/sheetData>/,
    `<sheetData><row r="1">${cells.join("")}</row></sheetData>`,
  );
  const [sheet] = await readUploads("Book1.xlsx", zipSync(archiveFiles));
  expect(sheet.text).toBe("00501,123456,000-0005,7,#N/A\n");
});

test.each([
  ["cut.xlsx", WORKBOOK_BYTES.subarray(0, 2000), "is corrupt"],
  ["text.xlsx", new TextEncoder().encode("id\n1"), "is not a workbook"],
  ["old.xls", WORKBOOK_BYTES, "unsupported file format"],
])("%s is rejected with an error that names the file", async (name, bytes, cause) => {
  await expect(readUploads(name, bytes)).rejects.toThrow(new RegExp(`${name} .*${cause}`));
});

test("a workbook whose uncompressed size exceeds the limit is rejected before decompression", async () => {
  const oversizedZip = Buffer.from(zipSync({ "a.xml": randomBytes(300_000) }));
  oversizedZip.writeUInt32LE(260_000_000, oversizedZip.lastIndexOf("PK\x01\x02") + 24);
  await expect(readUploads("huge.xlsx", oversizedZip)).rejects.toThrow("unpacks to more than");
});
