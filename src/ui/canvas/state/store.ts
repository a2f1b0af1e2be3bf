import type { Viewport } from "@xyflow/react";
import { create } from "zustand";
import { Halt, type Definitions, type Problem } from "../../../kernel-sim";
import { checkRecipe, parseRecipe, type CheckedRecipe } from "../../../recipes";
import {
  getAncestorIds,
  matchSteps,
  parseOutline,
  type UndoHistory,
  type RecipeOutline,
  type TextRevision,
  type StepSlot,
} from "../../../recipes/edits";
import { useRingside } from "../../store";
import {
  RETURN_CARD_ID,
  computeLayout,
  INPUT_CARD_ID,
  type RecipeLayout,
  type Point,
} from "../board/layout";
import { buildRecipeTrace, type RecipeTrace } from "./trace";

export type SelectedIds = readonly string[];

export interface CanvasState {
  readonly name: string;
  /** `history.present.text` equals the content of the recipe file. */
  readonly history: UndoHistory<SelectedIds>;
  /** Set if the file is invalid YAML. The other fields then describe the last valid text. */
  readonly parseError?: Problem;
  readonly outline: RecipeOutline;
  /** By step id, a React key that is stable when the step moves. */
  readonly keys: ReadonlyMap<string, string>;
  readonly checkedRecipe: CheckedRecipe;
  /** By card id. */
  readonly problems: ReadonlyMap<string, readonly Problem[]>;
  readonly collapsedIds: ReadonlySet<string>;
  readonly layout: RecipeLayout;

  /** Ids of the selected cards. The last one has the keyboard cursor. */
  readonly selectedIds: SelectedIds;
  /** The empty block that has the keyboard cursor, if no card has it. */
  readonly cursor?: StepSlot;
  /** The card or slot to scroll into view. Each request is a new object. */
  readonly revealRequest?: { readonly target: string | StepSlot };
  readonly viewport?: Viewport;
  readonly sidePane?: "inspector" | "yaml";
  /** The slot whose step picker is open. */
  readonly pickerSlot?: StepSlot;
  readonly menuPosition?: Point;
  readonly drag?: { readonly ids: SelectedIds; readonly target?: StepSlot };

  readonly trace?: RecipeTrace;
  /** The displayed iteration of each loop, by loop id. */
  readonly iterations: ReadonlyMap<string, number>;
  /** The step that is selected in the timeline. */
  readonly currentStepId?: string;
}

/** The state of the active canvas. Empty until `openRecipe` sets it. */
export const useCanvas = create<CanvasState>(() => ({}) as CanvasState);
export const { getState: getCanvasState, setState: setCanvasState } = useCanvas;

let lastKey = 0;

/** Returns the state update that displays `history.present`. */
export function deriveRevisionState(
  state: CanvasState,
  history: UndoHistory<SelectedIds>,
): Partial<CanvasState> {
  const outline = tryParseOutline(history.present);
  if (!("body" in outline)) return { history, parseError: outline };
  const previousIds = matchSteps(state.outline, outline);
  const currentIds = new Map([...previousIds].map(([id, previousId]) => [previousId, id]));
  const remapIds = (ids: Iterable<string>): string[] =>
    [...ids].flatMap((id) =>
      id === INPUT_CARD_ID || id === RETURN_CARD_ID ? id : (currentIds.get(id) ?? []),
    );
  const collapsedIds = new Set(remapIds(state.collapsedIds));
  const pageState = useRingside.getState();
  return {
    history,
    parseError: undefined,
    outline,
    keys: new Map(
      [...outline.steps.keys()].map((id) => [
        id,
        state.keys.get(previousIds.get(id) ?? "") ?? `${++lastKey}`,
      ]),
    ),
    ...checkOutline(state.name, outline, pageState.definitions),
    collapsedIds,
    layout: computeLayout(outline, collapsedIds),
    selectedIds: remapIds(state.selectedIds),
    cursor: undefined,
    trace: state.trace && buildRecipeTrace(pageState, state.name, outline, state.trace),
  };
}

function tryParseOutline({ text }: TextRevision<SelectedIds>): RecipeOutline | Problem {
  try {
    return parseOutline(text);
  } catch (error) {
    if (error instanceof Halt && error.problems[0]) return error.problems[0];
    throw error;
  }
}

export function checkOutline(
  name: string,
  outline: RecipeOutline,
  definitions: Definitions,
): { checkedRecipe: CheckedRecipe; problems: CanvasState["problems"] } {
  const recipe = parseRecipe(name, outline.raw, () => ({}));
  const checkedRecipe = checkRecipe(recipe, definitions, useRingside.getState().recipes);
  const problems = new Map<string, Problem[]>();
  for (const problem of checkedRecipe.problems) {
    const cardId =
      problem.step ?? (problem.field?.startsWith("return") ? RETURN_CARD_ID : INPUT_CARD_ID);
    problems.set(cardId, [...(problems.get(cardId) ?? []), problem]);
  }
  return { checkedRecipe, problems };
}

/** Selects `selectedIds`, scrolls to the last, and opens the inspector if no side pane is open. */
export function selectCards(selectedIds: SelectedIds): void {
  setCanvasState(({ sidePane }) => ({
    selectedIds,
    cursor: undefined,
    sidePane: sidePane ?? (selectedIds.length > 0 ? "inspector" : undefined),
  }));
  const lastId = selectedIds.at(-1);
  if (lastId !== undefined) bringIntoView(lastId);
}

export function bringIntoView(target: string | StepSlot): void {
  const ancestorIds = getAncestorIds(typeof target === "string" ? target : target.block);
  const collapsedAncestorIds = ancestorIds.filter((id) => getCanvasState().collapsedIds.has(id));
  if (collapsedAncestorIds.length > 0) setCollapsed(collapsedAncestorIds, false);
  setCanvasState({ revealRequest: { target } });
}

export function setCollapsed(ids: readonly string[], shouldCollapse: boolean): void {
  const { outline, collapsedIds: previousIds, selectedIds } = getCanvasState();
  const containerIds = ids.filter((id) => outline.steps.get(id)?.blocks.length);
  const collapsedIds = new Set(
    shouldCollapse
      ? [...previousIds, ...containerIds]
      : [...previousIds].filter((id) => !ids.includes(id)),
  );
  const layout = computeLayout(outline, collapsedIds);
  setCanvasState({
    collapsedIds,
    layout,
    selectedIds: selectedIds.filter((id) => layout.cards.has(id)),
  });
}
