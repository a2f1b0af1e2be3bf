import { isList, isObject, type Json, type JsonObject } from "../../kernel-sim";
import { findStepType, type StepType } from "../recipe";
import { getChildValue, getYamlValue } from "./yaml/document";

/** A step's raw YAML, which may be incomplete. `id` is its path in the file: `steps.2.then.0`. */
export interface StepOutline {
  readonly id: string;
  /** Absent if the YAML value is not a step. */
  readonly type?: StepType;
  readonly raw: JsonObject;
  readonly blocks: readonly BlockOutline[];
}

export interface BlockOutline {
  readonly id: string;
  readonly name: "steps" | "then" | "else" | "onError";
  readonly steps: readonly StepOutline[];
}

export interface RecipeOutline {
  readonly raw: JsonObject;
  readonly body: BlockOutline;
  /** Every step by id, in the order of the file. */
  readonly steps: ReadonlyMap<string, StepOutline>;
}

/** An insertion point: before the step at `index`, or at the end of the block. */
export interface StepSlot {
  readonly block: string;
  readonly index: number;
}

/**
 * Parses the step tree of a recipe.
 * @throws {Halt} `invalid` if `text` is not valid YAML.
 */
export function parseOutline(text: string): RecipeOutline {
  const value = getYamlValue(text, []);
  const rawRecipe = isObject(value) ? value : {};
  const body = buildBlockOutline("steps", "steps", rawRecipe.steps);
  return {
    raw: rawRecipe,
    body,
    steps: new Map(listStepOutlines(body).map((step) => [step.id, step])),
  };
}

function buildBlockOutline(
  id: string,
  name: BlockOutline["name"],
  value: Json | undefined,
): BlockOutline {
  return {
    id,
    name,
    steps: isList(value)
      ? value.map((step, stepIndex) => buildStepOutline(`${id}.${stepIndex}`, step))
      : [],
  };
}

export function buildStepOutline(id: string, value: Json): StepOutline {
  const rawStep = isObject(value) ? value : {};
  const type = findStepType(Object.keys(rawStep));
  const buildBlock = (name: BlockOutline["name"]): BlockOutline =>
    buildBlockOutline(`${id}.${name}`, name, getChildValue(rawStep, name));
  return { id, type, raw: rawStep, blocks: getBlockNames(type, rawStep).map(buildBlock) };
}

function getBlockNames(type: StepType | undefined, rawStep: JsonObject): BlockOutline["name"][] {
  if (type === "if") return ["then", "else"];
  if (type === "for") return ["steps"];
  return type === "do" && rawStep.onError !== undefined ? ["onError"] : [];
}

/** Returns the steps of `block` and all their descendants, in file order. */
export function listStepOutlines(block: BlockOutline): StepOutline[] {
  return block.steps.flatMap((step) => [step, ...step.blocks.flatMap(listStepOutlines)]);
}

export function getSlotBefore(id: string): StepSlot {
  const dotIndex = id.lastIndexOf(".");
  return { block: id.slice(0, dotIndex), index: Number(id.slice(dotIndex + 1)) };
}

export function getSlotAfter(id: string): StepSlot {
  const { block, index } = getSlotBefore(id);
  return { block, index: index + 1 };
}

/** Returns the id of a step that is inserted at this slot. */
export function getSlotId({ block, index }: StepSlot): string {
  return `${block}.${index}`;
}

export function isDescendant(id: string, ancestorId: string): boolean {
  return id.startsWith(`${ancestorId}.`);
}

/** Returns the ids of the steps that contain the step or block `id`, innermost first. */
export function getAncestorIds(id: string): string[] {
  return [...id.matchAll(/\.\d+(?=\.)/g)]
    .map((match) => id.slice(0, match.index + match[0].length))
    .reverse();
}

/** Returns the step's scalar field `key` as a string; `""` if it is missing or not a scalar. */
export function getFieldText({ raw }: Pick<StepOutline, "raw">, key: string): string {
  const value = raw[key];
  return value === undefined || typeof value === "object" ? "" : String(value);
}
