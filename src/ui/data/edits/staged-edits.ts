import { create } from "zustand";
import {
  BUILT_IN_ACTIONS,
  isList,
  isObject,
  isJsonEqual,
  type Json,
  type JsonObject,
} from "../../../kernel-sim";
import { createLocalValueStore } from "../../persistence";
import { getState, startPreview, showRun, useRingside, type DisplayedRun } from "../../store";

type EditSteps = readonly Json[];

const draftStorage = createLocalValueStore(`${getState().workspace.id}:edits`);

/** Each principal's direct edits, from a successful preview until they are applied. */
const useDrafts = create<ReadonlyMap<string, EditSteps>>(
  () =>
    new Map(
      draftStorage
        .keys()
        .map((principal) => [principal, [draftStorage.get(principal) ?? []].flat()]),
    ),
);

const getDraft = (principal: string): EditSteps => useDrafts.getState().get(principal) ?? [];

function saveDraft(principal: string, steps: EditSteps): void {
  useDrafts.setState((drafts) => new Map(drafts).set(principal, steps), true);
  draftStorage.set(principal, steps.length > 0 ? steps : undefined);
}

useRingside.subscribe(({ run, principal }, previousState) => {
  const isJustApplied = run?.record.applied && run.record.id === previousState.run?.record.id;
  const steps = isJustApplied ? getDirectEditSteps(previousState.run) : [];
  if (steps.length > 0 && isJsonEqual(steps, getDraft(principal))) saveDraft(principal, []);
});

/** Returns the number of unapplied direct edits, regardless of the current preview. */
export function useDraftSize(): number {
  const principal = useRingside((state) => state.principal);
  return useDrafts((drafts) => drafts.get(principal)?.length ?? 0);
}

let queueTail: Promise<unknown> = Promise.resolve();

/**
 * Runs `task` after all earlier tasks. A new preview aborts the previous one, so each edit must
 * wait for the result of the previous edit.
 */
function enqueueTask<T>(task: (principal: string) => Promise<T>): Promise<T> {
  const { principal } = getState();
  const result = queueTail.then(() => task(principal));
  queueTail = result;
  return result;
}

/** Previews one more direct edit, in one Act with the other unapplied edits. */
export function stageEdit(
  kind: string,
  operation: "create" | "update" | "delete",
  fields: JsonObject,
): Promise<DisplayedRun | undefined> {
  return enqueueTask(async (principal) => {
    const steps = [...getDraft(principal), { do: `${kind}.${operation}`, with: fields }];
    const previewRun = await previewSteps(steps);
    if (previewRun === undefined || previewRun.record.outcome === "ok") saveDraft(principal, steps);
    return previewRun;
  });
}

/** Undoes the last direct edit, whether or not its preview succeeded. */
export function undoLastEdit(): void {
  void enqueueTask(async (principal) => {
    const draftSteps = getDraft(principal);
    const isInDraft = getDirectEditSteps(getState().run).length <= draftSteps.length;
    if (isInDraft) saveDraft(principal, draftSteps.slice(0, -1));
    await previewSteps(getDraft(principal));
  });
}

export function previewEdits(): void {
  void enqueueTask((principal) => previewSteps(getDraft(principal)));
}

export function discardEdits(): void {
  void enqueueTask(async (principal) => {
    saveDraft(principal, []);
    if (getDirectEditSteps(getState().run).length > 0) showRun(undefined);
  });
}

async function previewSteps(steps: EditSteps): Promise<DisplayedRun | undefined> {
  if (steps.length > 0)
    return startPreview({ actionRequest: { action: BUILT_IN_ACTIONS.edit, input: { steps } } });
  showRun(undefined);
  return undefined;
}

/**
 * Returns the direct edits in `displayedRun`, if it is an unapplied preview of the built-in edit
 * Action.
 */
export function getDirectEditSteps(displayedRun: DisplayedRun | undefined): EditSteps {
  if (displayedRun?.origin !== "preview" || displayedRun.record.action !== BUILT_IN_ACTIONS.edit)
    return [];
  const { input, applied } = displayedRun.record;
  return !applied && isObject(input) && isList(input.steps) ? input.steps : [];
}
