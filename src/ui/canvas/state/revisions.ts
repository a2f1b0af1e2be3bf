import * as edits from "../../../recipes/edits";
import type { UndoHistory, StepEditResult, TextRevision } from "../../../recipes/edits";
import { getRecipePath, type Files } from "../../../workspace";
import * as renames from "../../../workspace/renames";
import { runWithErrorToast, changeFiles, getState } from "../../store";
import { RETURN_CARD_ID, INPUT_CARD_ID } from "../board/layout";
import {
  getCanvasState,
  selectCards,
  setCanvasState,
  deriveRevisionState,
  type SelectedIds,
} from "./store";

/** Displays `history.present` and writes it to the recipe file, in one change with `otherFiles`. */
function applyHistory(history: UndoHistory<SelectedIds>, otherFiles?: Files): void {
  setCanvasState((state) => deriveRevisionState(state, history));
  changeFiles(new Map(otherFiles).set(getRecipePath(getCanvasState().name), history.present.text));
}

function recordRevision(nextRevision: TextRevision<SelectedIds>, otherFiles?: Files): void {
  const { history, selectedIds } = getCanvasState();
  if (nextRevision.text === history.present.text) return;
  // Undo restores the selection from just before this edit.
  const previousHistory = { ...history, present: { ...history.present, mark: selectedIds } };
  applyHistory(edits.recordRevision(previousHistory, nextRevision), otherFiles);
}

/**
 * Applies `transformText` to the recipe and records it for undo. Consecutive edits with the same
 * `undoGroup` are merged. Errors from `transformText` propagate.
 */
export function commitEdit(
  transformText: (text: string) => string | StepEditResult,
  undoGroup?: string,
): void {
  const { history, selectedIds } = getCanvasState();
  const result = transformText(history.present.text);
  const { text, ids } = typeof result === "string" ? { text: result, ids: undefined } : result;
  recordRevision({ text, mark: ids ?? selectedIds, undoGroup });
  if (ids !== undefined) selectCards(ids);
}

function buildFilesWithRenamedInput(from: string, to: string): Files {
  return renames.renameRecipeInput(getState().files, getCanvasState().name, from, to);
}

/**
 * Renames an input or its link in every file that refers to it. Throws if the rename is invalid.
 */
export function renameCanvasInput(from: string, to: string): void {
  const { name, selectedIds } = getCanvasState();
  const files = buildFilesWithRenamedInput(from, to);
  const text = files.get(getRecipePath(name)) ?? "";
  recordRevision({ text, mark: selectedIds, renamedInput: { from, to } }, files);
}

/** `inputRename` is applied to the current files, so that other files keep their later edits. */
function restoreRevision(
  history: UndoHistory<SelectedIds>,
  inputRename: TextRevision<SelectedIds>["renamedInput"],
): void {
  if (history === getCanvasState().history) return;
  void runWithErrorToast(() => {
    applyHistory(
      history,
      inputRename && buildFilesWithRenamedInput(inputRename.from, inputRename.to),
    );
    const { steps } = getCanvasState().outline;
    selectCards(
      history.present.mark.filter(
        (id) => id === INPUT_CARD_ID || id === RETURN_CARD_ID || steps.has(id),
      ),
    );
  });
}

export function undoCanvasEdit(): void {
  const { history } = getCanvasState();
  const { renamedInput: inputRename } = history.present;
  restoreRevision(
    edits.undoRevision(history),
    inputRename && { from: inputRename.to, to: inputRename.from },
  );
}

export function redoCanvasEdit(): void {
  const { history } = getCanvasState();
  restoreRevision(edits.redoRevision(history), history.future[0]?.renamedInput);
}

export function endCanvasUndoGroup(): void {
  const history = edits.endUndoGroup(getCanvasState().history);
  if (history !== getCanvasState().history) setCanvasState({ history });
}
