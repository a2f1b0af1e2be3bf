import { formatValueForError } from "../../json";
import { suggestName } from "../../problem";
import type { ValueType } from "../scope";
import type { ExpressionDiagnostic } from "../span";
import { describeValueType, getTypeFamily, canBeFamily } from "../value-type";
import type { Term } from "./term";

export type UnlocatedDiagnostic = Pick<ExpressionDiagnostic, "code" | "message" | "fix">;

/**
 * Returns a diagnostic if no value of type `actualType` is assignable to `expectedType`. Mismatches
 * that depend on the value (`null`, a fraction, a string that is not a date) are checked at run
 * time.
 */
export function findStaticTypeMismatch(
  subjectLabel: string,
  actualType: ValueType,
  expectedType: ValueType,
): UnlocatedDiagnostic | undefined {
  if (isAssignable(actualType, expectedType)) return undefined;
  const fix = suggestConversion(actualType, expectedType);
  return {
    code: "type-mismatch",
    message: `${subjectLabel} has type ${describeValueType(actualType)}, but ${describeValueType(expectedType)} is expected.`,
    ...(fix && { fix }),
  };
}

function isAssignable(actualType: ValueType, expectedType: ValueType): boolean {
  if (actualType.type === "json" || expectedType.type === "json") return true;
  if (actualType.type === "null")
    return expectedType.optional === true || expectedType.type === "null";
  if (actualType.type === "list" && expectedType.type === "list")
    return isAssignable(actualType.of, expectedType.of);
  if (actualType.type === "object" && expectedType.type === "object")
    return actualType.kind === expectedType.kind;
  if (actualType.type === "props" && expectedType.type === "props") {
    return [...expectedType.props].every(([name, type]) => {
      const actualProp = actualType.props.get(name);
      return actualProp === undefined ? canBeOmitted(type) : isAssignable(actualProp, type);
    });
  }
  return getTypeFamily(actualType) === getTypeFamily(expectedType);
}

export function canBeOmitted(type: ValueType): boolean {
  return type.optional === true || ("default" in type && type.default !== undefined);
}

/**
 * Returns a fix hint for converting `actualType` to `expectedType`, if there is a standard
 * conversion.
 */
export function suggestConversion(
  actualType: ValueType,
  expectedType: ValueType,
): string | undefined {
  if (canBeFamily(expectedType, "string")) {
    if (actualType.type === "object") return "Add .id to use the object's id.";
    if (canBeFamily(actualType, "number", "boolean")) return "Convert it with string(…).";
  }
  if (canBeFamily(expectedType, "number") && canBeFamily(actualType, "string"))
    return "Convert it with double(…).";
  if (canBeFamily(expectedType, "number") && canBeFamily(actualType, "list"))
    return "Use size(…) or .sum().";
  if (expectedType.type !== "boolean") return undefined;
  return actualType.type === "list" ? "Test its size: size(…) > 0." : "Compare it with a value.";
}

/** Returns a diagnostic if `term` is a string literal that is not a value of the enum `type`. */
export function findInvalidEnumLiteral(
  term: Term,
  type: ValueType,
): UnlocatedDiagnostic | undefined {
  if (type.type !== "enum" || term.form !== "literal" || typeof term.value !== "string") return;
  if (type.values.includes(term.value)) return;
  return {
    code: "type-mismatch",
    message: `${formatValueForError(term.value)} is not one of ${type.values.join(", ")}.`,
    fix: suggestName(term.value, type.values),
  };
}
