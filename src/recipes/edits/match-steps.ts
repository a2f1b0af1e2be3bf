import { getOrInsertComputed } from "../../kernel-sim";
import type { RecipeOutline, StepOutline } from "./outline";

/**
 * Matches the steps of two versions of a recipe, and returns the old ids by new id. Ids shift with
 * every edit, so steps are matched by content; a step whose content changed is matched by id.
 */
export function matchSteps(
  oldOutline: RecipeOutline,
  newOutline: RecipeOutline,
): Map<string, string> {
  const oldIdsByNewId = new Map<string, string>();
  const unmatchedIdsByContent = new Map<string, string[]>();
  for (const step of [...oldOutline.steps.values()].reverse()) {
    const [serializedFields, stepWithSameId] = [
      serializeOwnFields(step),
      newOutline.steps.get(step.id),
    ];
    if (stepWithSameId !== undefined && serializeOwnFields(stepWithSameId) === serializedFields)
      oldIdsByNewId.set(step.id, step.id);
    else getOrInsertComputed(unmatchedIdsByContent, serializedFields, () => []).push(step.id);
  }
  for (const step of newOutline.steps.values()) {
    const oldId = oldIdsByNewId.has(step.id)
      ? undefined
      : unmatchedIdsByContent.get(serializeOwnFields(step))?.pop();
    if (oldId !== undefined) oldIdsByNewId.set(step.id, oldId);
  }
  const unmatchedIds = new Set([...unmatchedIdsByContent.values()].flat());
  for (const { id, type } of newOutline.steps.values()) {
    if (!oldIdsByNewId.has(id) && unmatchedIds.has(id) && oldOutline.steps.get(id)?.type === type)
      oldIdsByNewId.set(id, id);
  }
  return oldIdsByNewId;
}

function serializeOwnFields({ raw, blocks }: StepOutline): string {
  return JSON.stringify(
    Object.entries(raw).filter(([key]) => !blocks.some(({ name }) => name === key)),
  );
}
