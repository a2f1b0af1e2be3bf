import { isList, isObject, type Json, type Type } from "../../kernel-sim";
import { readBoolean } from "../data/cell/cell-reader";
import { DATE_ORDERS, DECIMAL_MARKS } from "../data/cell/conventions";
import {
  toDateIfMidnight,
  isUnambiguousSerialDate,
  readDatetime,
  readSerialDate,
  type DateOrder,
} from "../data/cell/dates";
import { areUnitsCompatible } from "../data/cell/number-cell";
import { hasPrecisionLoss, readNumber, splitUnit } from "../data/cell/numbers";
import { hasWord, isCodeHeader, isDateHeader } from "./names";

const MAX_ENUM_VALUES = 12;
export const MONEY_HEADER_PATTERN =
  /^(price|amount|cost|total|fee|balance|salary|freight|tax|revenue)$/;

/** Infers a type from JSON `values`. Returns `undefined` if it must be inferred from their text. */
export function inferTypeFromValues(header: string, values: readonly Json[]): Type | undefined {
  if (values.length === 0) return undefined;
  if (values.every((value) => typeof value === "boolean")) return { type: "boolean" };
  if (values.every((value) => typeof value === "number")) {
    if (isDateHeader(header) && inferDateType(header, values.map(String))) return undefined;
    if (!values.every(Number.isSafeInteger)) return { type: "number" };
    return { type: isCodeHeader(header) ? "string" : "integer" };
  }
  if (values.every(isList)) {
    const items = values.flat();
    const isText = items.every((item) => typeof item === "string");
    const itemType = isText ? undefined : inferTypeFromValues("", items);
    return { type: "list", of: itemType ?? { type: isText ? "string" : "json" } };
  }
  const isCompound = (value: Json): boolean =>
    isList(value) || isObject(value) || typeof value === "boolean";
  return values.some(isCompound) ? { type: "json" } : undefined;
}

export function inferTypeFromText(
  header: string,
  cellTexts: readonly string[],
  nonEmptyCount: number,
  isJson: boolean,
): Type {
  if (cellTexts.length === 0) return { type: "string" };
  // JSON has native numbers and booleans, so a quoted value is text, except for an amount like $5.
  const isQuoted = isJson && cellTexts.some((text) => splitUnit(text).unit === undefined);
  const primitiveType = isQuoted
    ? undefined
    : (inferBooleanType(header, cellTexts) ?? inferNumberType(header, cellTexts));
  const temporalType = isCodeHeader(header) ? undefined : inferDateType(header, cellTexts);
  return (
    primitiveType ??
    temporalType ??
    inferEnumType(header, cellTexts, nonEmptyCount) ?? { type: "string" }
  );
}

function inferBooleanType(header: string, cellTexts: readonly string[]): Type | undefined {
  if (!cellTexts.every((text) => readBoolean(text) !== undefined)) return undefined;
  const flagHeaderPattern = /^(is|has|can)$|ed$|able$|^(active|paid|done|open|valid|flag)$/;
  const isDigits = cellTexts.every((text) => /^\d$/.test(text));
  return !isDigits || (hasWord(header, flagHeaderPattern) && !isCodeHeader(header))
    ? { type: "boolean" }
    : undefined;
}

function inferNumberType(header: string, cellTexts: readonly string[]): Type | undefined {
  if (isCodeHeader(header) || cellTexts.some((text) => /^(0\d|\+\d{7})/.test(text)))
    return undefined;
  const canBeDates = isDateHeader(header) || hasWord(header, /^(day|on|at)$/);
  if (canBeDates && inferDateType(header, cellTexts)) return undefined;
  const decimalMarks = DECIMAL_MARKS.filter((decimalMark) =>
    cellTexts.every((text) => {
      const parsedNumber = readNumber(text, decimalMark);
      return parsedNumber !== undefined && !hasPrecisionLoss(text, parsedNumber);
    }),
  );
  const [decimalMark] = decimalMarks;
  if (decimalMark === undefined || findUnitConflict(cellTexts)) return undefined;

  const quantities = cellTexts.map(splitUnit);
  const unit = quantities.find((quantity) => quantity.unit !== undefined)?.unit;
  if (unit === "%") return { type: "number", description: "A fraction: 5% is 0.05" };
  // If every cell has the form (1) or 1-, they are labels, not negative numbers.
  if (unit === undefined && cellTexts.every((text) => /[)-]$/.test(text))) return undefined;
  const hasScaleWithin = (maxScale: number, decimalMark: string): boolean =>
    quantities.every(
      ({ numberText }) =>
        !/e/i.test(numberText) &&
        (numberText.split(decimalMark)[1]?.replace(/[)-]$/, "").length ?? -1) <= maxScale,
    );
  if (
    unit === undefined &&
    decimalMarks.every((candidateMark) => hasScaleWithin(-1, candidateMark))
  )
    return { type: "integer" };
  const isMoney = unit !== undefined || hasWord(header, MONEY_HEADER_PATTERN);
  const hasCents =
    hasScaleWithin(2, decimalMark) &&
    cellTexts.every((text) => Math.abs(readNumber(text, decimalMark) ?? 0) < 1e12);
  const type: Type = isMoney && hasCents ? { type: "decimal", scale: 2 } : { type: "number" };
  return unit === undefined ? type : { ...type, description: `In ${unit}` };
}

/** Finds two amounts with incompatible units, such as $5 and €5. */
export function findUnitConflict(cellTexts: readonly string[]): [string, string] | undefined {
  const nonZeroTexts = cellTexts.filter((text) => /[1-9]/.test(text));
  const firstAmount = nonZeroTexts.find((text) => splitUnit(text).unit !== undefined);
  if (firstAmount === undefined) return undefined;
  const { unit } = splitUnit(firstAmount);
  const conflictingAmount = nonZeroTexts.find(
    (text) => !areUnitsCompatible(unit, splitUnit(text).unit),
  );
  return conflictingAmount === undefined ? undefined : [firstAmount, conflictingAmount];
}

function inferDateType(header: string, cellTexts: readonly string[]): Type | undefined {
  const hasSerials = isDateHeader(header) && cellTexts.some(isUnambiguousSerialDate);
  const parseDatetime = (text: string, dateOrder: DateOrder): string | undefined =>
    readDatetime(text, dateOrder) ?? (hasSerials ? readSerialDate(text) : undefined);
  const dateOrder = DATE_ORDERS.find((candidateOrder) =>
    cellTexts.every((text) => parseDatetime(text, candidateOrder)),
  );
  if (dateOrder === undefined) return undefined;
  return {
    type: cellTexts.every((text) => toDateIfMidnight(parseDatetime(text, dateOrder) ?? ""))
      ? "date"
      : "datetime",
  };
}

function inferEnumType(
  header: string,
  cellTexts: readonly string[],
  nonEmptyCount: number,
): Type | undefined {
  if (cellTexts.length < 2 || cellTexts.length > MAX_ENUM_VALUES || isCodeHeader(header))
    return undefined;
  // Names, addresses and free text are open-ended, even if there are few distinct values so far.
  if (
    cellTexts.some((text) => text.length > 30) ||
    hasWord(header, /^(name|city|country|email|address|note|notes)$/)
  ) {
    return undefined;
  }
  const isEnumHeader = hasWord(
    header,
    /^(status|state|type|kind|category|priority|stage|tier|level|size|role)$/,
  );
  return nonEmptyCount >= cellTexts.length * (isEnumHeader ? 1.5 : 4)
    ? { type: "enum", values: cellTexts }
    : undefined;
}
