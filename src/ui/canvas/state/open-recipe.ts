import type { Definitions } from "../../../kernel-sim";
import { parseOutline, recordRevision, createHistory } from "../../../recipes/edits";
import { getRecipePath } from "../../../workspace";
import { useRingside, type PageState } from "../../store";
import { computeLayout } from "../board/layout";
import {
  bringIntoView,
  getCanvasState,
  checkOutline,
  selectCards,
  setCanvasState,
  deriveRevisionState,
  type CanvasState,
  type SelectedIds,
} from "./store";
import { buildRecipeTrace, getLoopIterations } from "./trace";

/**
 * The state of each recipe whose tab is inactive, which preserves its undo history and viewport.
 */
const inactiveStates = new Map<string, CanvasState>();
/**
 * Each edit immediately produces new definitions. Rechecking is debounced until after rendering.
 */
const RECHECK_DELAY_MS = 100;
let recheckTimer: ReturnType<typeof setTimeout> | undefined;
let lastRevealRequest: object | undefined;

/**
 * Loads the recipe `name` into the canvas store and syncs it with the page store. Returns a
 * function that stops syncing.
 */
export function openRecipe(name: string): () => void {
  const pageState = useRingside.getState();
  setCanvasState(inactiveStates.get(name) ?? createInitialState(name, pageState.definitions), true);
  syncWithPage(pageState);
  const unsubscribe = useRingside.subscribe(syncWithPage);
  return () => {
    unsubscribe();
    inactiveStates.set(name, {
      ...getCanvasState(),
      pickerSlot: undefined,
      menuPosition: undefined,
      drag: undefined,
      revealRequest: undefined,
    });
  };
}

function createInitialState(name: string, definitions: Definitions): CanvasState {
  const text = useRingside.getState().files.get(getRecipePath(name)) ?? "";
  const outline = parseOutline("");
  const history = createHistory<SelectedIds>({ text, mark: [] });
  const baseState = {
    name,
    history,
    outline,
    keys: new Map(),
    collapsedIds: new Set<string>(),
    selectedIds: [],
    iterations: new Map(),
  };
  const state = {
    ...baseState,
    ...checkOutline(name, outline, definitions),
    layout: computeLayout(outline, new Set()),
  };
  const revisionState = deriveRevisionState(state, history);
  return { ...state, ...revisionState, sidePane: revisionState.parseError && "yaml" };
}

function syncWithPage(pageState: PageState, previousState?: PageState): void {
  const text = pageState.files.get(getRecipePath(getCanvasState().name));
  if (text !== undefined && text !== getCanvasState().history.present.text) {
    setCanvasState((state) =>
      deriveRevisionState(
        state,
        recordRevision(state.history, { text, mark: state.selectedIds, undoGroup: "text" }),
      ),
    );
  } else if (pageState.definitions !== previousState?.definitions) {
    clearTimeout(recheckTimer);
    recheckTimer = setTimeout(recheckRecipe, RECHECK_DELAY_MS);
  }
  if (
    pageState.run !== previousState?.run ||
    (pageState.version !== previousState?.version && !getCanvasState().trace)
  ) {
    const { name, outline, trace: previousTrace } = getCanvasState();
    const trace = buildRecipeTrace(pageState, name, outline, previousTrace);
    const isNewTimeline = trace?.timeline !== previousTrace?.timeline;
    setCanvasState({
      trace,
      ...(isNewTimeline && { iterations: getLoopIterations(trace?.failure?.run, outline) }),
    });
  }
  if (pageState.selection !== previousState?.selection || pageState.run !== previousState?.run)
    syncTimelineSelection(pageState);
  const { revealedLocation } = pageState;
  if (
    revealedLocation !== lastRevealRequest &&
    revealedLocation?.file === getRecipePath(getCanvasState().name)
  ) {
    lastRevealRequest = revealedLocation;
    if (revealedLocation.step === undefined) setCanvasState({ sidePane: "yaml" });
    else if (revealedLocation.step !== getCanvasState().selectedIds.at(-1))
      selectCards([revealedLocation.step]);
  }
}

function recheckRecipe(): void {
  setCanvasState(({ name, outline }) =>
    checkOutline(name, outline, useRingside.getState().definitions),
  );
}

function syncTimelineSelection({ selection }: PageState): void {
  const { trace, outline, iterations } = getCanvasState();
  const stepRun = selection && trace?.runsByEvent[selection.event];
  if (stepRun === undefined) return setCanvasState({ currentStepId: undefined });
  setCanvasState({
    currentStepId: stepRun.id,
    iterations: new Map([...iterations, ...getLoopIterations(stepRun, outline)]),
  });
  bringIntoView(stepRun.id);
}
