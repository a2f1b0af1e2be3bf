import { formatValueForError, type Json, type Type } from "../../../kernel-sim";
import { createCellError, type ColumnContext } from "./column-context";
import { hasPrecisionLoss, readNumber, splitUnit } from "./numbers";

/** Creates the parser for one numeric column. It returns non-numeric text unchanged. */
export function createNumberParser(type: Type, column: ColumnContext): (text: string) => Json {
  const assertCompatibleUnit = createUnitAssertion(column);
  return (text) => {
    const parsedNumber = parseNumber(text, type, column);
    if (parsedNumber === undefined) return text;
    if (parsedNumber !== 0) assertCompatibleUnit(text);
    if (!hasPrecisionLoss(text, parsedNumber)) return parsedNumber;
    const cause = `is too large to represent exactly: ${text}`;
    throw createCellError(
      column,
      "value-does-not-fit",
      cause,
      "Declare it as a string to keep every digit.",
    );
  };
}

/**
 * Whether numbers with units `a` and `b` can be added. `5` is compatible with `$5`, but not with
 * `5%`.
 */
export function areUnitsCompatible(a: string | undefined, b: string | undefined): boolean {
  return a === b || ((a === undefined || b === undefined) && (a ?? b) !== "%");
}

function createUnitAssertion(column: ColumnContext): (text: string) => void {
  let referenceCell: { text: string; unit?: string } | undefined;
  return (text) => {
    const { unit } = splitUnit(text);
    if (referenceCell !== undefined && !areUnitsCompatible(referenceCell.unit, unit)) {
      const cause = `contains ${formatValueForError(text)}, but an earlier cell, ${formatValueForError(referenceCell.text)}, has a different unit`;
      const fix = "Use one unit in the column, or declare it as a string.";
      throw createCellError(column, "value-does-not-fit", cause, fix);
    }
    if (referenceCell === undefined || (unit !== referenceCell.unit && unit !== undefined))
      referenceCell = { text, unit };
  };
}

function parseNumber(text: string, type: Type, column: ColumnContext): number | undefined {
  const { decimalMark } = column.declaredConventions;
  // Fast path for the common formats, whose value does not depend on the file's other cells.
  if (decimalMark !== "," && /^-?\d{1,15}(?:\.(?:\d\d?|\d{4,}))?$/.test(text)) return Number(text);
  if (decimalMark !== undefined) return readNumber(text, decimalMark);

  const [pointValue, commaValue] = [readNumber(text, "."), readNumber(text, ",")];
  if (pointValue === undefined || commaValue === undefined || pointValue === commaValue)
    return pointValue ?? commaValue;
  const mark = column.inferConventions().decimalMark ?? guessDecimalMark(text, type, column);
  if (mark !== undefined) return mark === "." ? pointValue : commaValue;
  const cause = `contains ${formatValueForError(text)}, which could be ${pointValue} or ${commaValue}`;
  const fix = `Add decimalMark: "." to the kind for ${pointValue}, or decimalMark: "," for ${commaValue}.`;
  throw createCellError(column, "ambiguous-number", cause, fix);
}

/**
 * Guesses the decimal mark of `1.234` or `1,234` when no other cell determines it. Returns
 * `undefined` unless only one interpretation is plausible.
 */
function guessDecimalMark(text: string, type: Type, { delimiter }: ColumnContext): "." | undefined {
  // Locales with a decimal comma use a semicolon as the delimiter.
  if (delimiter?.startsWith(";")) return undefined;
  const { unit = "%" } = splitUnit(text);
  if (unit !== "%") return /^\D?[$£].*,/.test(text) && unit.length === 1 ? "." : undefined;
  return text.includes(",") === (type.type === "integer") ? "." : undefined;
}
