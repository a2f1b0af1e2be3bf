import { getSlotBefore } from "../../../recipes/edits";
import { RETURN_CARD_ID, INPUT_CARD_ID } from "../board/layout";
import {
  deleteSelectedSteps,
  duplicateSelectedSteps,
  moveSelection,
  previewUpToStep,
  getSelectedStepIds,
  getInsertionSlot,
} from "./commands";
import { bringIntoView, getCanvasState, selectCards, setCanvasState, setCollapsed } from "./store";

export const BOARD_ID = "canvas-board";
export const INSPECTOR_ID = "canvas-inspector";

export function focusBoard(): void {
  document.getElementById(BOARD_ID)?.focus({ preventScroll: true });
}

/** Opens the inspector and focuses its first invalid field, or else its first field. */
export function focusInspector(): void {
  setCanvasState({ sidePane: "inspector" });
  requestAnimationFrame(() => {
    const inspectorElement = document.getElementById(INSPECTOR_ID);
    const findField = (selector: string) => inspectorElement?.querySelector<HTMLElement>(selector);
    (
      findField("[aria-invalid=true]") ??
      findField(":is(input, textarea, select, button):not([tabindex='-1'])")
    )?.focus();
  });
}

export function openStepPicker(slot = getInsertionSlot()): void {
  if (!getCanvasState().parseError) setCanvasState({ pickerSlot: slot });
}

/** Moves to the next card or empty block. With `shouldExtend`, grows or shrinks the selection. */
function moveCursor(direction: 1 | -1, shouldExtend = false): void {
  const { layout, selectedIds, cursor } = getCanvasState();
  const focusTargets = layout.focusOrder.filter(
    (target) => typeof target === "string" || (target.isEmptyBlock && !shouldExtend),
  );
  const currentIndex = focusTargets.findIndex((target) =>
    typeof target === "string"
      ? !cursor && target === selectedIds.at(-1)
      : target.block === cursor?.block,
  );
  const nextTarget = focusTargets[currentIndex < 0 ? 0 : currentIndex + direction];
  if (nextTarget === undefined) return;
  if (typeof nextTarget !== "string") {
    setCanvasState({ selectedIds: [], cursor: nextTarget });
    bringIntoView(nextTarget);
  } else if (!shouldExtend) selectCards([nextTarget]);
  else
    selectCards(
      selectedIds.at(-2) === nextTarget
        ? selectedIds.slice(0, -1)
        : [...selectedIds.filter((id) => id !== nextTarget), nextTarget],
    );
}

const getVisibleCardIds = (): string[] => [...getCanvasState().layout.cards.keys()];

/** The board's key bindings, in tinykeys syntax. */
export const BOARD_KEY_BINDINGS: Readonly<Record<string, () => void>> = {
  ArrowDown: () => moveCursor(1),
  ArrowUp: () => moveCursor(-1),
  "Shift+ArrowDown": () => moveCursor(1, true),
  "Shift+ArrowUp": () => moveCursor(-1, true),
  "Alt+ArrowDown": () => moveSelection(1),
  "Alt+ArrowUp": () => moveSelection(-1),
  ArrowLeft: () => setCollapsed(getSelectedStepIds(), true),
  ArrowRight: () => setCollapsed(getSelectedStepIds(), false),
  Home: () => selectCards([INPUT_CARD_ID]),
  End: () => selectCards([RETURN_CARD_ID]),
  Escape: () => selectCards([]),
  "$mod+A": () => selectCards(getVisibleCardIds().slice(1, -1).reverse()),
  Enter: () => (getCanvasState().cursor ? openStepPicker() : focusInspector()),
  A: () => openStepPicker(),
  "Shift+A": () => openStepPicker(getSelectedStepIds().map(getSlotBefore)[0]),
  "$mod+D": duplicateSelectedSteps,
  Delete: deleteSelectedSteps,
  Backspace: deleteSelectedSteps,
  "Shift+Enter": () => previewUpToStep(getSelectedStepIds().at(-1)),
};
