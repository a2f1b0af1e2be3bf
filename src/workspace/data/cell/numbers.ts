import type { DataSource } from "../../../kernel-sim";

export type DecimalMark = NonNullable<DataSource["decimalMark"]>;

/**
 * Matches digits with optional thousands separators (Western or Indian), a fraction and an
 * exponent.
 */
function buildNumberPattern(decimalMark: string, groupSeparator: string): RegExp {
  const groupedDigits = `[1-9]\\d{0,2}(?:[${groupSeparator} '’\\u00A0\\u2009\\u202F]\\d{2,3})*[${groupSeparator} '’\\u00A0\\u2009\\u202F]\\d{3}`;
  return new RegExp(
    `^([-+−]?)(${groupedDigits}|\\d*)(?:[${decimalMark}](\\d*))?(?:[eE]([-+]?\\d+))?$`,
  );
}

const NUMBER_PATTERNS = { ".": buildNumberPattern(".", ","), ",": buildNumberPattern(",", ".") };

/** A currency symbol with an optional country prefix, a common currency code, or a percent sign. */
const UNIT_PATTERN =
  /[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr\.?|zł|Kč|%/u;
const UNIT_PREFIX_PATTERN = new RegExp(`^([-−(]?)(?!%)(${UNIT_PATTERN.source})\\s*(.*)$`, "u");
const UNIT_SUFFIX_PATTERN = new RegExp(`^(.*?)\\s*(${UNIT_PATTERN.source})(\\)?)$`, "u");
const MAX_NUMBER_LENGTH = 400;

/** Splits `-$1.50` into `-1.50` and `$`. */
export function splitUnit(text: string): { numberText: string; unit?: string } {
  if (text.length > MAX_NUMBER_LENGTH || /^[-\d.,]*$/.test(text)) return { numberText: text };
  const [, sign, prefixUnit, remainingText] = UNIT_PREFIX_PATTERN.exec(text) ?? [];
  if (prefixUnit !== undefined) return { numberText: `${sign}${remainingText}`, unit: prefixUnit };
  const [, leadingText, suffixUnit, closingParenthesis] = UNIT_SUFFIX_PATTERN.exec(text) ?? [];
  return suffixUnit === undefined
    ? { numberText: text }
    : { numberText: `${leadingText}${closingParenthesis}`, unit: suffixUnit };
}

/**
 * Parses `text` as a number with the decimal mark `decimalMark`, or returns `undefined`. As in a
 * spreadsheet, `5%` is 0.05, `($5)` and `5-` are -5 and `$ -` is 0.
 */
export function readNumber(text: string, decimalMark: DecimalMark): number | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  const { numberText, unit } = splitUnit(text);
  if (unit !== undefined && numberText === "-") return 0;
  const normalizedText = numberText.replace(/[！-～]/g, (fullWidthChar) =>
    fullWidthChar.normalize("NFKC"),
  );
  const numberMatch = NUMBER_PATTERNS[decimalMark].exec(
    normalizedText.replace(/^\((.*)\)$|^(.*\d)-$/, "-$1$2"),
  );
  if (numberMatch === null) return undefined;
  const [, sign, integerPart = "", fractionDigits = "", exponent = "0"] = numberMatch;
  if (integerPart === "" && fractionDigits === "") return undefined;
  const adjustedExponent = Number(exponent) - (unit === "%" ? 2 : 0);
  const parsedNumber = Number(
    `${integerPart.replace(/\D/g, "")}.${fractionDigits}e${adjustedExponent}`,
  );
  if (!Number.isFinite(parsedNumber)) return undefined;
  return sign === "" || sign === "+" ? parsedNumber : 0 - parsedNumber;
}

/**
 * Whether `parsedNumber` is outside the safe integer range and `text` is not in exponent notation.
 */
export function hasPrecisionLoss(text: string, parsedNumber: number): boolean {
  return Math.abs(parsedNumber) > Number.MAX_SAFE_INTEGER && !/[\d.,]e[-+]?\d/i.test(text);
}
