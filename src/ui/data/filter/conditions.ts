import type { Definitions, Json, Kind, Type } from "../../../kernel-sim";
import { isNumeric } from "../../../workspace/export";
import { toStringLiteral } from "../../canvas/fields/scope/data-choices";

/** A filter condition built from menus, such as `customer.region` `is` `north`. */
export interface FilterCondition {
  readonly path: string;
  readonly operator: string;
  readonly value?: Json;
}

/** A prop that a condition can test. */
export interface FilterField {
  readonly type: Type;
  /** The name of the link that the field's path traverses, if that link can be null. */
  readonly optionalLink?: string;
  readonly operators: ReadonlyMap<string, FilterOperator>;
}

interface FilterOperator {
  readonly buildExpression: (operand: string, value: string) => string;
  /** Whether the operator takes no `value`. */
  readonly isUnary?: boolean;
  /** Whether the operand may be null, so that it needs no null guard. */
  readonly acceptsNull?: boolean;
}

const createComparison = (operator: string): FilterOperator => ({
  buildExpression: (operand, value) => `${operand} ${operator} ${value}`,
  acceptsNull: operator === "==" || operator === "!=",
});
const createUnaryOperator = (suffix: string): FilterOperator => ({
  buildExpression: (operand) => `${operand} ${suffix}`,
  isUnary: true,
  acceptsNull: true,
});

const EQUALITY_OPERATORS = { is: createComparison("=="), "is not": createComparison("!=") };
const NULL_OPERATORS = {
  "is empty": createUnaryOperator("== null"),
  "is not empty": createUnaryOperator("!= null"),
};
const BOOLEAN_OPERATORS = {
  "is true": createUnaryOperator("== true"),
  "is false": createUnaryOperator("== false"),
};
const NUMERIC_OPERATORS = {
  "is more than": createComparison(">"),
  "is at least": createComparison(">="),
  "is less than": createComparison("<"),
  "is at most": createComparison("<="),
};
const DATE_OPERATORS = {
  "is after": createComparison(">"),
  "is on or after": createComparison(">="),
  "is before": createComparison("<"),
  "is on or before": createComparison("<="),
};
const CONTAINS_OPERATOR: FilterOperator = {
  buildExpression: (operand, value) =>
    `${operand}.lowerAscii().contains(${value.replace(/[A-Z]/g, (letter) => letter.toLowerCase())})`,
};

function getOperators(type: Type): Record<string, FilterOperator> {
  if (isNumeric(type)) return { ...NUMERIC_OPERATORS, ...EQUALITY_OPERATORS };
  if (type.type === "date" || type.type === "datetime")
    return { ...DATE_OPERATORS, ...EQUALITY_OPERATORS };
  if (type.type === "string") return { contains: CONTAINS_OPERATOR, ...EQUALITY_OPERATORS };
  if (type.type === "boolean") return BOOLEAN_OPERATORS;
  return type.type === "enum" || type.type === "ref" ? EQUALITY_OPERATORS : {};
}

/** Returns the props of `kind`, then those of each kind that it references, keyed by path. */
export function listFilterFields(
  kind: Kind,
  kinds: Definitions["kinds"],
): ReadonlyMap<string, FilterField> {
  const fields = new Map<string, FilterField>();
  const addFields = ({ props, derived }: Kind, prefix: string, optionalLink?: string): void => {
    const derivedTypes = [...derived.values()].map(({ name, type }) => [name, type] as const);
    for (const [name, type] of [...props, ...derivedTypes]) {
      const operators = new Map(
        Object.entries({ ...getOperators(type), ...(type.optional && NULL_OPERATORS) }),
      );
      if (operators.size > 0) fields.set(prefix + name, { type, optionalLink, operators });
    }
  };
  addFields(kind, "");
  for (const { name, kind: target, many, optional } of kind.links.values()) {
    const targetKind = kinds.get(target);
    if (targetKind && !many) addFields(targetKind, `${name}.`, optional ? name : undefined);
  }
  return fields;
}

/** Joins `conditions` with `&&`. Skips a condition that has no value yet. */
export function buildFilterExpression(
  conditions: readonly FilterCondition[],
  fields: ReadonlyMap<string, FilterField>,
): string {
  const clauses = conditions.flatMap(({ path, operator: operatorName, value }) => {
    const field = fields.get(path);
    const operator = field?.operators.get(operatorName);
    if (field === undefined || operator === undefined) return [];
    const { type, optionalLink } = field;
    if (!operator.isUnary && typeof value !== (isNumeric(type) ? "number" : "string")) return [];
    const nullGuards = [optionalLink, type.optional && !operator.acceptsNull && path].filter(
      Boolean,
    );
    const valueLiteral =
      typeof value === "string" ? toStringLiteral(value) : JSON.stringify(value ?? null);
    return [
      ...nullGuards.map((nullablePath) => `self.${nullablePath} != null`),
      operator.buildExpression(`self.${path}`, valueLiteral),
    ];
  });
  return [...new Set(clauses)].join(" && ");
}
