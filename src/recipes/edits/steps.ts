import { Halt, isList, isObject, type Json } from "../../kernel-sim";
import { parseStepPath } from "../recipe";
import {
  getAncestorIds,
  getSlotId,
  isDescendant,
  parseOutline,
  getSlotAfter,
  getSlotBefore,
  buildStepOutline,
  type RecipeOutline,
  type StepSlot,
} from "./outline";
import { applyYamlEdit, normalizeLines, getYamlValue, type YamlPath } from "./yaml/document";
import { insertYamlItem, setYamlValue } from "./yaml/edit";
import { addItemLines, getItemLines, removeEntries } from "./yaml/lists";
import { toYaml } from "./yaml/render";

/** A recipe's new text, and the ids in it of the steps that the edit inserted or moved. */
export interface StepEditResult {
  readonly text: string;
  readonly ids: readonly string[];
}

const RECIPE_KEYS = ["format", "description", "input", "steps", "return"];
const STEP_KEYS =
  "let be require if for in run do with as label steps then else field onError".split(" ");

/**
 * Sets `field` of `stepId`, or of the recipe if `stepId` is `undefined`. An `undefined` value
 * removes it.
 */
export function setField(
  text: string,
  stepId: string | undefined,
  field: YamlPath,
  value: Json | undefined,
): string {
  const stepPath = stepId === undefined ? [] : parseStepPath(stepId);
  const [key = ""] = field;
  const isNewKey = field.length === 1 || getYamlValue(text, [...stepPath, key]) === undefined;
  const keyOrder = isNewKey ? (stepId === undefined ? RECIPE_KEYS : STEP_KEYS) : [];
  return setYamlValue(text, [...stepPath, ...field], value, keyOrder);
}

export function insertStep(text: string, slot: StepSlot, step: Json): StepEditResult {
  const editedText = insertYamlItem(
    ensureBlock(text, slot),
    parseStepPath(slot.block),
    slot.index,
    step,
  );
  return { text: editedText, ids: [getSlotId(slot)] };
}

/** Returns the steps as a YAML list with their comments, for the clipboard. */
export function copySteps(text: string, ids: readonly string[]): string {
  const source = normalizeLines(text);
  return getOutermostIds(parseOutline(source), ids)
    .map((id) => getItemLines(source, parseStepPath(id)))
    .join("");
}

/**
 * Inserts `pastedText`: a list of steps, one step, or a whole recipe.
 * @throws {Halt} `invalid` for any other text.
 */
export function pasteSteps(text: string, slot: StepSlot, pastedText: string): StepEditResult {
  const value = getYamlValue(pastedText, []);
  const isStep = (item: Json | undefined): boolean =>
    buildStepOutline("", item ?? null).type !== undefined;
  const isRecipe = isObject(value) && !isStep(value) && isList(value.steps);
  const steps = isRecipe ? value.steps : isList(value) ? value : [value];
  if (!isList(steps) || steps.length === 0 || !steps.every(isStep)) {
    throw new Halt("invalid", {
      code: "not-steps",
      message: "The pasted text contains no recipe steps.",
      fix: "Paste the YAML of a step, a list of steps or a recipe.",
    });
  }
  const source = normalizeLines(pastedText);
  const getStepLines = (_: Json, stepIndex: number): string =>
    getItemLines(source, isRecipe ? ["steps", stepIndex] : [stepIndex]);
  const lines = isRecipe || isList(value) ? steps.map(getStepLines).join("") : toYaml(steps);
  return insertStepLines(text, slot, lines, steps.length);
}

export function duplicateSteps(text: string, ids: readonly string[]): StepEditResult {
  const lastId = getOutermostIds(parseOutline(text), ids).at(-1);
  return lastId === undefined
    ? { text, ids }
    : pasteSteps(text, getSlotAfter(lastId), copySteps(text, ids));
}

export function deleteSteps(text: string, ids: readonly string[]): string {
  const removeRange = (source: string, { block, index, count }: StepRange): string =>
    removeEntries(source, [...parseStepPath(block), index], count);
  return applyYamlEdit(text, (source) =>
    groupIntoRanges(getOutermostIds(parseOutline(source), ids)).reduceRight(removeRange, source),
  );
}

/** Whether moving the steps `ids` to `slot` is valid and changes their position. */
export function canMoveSteps(ids: readonly string[], slot: StepSlot): boolean {
  if (ids.some((id) => isDescendant(slot.block, id))) return false;
  const [range, ...otherRanges] = groupIntoRanges(ids);
  if (range === undefined) return false;
  const isAdjacent = slot.index >= range.index && slot.index <= range.index + range.count;
  return otherRanges.length > 0 || range.block !== slot.block || !isAdjacent;
}

export function moveSteps(text: string, ids: readonly string[], slot: StepSlot): StepEditResult {
  const movedIds = getOutermostIds(parseOutline(text), ids);
  if (!canMoveSteps(movedIds, slot)) return { text, ids: movedIds };
  const target = getSlotBefore(getIdAfterDeletion(getSlotId(slot), movedIds));
  const lines = copySteps(text, movedIds);
  return insertStepLines(deleteSteps(text, movedIds), target, lines, movedIds.length);
}

/** Returns the `ids` that are not descendants of another of the `ids`, in file order. */
export function getOutermostIds({ steps }: RecipeOutline, ids: readonly string[]): string[] {
  const selectedIds = new Set(ids);
  const isOutermost = (id: string): boolean =>
    !getAncestorIds(id).some((ancestorId) => selectedIds.has(ancestorId));
  return [...steps.keys()].filter((id) => selectedIds.has(id) && isOutermost(id));
}

function insertStepLines(
  text: string,
  slot: StepSlot,
  lines: string,
  stepCount: number,
): StepEditResult {
  const addLinesToBlock = (source: string): string =>
    addItemLines(source, parseStepPath(slot.block), slot.index, lines);
  const ids = Array.from({ length: stepCount }, (_, stepOffset) =>
    getSlotId({ ...slot, index: slot.index + stepOffset }),
  );
  return { text: applyYamlEdit(ensureBlock(text, slot), addLinesToBlock), ids };
}

/** Adds the slot's block, such as an `else`, in the standard key order if it is omitted. */
function ensureBlock(text: string, { block }: StepSlot): string {
  const path = parseStepPath(block);
  if (getYamlValue(text, path) !== undefined) return text;
  return setField(text, getAncestorIds(block)[0], path.slice(-1), []);
}

interface StepRange extends StepSlot {
  count: number;
}

function groupIntoRanges(ids: readonly string[]): StepRange[] {
  const ranges: StepRange[] = [];
  for (const slot of ids.map(getSlotBefore)) {
    const lastRange = ranges.at(-1);
    if (lastRange?.block === slot.block && lastRange.index + lastRange.count === slot.index)
      lastRange.count++;
    else ranges.push({ ...slot, count: 1 });
  }
  return ranges;
}

/** Decrements each index in `id` by the number of deleted steps before it in the same block. */
function getIdAfterDeletion(id: string, deletedIds: readonly string[]): string {
  const deletedSlots = deletedIds.map(getSlotBefore);
  return id.replace(/(?<=\.)\d+/g, (index, offset: number) => {
    const block = id.slice(0, offset - 1);
    return `${+index - deletedSlots.filter((slot) => slot.block === block && slot.index < +index).length}`;
  });
}
