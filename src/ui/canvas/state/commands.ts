import type { Json, ExpressionScope } from "../../../kernel-sim";
import * as edits from "../../../recipes/edits";
import type { StepEditResult, StepSlot, StepChoice, YamlPath } from "../../../recipes/edits";
import { runWithErrorToast, selectAction, startPreview, showToast, useRingside } from "../../store";
import { RETURN_CARD_ID, INPUT_CARD_ID } from "../board/layout";
import { commitEdit } from "./revisions";
import { getCanvasState, type SelectedIds } from "./store";

const getDefinitions = () => useRingside.getState().definitions;

function applyEdit(
  transformText: (text: string) => string | StepEditResult,
  undoGroup?: string,
): void {
  if (getCanvasState().parseError) showToast({ text: "Correct the YAML first.", tone: "warning" });
  else void runWithErrorToast(() => commitEdit(transformText, undoGroup));
}

export function getSelectedStepIds(): string[] {
  const { selectedIds, outline } = getCanvasState();
  return [...outline.steps.keys()].filter((id) => selectedIds.includes(id));
}

/** Returns the selected steps that are not nested in another selected step. */
export function getOutermostSelectedIds(): string[] {
  return edits.getOutermostIds(getCanvasState().outline, getCanvasState().selectedIds);
}

/** Returns the default slot for a new step: the cursor, after the selection, or at the end. */
export function getInsertionSlot(): StepSlot {
  const { cursor, selectedIds, outline } = getCanvasState();
  const lastSelectedId = selectedIds.at(-1) ?? RETURN_CARD_ID;
  if (cursor) return cursor;
  if (lastSelectedId === INPUT_CARD_ID) return { block: "steps", index: 0 };
  return lastSelectedId === RETURN_CARD_ID
    ? { block: "steps", index: outline.body.steps.length }
    : edits.getSlotAfter(lastSelectedId);
}

export function getScope(target: string | StepSlot): ExpressionScope {
  const { scopes } = getCanvasState().checkedRecipe;
  const scopeIds = typeof target === "string" ? [target] : [edits.getSlotId(target), target.block];
  return [...scopeIds, RETURN_CARD_ID]
    .map((scopeId) => scopes.get(scopeId))
    .find(Boolean) as ExpressionScope;
}

export function addStep(choice: StepChoice, slot = getInsertionSlot()): void {
  const boundNames = [...getCanvasState().outline.steps.values()].map(edits.getBoundName);
  applyEdit((text) =>
    edits.insertStep(
      text,
      slot,
      edits.createStep(choice, getDefinitions(), getScope(slot), boundNames),
    ),
  );
}

export function moveStepsToSlot(slot: StepSlot, ids: SelectedIds = getSelectedStepIds()): void {
  applyEdit((text) => edits.moveSteps(text, ids, slot));
}

/** Moves the selection to the next slot up or down, which may enter or leave a block. */
export function moveSelection(direction: 1 | -1): void {
  const ids = getOutermostSelectedIds();
  const { focusOrder } = getCanvasState().layout;
  const startIndex = focusOrder.indexOf(ids.at(direction === 1 ? -1 : 0) ?? "");
  if (startIndex < 0) return;
  const focusTargets =
    direction === 1 ? focusOrder.slice(startIndex) : focusOrder.slice(0, startIndex).reverse();
  const slot = focusTargets.find(
    (focusTarget) => typeof focusTarget !== "string" && edits.canMoveSteps(ids, focusTarget),
  );
  if (typeof slot === "object") moveStepsToSlot(slot, ids);
}

export function deleteSelectedSteps(): void {
  const ids = getSelectedStepIds();
  const [firstId] = ids;
  if (firstId === undefined) return;
  const { block, index } = edits.getSlotBefore(firstId);
  const previousId =
    index > 0
      ? edits.getSlotId({ block, index: index - 1 })
      : (edits.getAncestorIds(firstId)[0] ?? INPUT_CARD_ID);
  applyEdit((text) => ({ text: edits.deleteSteps(text, ids), ids: [previousId] }));
}

export function duplicateSelectedSteps(): void {
  const ids = getSelectedStepIds();
  if (ids.length > 0)
    applyEdit((text) =>
      edits.renameConflictingBindings(edits.duplicateSteps(text, ids), getDefinitions()),
    );
}

/** Returns the selected steps as YAML; empty if there are none or the file is invalid. */
export function getSelectionYaml(): string {
  const { parseError, history } = getCanvasState();
  return parseError ? "" : edits.copySteps(history.present.text, getSelectedStepIds());
}

export function pasteYaml(yamlText: string, slot = getInsertionSlot()): void {
  applyEdit((text) =>
    edits.renameConflictingBindings(edits.pasteSteps(text, slot, yamlText), getDefinitions()),
  );
}

/** Consecutive edits of one field form a single undo step, until the field loses focus. */
export function setStepField(
  stepId: string | undefined,
  field: YamlPath,
  value: Json | undefined,
): void {
  applyEdit((text) => edits.setField(text, stepId, field, value), `${stepId} ${field.join(".")}`);
}

export function setLoopExpression(stepId: string, expression: string): void {
  applyEdit(
    (text) => edits.setLoopList(text, stepId, expression, getScope(stepId)),
    `${stepId} in`,
  );
}

/** Finds an Action that runs `recipeName`, preferring the one selected in the run panel. */
export function findRecipeAction(
  recipeName: string,
  { definitions, action } = useRingside.getState(),
): string | undefined {
  const recipeActions = [...definitions.actions.values()].filter(
    ({ body }) => "recipe" in body && body.recipe === recipeName,
  );
  return (recipeActions.find((recipeAction) => recipeAction.name === action) ?? recipeActions[0])
    ?.name;
}

export function previewUpToStep(lastStepId: string | undefined): void {
  const action = findRecipeAction(getCanvasState().name);
  if (action === undefined || lastStepId === undefined) return;
  selectAction(action);
  void startPreview({ until: lastStepId });
}
