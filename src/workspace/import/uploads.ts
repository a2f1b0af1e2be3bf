import { Halt } from "../../kernel-sim";
import { decodeText } from "../files";
import type { UploadedFile } from "./proposal";

/** Decodes an imported file. An Excel workbook yields one CSV file per non-empty sheet. */
export async function readUploads(name: string, bytes: Uint8Array): Promise<UploadedFile[]> {
  if (/\.xls[xm]$/i.test(name))
    return (await import("./workbook")).convertWorkbookToCsv(name, bytes);
  if (!/\.(xlsb?|ods|numbers)$/i.test(name)) return [{ name, text: decodeText(name, bytes) }];
  const message = `${name} has an unsupported file format.`;
  const fix = 'Save it as .xlsx or as "CSV UTF-8".';
  throw new Halt("invalid", { code: "malformed-data", message, fix, file: name });
}
