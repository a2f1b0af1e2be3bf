import {
  BOOLEAN_TYPE,
  INTEGER_TYPE,
  STRING_TYPE,
  describeValueType,
  getTypeFamily,
  isIdentifier,
  getMembers,
  type ExpressionScope,
  type ValueType,
} from "../../../../kernel-sim";

/** An expression that the data picker can insert: a name, a member or a preset. */
export interface DataChoice {
  readonly label: string;
  readonly expression: string;
  readonly type: ValueType;
  /** Whether it is a predefined expression over its parent (`is empty`) rather than a name. */
  readonly isPreset?: boolean;
}

const AMBIENT_NAMES = ["principal", "now", "today"];
const MAX_SEARCH_DEPTH = 3;
const MAX_SEARCH_RESULTS = 40;

/** Returns the names in `scope`, innermost first, then the kinds, then `AMBIENT_NAMES`. */
export function getRootChoices({ names, kinds }: ExpressionScope): DataChoice[] {
  const nameChoices = [...names]
    .filter(([, type]) => type.type !== "props" || type.props.size > 0)
    .map(([name, type]): DataChoice => ({ label: name, expression: name, type }));
  const kindChoices = [...kinds.keys()].map((kind): DataChoice => ({
    label: kind,
    expression: kind,
    type: { type: "list", of: { type: "object", kind } },
  }));
  const isAmbient = ({ label }: DataChoice): boolean => AMBIENT_NAMES.includes(label);
  return [
    ...nameChoices.filter((choice) => !isAmbient(choice)).reverse(),
    ...kindChoices,
    ...nameChoices.filter(isAmbient),
  ];
}

export function getChildChoices(parent: DataChoice, scope: ExpressionScope): DataChoice[] {
  if (parent.type.type === "boolean" && parent.isPreset) return [];
  return [...getMemberChoices(parent, scope), ...getPresetChoices(parent, scope)];
}

function getMemberChoices(
  { expression, type }: DataChoice,
  { kinds }: ExpressionScope,
): DataChoice[] {
  return [...getMembers(type, kinds)].map(([name, member]) => ({
    label: name,
    expression: isIdentifier(name)
      ? `${expression}.${name}`
      : `${expression}[${toStringLiteral(name)}]`,
    type: member.type,
  }));
}

export function toStringLiteral(text: string): string {
  return /^[^'\\\p{C}]*$/u.test(text) ? `'${text}'` : JSON.stringify(text);
}

function getPresetChoices(
  { expression: operandExpression, type }: DataChoice,
  scope: ExpressionScope,
): DataChoice[] {
  const createPreset = (
    label: string,
    expression: string,
    resultType: ValueType = BOOLEAN_TYPE,
  ): DataChoice => ({
    label,
    expression,
    type: resultType,
    isPreset: true,
  });
  const presets = type.optional
    ? [
        createPreset("is empty", `${operandExpression} == null`),
        createPreset("is set", `${operandExpression} != null`),
      ]
    : [];
  if (type.type === "boolean") presets.push(createPreset("is false", `!${operandExpression}`));
  if (type.type === "enum")
    presets.push(
      ...type.values.map((value) =>
        createPreset(`is ${value}`, `${operandExpression} == ${toStringLiteral(value)}`),
      ),
    );
  if (type.type === "date")
    presets.push(createPreset("is before today", `${operandExpression} < today`));
  if (getTypeFamily(type) === "number")
    presets.push(
      createPreset("is more than 0", `${operandExpression} > 0`),
      createPreset("is 0", `${operandExpression} == 0`),
    );
  if (type.type !== "list") return presets;

  presets.push(
    createPreset("has any", `size(${operandExpression}) > 0`),
    createPreset("count", `size(${operandExpression})`, INTEGER_TYPE),
  );
  const itemName = "xyzw".split("").find((name) => !scope.names.has(name)) ?? "each";
  for (const member of getMemberChoices(
    { label: itemName, expression: itemName, type: type.of },
    scope,
  )) {
    const predicates = member.type.type === "boolean" ? [{ ...member, label: "" }] : [];
    if (member.type.type === "enum" || member.type.optional)
      predicates.push(
        ...getPresetChoices(member, scope).filter((choice) =>
          /^is (?!more|0|before)/.test(choice.label),
        ),
      );
    for (const predicate of predicates) {
      presets.push(
        createPreset(
          `where ${member.label} ${predicate.label}`.trim(),
          `${operandExpression}.filter(${itemName}, ${predicate.expression})`,
          type,
        ),
      );
    }
    const mapExpression = `${operandExpression}.map(${itemName}, ${member.expression})`;
    if (member.label === "id")
      presets.push(createPreset("ids", mapExpression, { type: "list", of: member.type }));
    if (getTypeFamily(member.type) === "number" && !member.type.optional)
      presets.push(createPreset(`sum of ${member.label}`, `${mapExpression}.sum()`, member.type));
  }
  return presets;
}

/**
 * Returns the names and members, down to `MAX_SEARCH_DEPTH`, whose path contains every term of
 * `searchText`, followed by `searchText` as a string literal. A numeric `searchText` returns only
 * its literals.
 */
export function searchChoices(scope: ExpressionScope, searchText: string): DataChoice[] {
  const stringChoice: DataChoice = {
    label: toStringLiteral(searchText),
    expression: toStringLiteral(searchText),
    type: STRING_TYPE,
  };
  const trimmedSearch = searchText.trim();
  if (/^-?\d+(\.\d+)?$/.test(trimmedSearch))
    return [
      { label: trimmedSearch, expression: trimmedSearch, type: { type: "number" } },
      stringChoice,
    ];
  const searchTerms = searchText
    .trim()
    .toLowerCase()
    .split(/[\s.]+/);
  const matchingChoices: DataChoice[] = [];
  let levelChoices = getRootChoices(scope);
  for (
    let depth = 0;
    depth <= MAX_SEARCH_DEPTH && matchingChoices.length < MAX_SEARCH_RESULTS;
    depth++
  ) {
    matchingChoices.push(
      ...levelChoices.filter(({ expression }) =>
        searchTerms.every((term) => expression.toLowerCase().includes(term)),
      ),
    );
    levelChoices = levelChoices.slice(0, 500).flatMap((choice) => getMemberChoices(choice, scope));
  }
  const pathChoices = matchingChoices
    .slice(0, MAX_SEARCH_RESULTS)
    .map((choice) => ({ ...choice, label: choice.expression }));
  return [...pathChoices, stringChoice];
}

/** Adapts `expression` to `expectedType`: an object to its `id` for a ref, a number to a string. */
export function coerceExpression(
  { expression, type }: Omit<DataChoice, "label">,
  expectedType: ValueType | undefined,
): string {
  if (type.type === "object" && expectedType?.type === "ref") return `${expression}.id`;
  const needsDigits = expectedType?.type === "string" && getTypeFamily(type) === "number";
  return needsDigits ? `string(${expression})` : expression;
}

export function isChoiceCompatible(
  { type }: DataChoice,
  expectedType: ValueType | undefined,
): boolean {
  if (expectedType === undefined || expectedType.type === "json" || type.type === "json")
    return true;
  if (expectedType.type === "ref" && "kind" in type) return type.kind === expectedType.kind;
  if (expectedType.type === "string" && getTypeFamily(type) === "number") return true;
  return getTypeFamily(type) === getTypeFamily(expectedType);
}

export const describeChoiceType = ({ type }: DataChoice): string =>
  type.type === "props" ? "" : describeValueType(type);
