import { isList, isObject, formatValueForError, type Json } from "../json";
import { Halt, suggestName, type SourceLocation, type Problem } from "../problem";
import { conformValue } from "../schema/conform";
import type { ExpressionSource, Template } from "../schema/definitions";
import {
  canBeOmitted,
  findStaticTypeMismatch,
  type UnlocatedDiagnostic,
} from "./check/assignability";
import type { ExpressionContext, ExpressionValue } from "./context";
import { compileExpression, type CheckedExpression, type Expression } from "./expression";
import type { ExpressionScope, ValueType } from "./scope";
import {
  ANY_TYPE,
  BOOLEAN_TYPE,
  INTEGER_TYPE,
  getItemType,
  createListType,
  canBeFamily,
  EMPTY_ITEM_TYPE,
  NULL_TYPE,
  NUMBER_TYPE,
  STRING_TYPE,
  unifyTypes,
} from "./value-type";

type Bindings = Readonly<Record<string, ExpressionValue>>;

/** Receives the path and value of each expression as it is evaluated. */
export type TemplateObserver = (path: string, value: ExpressionValue) => void;

export interface CompiledTemplate extends Expression {
  /** The template's expressions by dot-separated path; `""` is the root. */
  readonly expressions: ReadonlyMap<string, CheckedExpression>;
  evaluate(
    bindings: Bindings,
    context: ExpressionContext,
    observer?: TemplateObserver,
  ): ExpressionValue;
}

type TemplateNode = Pick<CompiledTemplate, "type" | "evaluate">;

/** Returns the expression in a template string: `x` for `=x`; `undefined` for the literal `==x`. */
export function getExpressionText(value: Json | undefined): string | undefined {
  const isExpression =
    typeof value === "string" && value.startsWith("=") && !value.startsWith("==");
  return isExpression ? value.slice(1) : undefined;
}

/** Returns each expression in `value`, with its path appended to `basePath`. */
export function findTemplateExpressions(
  value: Json,
  basePath: readonly (string | number)[] = [],
): { readonly path: readonly (string | number)[]; readonly text: string }[] {
  const text = getExpressionText(value);
  if (text !== undefined) return [{ path: basePath, text }];
  const children = isList(value)
    ? [...value.entries()]
    : isObject(value)
      ? Object.entries(value)
      : [];
  return children.flatMap(([key, child]) => findTemplateExpressions(child, [...basePath, key]));
}

/** Returns the literal value of a template string that is not an expression: `=x` for `==x`. */
export function unescapeTemplateString(value: string): string {
  return value.startsWith("==") ? value.slice(1) : value;
}

/**
 * Checks a value in which strings that start with `=` are expressions. Each problem's `field` is
 * its path within the value. With `expectedType`, missing and unknown keys are problems too.
 */
