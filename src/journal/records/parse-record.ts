import { Halt, type ActRecord, type SourceLocation } from "../../kernel-sim";
import { getJsonErrorOffset } from "../../workspace";
import type { PortableRecord } from "./portable-record";
import { validateRecord } from "./record-schema";

/** Close to the engine's maximum string length. */
const MAX_RECORD_LENGTH = 500_000_000;

/**
 * Parses the text of a record file.
 * @throws {Halt} `invalid`, with the location or field of the first error.
 */
export function parseRecord(text: string): ActRecord | PortableRecord {
  if (text.length > MAX_RECORD_LENGTH)
    throw createInvalidRecordError(`it is longer than ${MAX_RECORD_LENGTH} characters.`);
  const jsonText = text.replace(/^\uFEFF/, "");
  try {
    return validateRecord(JSON.parse(jsonText));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw createInvalidRecordError(error.message, locateSyntaxError(jsonText, error));
  }
}

function createInvalidRecordError(
  reason: string,
  location: SourceLocation = { line: 1, column: 1 },
): Halt {
  return new Halt("invalid", {
    code: "not-a-record",
    message: `Invalid Ringside record: ${reason}`,
    fix: "Export the record again from its source.",
    ...location,
  });
}

function locateSyntaxError(text: string, error: SyntaxError): SourceLocation {
  const lines = text.slice(0, getJsonErrorOffset(text, error)).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
