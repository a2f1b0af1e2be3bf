import { Halt } from "../../kernel-sim";
import { openCsvSheet } from "./csv-sheet";
import { openJsonSheet } from "./json-sheet";
import { MAX_DATA_LENGTH, type DataSheet } from "./sheet";

/** Opens a data file. `expectedHeaders` are used to detect the header row of a CSV file. */
export function openSheet(
  file: string,
  text: string,
  expectedHeaders: readonly string[] = [],
): DataSheet {
  if (text.length > MAX_DATA_LENGTH) {
    const message = `${file} has more than ${MAX_DATA_LENGTH} characters.`;
    throw new Halt("invalid", {
      code: "file-too-large",
      message,
      fix: "Split it into smaller files.",
      file,
    });
  }
  const body = text.replace(/^\uFEFF+/, "");
  return /\.json$/i.test(file)
    ? openJsonSheet(file, body)
    : openCsvSheet(file, body, expectedHeaders);
}
