import { unzipSync, zipSync, type UnzipFileInfo } from "fflate";
import Papa from "papaparse";
import readWorkbook, { type CellValue, type Sheet } from "read-excel-file/universal";
import { Halt } from "../../kernel-sim";
import { MAX_DATA_LENGTH } from "../data/sheet";
import type { UploadedFile } from "./proposal";
import { applyCellFormats } from "./formatted-cells";

/** The default sheet names of spreadsheet programs, in several languages. */
const DEFAULT_SHEET_NAME_PATTERN =
  /^(sheet|tabelle|feuil|feuille|hoja|foglio|blad|planilha|ark|лист) ?\d*$/i;

/** Converts each non-empty sheet to a CSV file. A formula yields its last saved value. */
export async function convertWorkbookToCsv(
  file: string,
  bytes: Uint8Array,
): Promise<UploadedFile[]> {
  const createWorkbookError = (cause: string, fix: string): Halt =>
    new Halt("invalid", { code: "malformed-data", message: `${file} ${cause}.`, fix, file });
  const allSheets = await parseWorkbook(file, bytes).catch((error: unknown) => {
    if (error instanceof Halt) throw error;
    throw createWorkbookError(
      "is corrupt, is password-protected, or is not a workbook",
      "Save it again as .xlsx, with no password.",
    );
  });
  const sheets = allSheets.filter(({ data }) =>
    data.some((row) => row.some((cell) => cell !== null)),
  );
  if (sheets.length === 0)
    throw createWorkbookError("is empty", "Add a header row with the column names to a sheet.");

  const workbookName = file.replace(/\.\w+$/, "");
  return sheets.map(({ sheet, data }) => ({
    name: `${sheets.length === 1 && DEFAULT_SHEET_NAME_PATTERN.test(sheet) ? workbookName : sheet}.csv`,
    text: `${Papa.unparse(
      data.map((row) => row.map(toCellText)),
      { newline: "\n", quotes: (cell: string) => /[;|\t]/.test(cell) },
    )}\n`,
  }));
}

/**
 * The library decompresses a zip without a size limit, so extract the XML here and pass it
 * uncompressed.
 */
async function parseWorkbook(file: string, bytes: Uint8Array): Promise<Sheet<string>[]> {
  let totalSize = 0;
  const shouldExtract = ({ name, originalSize }: UnzipFileInfo): boolean => {
    if (!/\.(xml|rels)$/.test(name)) return false;
    if ((totalSize += originalSize) <= MAX_DATA_LENGTH) return true;
    const message = `${file} unpacks to more than ${MAX_DATA_LENGTH} bytes.`;
    throw new Halt("invalid", {
      code: "file-too-large",
      message,
      fix: "Save each sheet as CSV.",
      file,
    });
  };
  const uncompressedZip = zipSync(applyCellFormats(unzipSync(bytes, { filter: shouldExtract })), {
    level: 0,
  });
  return readWorkbook(uncompressedZip, { trim: false, parseNumber: roundToDisplayPrecision });
}

/** A spreadsheet displays 15 significant digits, but stores 1.1 * 3 as 3.3000000000000003. */
function roundToDisplayPrecision(storedValue: string): string {
  return /^-?\d+$/.test(storedValue)
    ? storedValue
    : String(Number(Number(storedValue).toPrecision(15)));
}

function toCellText(cell: CellValue<string> | null): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  const [dateText = "", timeText = ""] = new Date(Math.round(cell.getTime() / 1000) * 1000)
    .toISOString()
    .split(/[T.]/);
  // A time without a date is stored on the spreadsheet's epoch day.
  if (dateText < "1900" || dateText === "1904-01-01") return timeText;
  return timeText === "00:00:00" ? dateText : `${dateText} ${timeText}`;
}
