import {
  compileExpression,
  isIdentifier,
  getMembers,
  type Definitions,
  type Json,
  type JsonObject,
  type ExpressionScope,
  type ValueType,
} from "../../kernel-sim";
import { findSignature, type StepSignature } from "../check/signature";
import { toCamelCase, findUnusedName } from "../naming";
import type { StepType } from "../recipe";
import { getBoundName } from "./names";
import { getFieldText, parseOutline } from "./outline";
import { setField } from "./steps";

/** A palette item: a step type, and for `do` and `run` its target. */
export interface StepChoice {
  readonly type: StepType;
  readonly target?: string;
}

/**
 * Creates a step with defaults inferred from `scope`: a loop iterates over the nearest list, and a
 * ref input uses the nearest object of its kind.
 */
export function createStep(
  { type, target = "" }: StepChoice,
  definitions: Definitions,
  scope: ExpressionScope,
  boundNames: readonly string[],
): JsonObject {
  const allocateName = (baseName: string): string =>
    findUnusedName(isIdentifier(baseName) ? baseName : "result", [
      ...boundNames,
      ...scope.names.keys(),
    ]);
  const candidateValues = listCandidateValues(scope);
  switch (type) {
    case "let":
      return { let: allocateName("value"), be: "" };
    case "require":
      return { require: "" };
    case "if":
      // oxlint-disable-next-line unicorn/no-thenable -- the recipe's own key; never awaited
      return { if: "", then: [] };
    case "for": {
      const [listExpression = "", listType] = findNearestList(candidateValues, scope) ?? [];
      return { for: allocateName(getItemName(listType)), in: listExpression, steps: [] };
    }
    default: {
      const signature = findSignature(type, target, definitions);
      const initialInputs = signature ? buildInitialInputs(signature, candidateValues) : [];
      const resultName =
        signature?.category === "create" ? `new${signature.kind}Id` : toCamelCase(target);
      return {
        [type]: target,
        ...(initialInputs.length > 0 && { with: Object.fromEntries(initialInputs) }),
        ...(signature?.output && { as: allocateName(resultName) }),
      };
    }
  }
}

/** Returns the default loop variable for `listType`: `product` for a list of Product. */
function getItemName(listType: ValueType | undefined): string {
  return listType?.type === "list" && listType.of.type === "object"
    ? toCamelCase(listType.of.kind)
    : "item";
}

/**
 * Sets a loop's list. If the body is empty and the loop variable has its default name, renames the
 * variable to match the new list.
 */
export function setLoopList(
  text: string,
  id: string,
  listExpression: string,
  scope: ExpressionScope,
): string {
  const { steps } = parseOutline(text);
  const step = steps.get(id);
  const nextText = setField(text, id, ["in"], listExpression);
  const inferItemName = (source: string): string =>
    getItemName(compileExpression({ text: source }, scope).type);
  if (step === undefined || step.blocks[0]?.steps.length !== 0) return nextText;
  const [oldName, newName] = [
    inferItemName(getFieldText(step, "in")),
    inferItemName(listExpression),
  ];
  if (
    oldName === newName ||
    getBoundName(step).replace(/\d+$/, "") !== oldName ||
    !isIdentifier(newName)
  )
    return nextText;
  return setField(
    nextText,
    id,
    ["for"],
    findUnusedName(newName, [...scope.names.keys(), ...[...steps.values()].map(getBoundName)]),
  );
}

type CandidateValues = readonly (readonly [expression: string, type: ValueType])[];

function listCandidateValues({ names, kinds }: ExpressionScope): CandidateValues {
  const input = names.get("input");
  const inputs = input ? [...getMembers(input, kinds)].filter(([name]) => isIdentifier(name)) : [];
  return [
    ...[...names].reverse(),
    ...inputs.map(([name, { type }]) => [`input.${name}`, type] as const),
  ];
}

/**
 * Returns the nearest list in scope, or the list member of the nearest object that has exactly one.
 */
function findNearestList(
  candidateValues: CandidateValues,
  { kinds }: ExpressionScope,
): CandidateValues[number] | undefined {
  return candidateValues.flatMap(([expression, type]): CandidateValues => {
    if (type.type === "list") return [[expression, type]];
    const members = type.type === "object" && !type.optional ? [...getMembers(type, kinds)] : [];
    const listMembers = members.filter(([, member]) => member.type.type === "list");
    return listMembers.length === 1
      ? listMembers.map(([name, listMember]) => [`${expression}.${name}`, listMember.type])
      : [];
  })[0];
}

function buildInitialInputs(
  { category, input }: StepSignature,
  candidateValues: CandidateValues,
): [string, Json][] {
  return [...input].flatMap(([name, fieldType]): [string, Json][] => {
    if (fieldType.optional || (category === "update" && name !== "id")) return [];
    // An unset checkbox looks the same as `false`, so set the value explicitly.
    if (fieldType.type === "boolean" && fieldType.default === undefined) return [[name, false]];
    if (fieldType.type !== "ref") return [];
    const matchingValue = candidateValues.find(
      ([, type]) => "kind" in type && type.kind === fieldType.kind,
    );
    return matchingValue
      ? [[name, `=${matchingValue[0]}${matchingValue[1].type === "object" ? ".id" : ""}`]]
      : [];
  });
}
