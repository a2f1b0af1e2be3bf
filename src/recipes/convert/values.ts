import {
  ANY_TYPE,
  getExpressionText,
  getTypeFamily,
  isList,
  isObject,
  unescapeTemplateString,
  type Json,
  type Term,
  type Type,
  type ValueType,
} from "../../kernel-sim";
import { emitFreshValue } from "./objects";
import { emitRoundToScale } from "./operators";
import { GUARD_BY_FAMILY } from "./helper-sources";
import {
  formatMemberAccess,
  emitArrowFunction,
  emitCast,
  createTsExpression,
  formatPropertyKey,
  emitArrayLiteral,
  emitLiteral,
  emitMethodCall,
  emitObjectLiteral,
  formatOperand,
  type TsExpression,
} from "./syntax";
import type { EmitContext } from "./emit-context";

/** Emits the expression at a template's `path`; `emitTerm` converts its term to code. */
export type TemplateExpressionEmitter = (
  path: string,
  emitTerm: (term: Term) => TsExpression,
) => TsExpression;

/**
 * Emits `template` as a value that TypeScript accepts as `type`. With `fillDefaults`, omitted
 * fields get their defaults: the kernel fills them in for a Function that it runs, but not for an
 * imported one.
 */
export function emitTemplateValue(
  context: EmitContext,
  template: Json,
  type: Type,
  emitExpressionAtPath: TemplateExpressionEmitter,
  fillDefaults: boolean,
): TsExpression {
  const emitNode = (value: Json, path: string, expectedType: Type): TsExpression => {
    const getChildPath = (key: string | number): string =>
      path === "" ? String(key) : `${path}.${key}`;
    if (getExpressionText(value) !== undefined)
      return emitExpressionAtPath(path, (term) => emitCoercedTerm(context, term, expectedType));
    if (isList(value)) {
      return emitArrayLiteral(
        value.map((item, index) =>
          emitNode(
            item,
            getChildPath(index),
            expectedType.type === "list" ? expectedType.of : ANY_TYPE,
          ),
        ),
      );
    }
    if (!isObject(value))
      return emitLiteral(typeof value === "string" ? unescapeTemplateString(value) : value);
    const fields = expectedType.type === "props" ? expectedType.props : new Map<string, Type>();
    const providedEntries = Object.entries(value).map(
      ([key, child]) =>
        [
          formatPropertyKey(key),
          emitNode(child, getChildPath(key), fields.get(key) ?? ANY_TYPE),
        ] as const,
    );
    const omittedFields = fillDefaults
      ? [...fields].filter(([key]) => !Object.hasOwn(value, key))
      : [];
    return emitObjectLiteral([
      ...providedEntries,
      ...omittedFields.map(
        ([key, field]) => [formatPropertyKey(key), emitDefaultValue(field)] as const,
      ),
    ]);
  };
  return emitNode(template, "", type);
}

function emitDefaultValue(type: Type): TsExpression {
  return createTsExpression(JSON.stringify(type.default ?? null));
}

/**
 * Normalizes an imported Function's result as the kernel would: fills in defaults and rounds
 * decimals.
 */
export function emitNormalizedOutput(
  context: EmitContext,
  value: TsExpression,
  type: Type | undefined,
): TsExpression {
  if (type === undefined) return value;
  const normalizedExpression = emitNormalizedValue(context, createTsExpression("value"), type);
  if (normalizedExpression.text === "value") return value;
  if (type.type === "decimal" && !type.optional) return emitRoundToScale(context, value, type);
  return createTsExpression(
    `${emitMethodCall(emitArrayLiteral([value]), "map", emitArrowFunction("value", normalizedExpression)).text}[0]!`,
  );
}

function emitNormalizedValue(context: EmitContext, value: TsExpression, type: Type): TsExpression {
  const emitNonNullValue = (): TsExpression => {
    if (type.type === "list") {
      const item = emitNormalizedValue(context, createTsExpression("value"), type.of);
      return item.text === "value"
        ? value
        : emitMethodCall(value, "map", emitArrowFunction("value", item));
    }
    if (type.type !== "props") return emitRoundToScale(context, value, type);
    const propertyTexts = [...type.props].map(([key, field]) => {
      const member = createTsExpression(formatMemberAccess(formatOperand(value), key));
      const completeValue = emitNormalizedValue(context, member, field);
      if (!field.optional && field.default === undefined)
        return { key, part: completeValue, isUnchanged: completeValue === member };
      return {
        key,
        part: createTsExpression(
          `${member.text} === undefined ? ${emitDefaultValue(field).text} : ${completeValue.text}`,
          "?:",
        ),
        isUnchanged: false,
      };
    });
    return propertyTexts.every(({ isUnchanged }) => isUnchanged)
      ? value
      : emitObjectLiteral(propertyTexts.map(({ key, part }) => [formatPropertyKey(key), part]));
  };
  const completeValue = emitNonNullValue();
  return completeValue === value || !type.optional
    ? completeValue
    : createTsExpression(`${value.text} === null ? null : ${completeValue.text}`, "?:");
}

/**
 * Adds a guard or a cast where TypeScript is stricter than the recipe checker. The kernel validates
 * each value in either case.
 */
function emitCoercedTerm(context: EmitContext, term: Term, expectedType: Type): TsExpression {
  const value = emitFreshValue(context, term);
  if (term.form === "literal" || isAssignable(term.type, expectedType)) return value;
  if (isAssignable({ ...term.type, optional: false }, expectedType))
    return context.file.callHelper("requireValue", value);
  const family = getTypeFamily(expectedType);
  if (expectedType.type === "enum" && getTypeFamily(term.type) === "string" && !term.type.optional)
    return emitCast(
      value,
      expectedType.values.map((enumValue) => JSON.stringify(enumValue)).join(" | "),
    );
  const isPrimitive = family === "number" || family === "string" || family === "boolean";
  return isPrimitive && expectedType.type !== "enum" && !expectedType.optional
    ? context.file.callHelper(GUARD_BY_FAMILY[family], value)
    : emitCast(value, "never");
}

function isAssignable(actualType: ValueType, expectedType: Type): boolean {
  if (actualType.type === "json") return false;
  if (expectedType.type === "json") return true;
  if (actualType.type === "null" || actualType.optional) {
    if (!expectedType.optional || actualType.type === "null") return expectedType.optional === true;
  }
  if (expectedType.type === "enum")
    return (
      actualType.type === "enum" &&
      actualType.values.every((enumValue) => expectedType.values.includes(enumValue))
    );
  if (expectedType.type === "list")
    return actualType.type === "list" && isAssignable(actualType.of, expectedType.of);
  if (expectedType.type !== "props") return true;
  return (
    actualType.type === "props" &&
    [...expectedType.props].every(([key, type]) => {
      const actualProp = actualType.props.get(key);
      return actualProp !== undefined && isAssignable(actualProp, type);
    })
  );
}