export function compileTemplate(
  template: Template,
  scope: ExpressionScope,
  expectedType: ValueType = ANY_TYPE,
): CompiledTemplate {
  const problems: Problem[] = [];
  const checkedExpressions = new Map<string, CheckedExpression>();
  const getLocation = (path: string): SourceLocation | undefined =>
    template.locations?.get(path) ?? template.location;
  const reportProblem = (
    path: string,
    problem: UnlocatedDiagnostic | Problem | undefined,
  ): void => {
    if (problem) problems.push({ ...getLocation(path), ...problem, ...(path && { field: path }) });
  };

  const compileValue = (value: Json, path: string, type: ValueType): TemplateNode => {
    const text = getExpressionText(value);
    if (text !== undefined) {
      const expression = compileExpression(
        createExpressionSource(text, getLocation(path), template.rawTexts?.get(path)),
        scope,
        type,
      );
      checkedExpressions.set(path, expression);
      for (const problem of expression.problems) reportProblem(path, problem);
      return {
        type: expression.type,
        evaluate(bindings, context, observer) {
          const result = expression.evaluate(bindings, context);
          observer?.(path, result);
          return result;
        },
      };
    }
    const node = isList(value)
      ? compileList(value, path, type)
      : isObject(value)
        ? compileObject(value, path, type)
        : compileConstant(typeof value === "string" ? unescapeTemplateString(value) : value);
    // The children of a list or an object have already been checked individually.
    if (node.type.type !== type.type || !["list", "props"].includes(type.type)) {
      reportProblem(path, findLiteralMismatch(value, node.type, type));
    }
    return node;
  };

  const compileList = (values: readonly Json[], path: string, type: ValueType): TemplateNode => {
    const items = values.map((item, index) =>
      compileValue(item, joinPath(path, index), getItemType(type)),
    );
    return {
      type: createListType(items.map((item) => item.type).reduce(unifyTypes, EMPTY_ITEM_TYPE)),
      evaluate: (...args) => items.map((item) => item.evaluate(...args)),
    };
  };

  const compileObject = (
    values: Readonly<Record<string, Json>>,
    path: string,
    type: ValueType,
  ): TemplateNode => {
    const declaredProps = type.type === "props" ? type.props : undefined;
    const entries = Object.entries(values).map(([key, value]) => {
      if (declaredProps && !declaredProps.has(key)) {
        const [message, fix] = [
          `Unknown field \`${key}\`.`,
          suggestName(key, declaredProps.keys()),
        ];
        reportProblem(joinPath(path, key), { code: "unknown-field", message, fix });
      }
      return [
        key,
        compileValue(value, joinPath(path, key), declaredProps?.get(key) ?? ANY_TYPE),
      ] as const;
    });
    for (const [key, field] of declaredProps ?? []) {
      if (Object.hasOwn(values, key) || canBeOmitted(field)) continue;
      const [message, fix] = [
        `Required field \`${key}\` is missing.`,
        `Set \`${key}\` to a value.`,
      ];
      reportProblem(joinPath(path, key), { code: "missing-field", message, fix });
    }
    return {
      type: { type: "props", props: new Map(entries.map(([key, node]) => [key, node.type])) },
      evaluate: (...args) =>
        Object.fromEntries(entries.map(([key, node]) => [key, node.evaluate(...args)])),
    };
  };

  const compiledRoot = compileValue(template.value, "", expectedType);
  return {
    type: compiledRoot.type,
    problems,
    expressions: checkedExpressions,
    reads: [...checkedExpressions.values()].flatMap((expression) => expression.reads),
    evaluate(...args) {
      if (problems.length > 0) throw new Halt("invalid", problems);
      return compiledRoot.evaluate(...args);
    },
  };
}

function joinPath(path: string, key: string | number): string {
  return path === "" ? String(key) : `${path}.${key}`;
}

function createExpressionSource(
  text: string,
  location: SourceLocation | undefined,
  rawText?: string,
): ExpressionSource {
  return {
    text,
    rawText: rawText?.slice(1),
    location: { ...location, column: (location?.column ?? 1) + 1 },
  };
}

function compileConstant(value: string | number | boolean | null): TemplateNode {
  const getValue = (): ExpressionValue => value;
  if (typeof value === "number")
    return { type: Number.isInteger(value) ? INTEGER_TYPE : NUMBER_TYPE, evaluate: getValue };
  if (typeof value === "string") return { type: STRING_TYPE, evaluate: getValue };
  return { type: value === null ? NULL_TYPE : BOOLEAN_TYPE, evaluate: getValue };
}

function findLiteralMismatch(
  value: Json,
  actualType: ValueType,
  expectedType: ValueType,
): UnlocatedDiagnostic | undefined {
  const problem = findStaticTypeMismatch(formatValueForError(value), actualType, expectedType);
  if (typeof value === "object") return problem;
  if (problem === undefined)
    return findScalarMismatch(
      typeof value === "string" ? unescapeTemplateString(value) : value,
      expectedType,
    );
  if (typeof value === "string")
    return { ...problem, fix: "To make it an expression, prefix it with =." };
  return canBeFamily(expectedType, "string")
    ? { ...problem, fix: `Put it in quotes: "${value}".` }
    : problem;
}

/** Validates a literal at check time, so that it does not fail only at run time. */
function findScalarMismatch(
  value: string | number | boolean,
  expectedType: ValueType,
): UnlocatedDiagnostic | undefined {
  if (
    expectedType.type === "null" ||
    expectedType.type === "object" ||
    expectedType.type === "list" ||
    expectedType.type === "props"
  )
    return undefined;
  try {
    conformValue(expectedType, value, { subject: "The value", outcome: "invalid" });
    return undefined;
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return error.problems[0];
  }
}
