import type { Edit, Json, Outcome, Problem, TimelineEvent } from "../../../kernel-sim";
import {
  getAncestorIds,
  matchSteps,
  parseOutline,
  type RecipeOutline,
} from "../../../recipes/edits";
import { getRecipePath } from "../../../workspace";
import type { PageState } from "../../store";
import { RETURN_CARD_ID } from "../board/layout";

/** One execution of a step. */
export interface StepRun {
  readonly id: string;
  /** The index of its event in the timeline. */
  readonly eventIndex: number;
  readonly iterations: readonly number[];
  readonly value?: Json;
  readonly fields?: Readonly<Record<string, Json>>;
  readonly edits: Edit[];
}

/** The current run's executions of this recipe's steps, keyed by the steps' current ids. */
export interface RecipeTrace {
  readonly timeline: readonly TimelineEvent[];
  /** The outline of the recipe at the time of the run. */
  readonly executedOutline: RecipeOutline;
  readonly runs: ReadonlyMap<string, StepRun>;
  /** By timeline index, the step execution that caused the event. */
  readonly runsByEvent: readonly (StepRun | undefined)[];
  /** Whether the Act ran to completion with outcome `ok`. */
  readonly isFinished: boolean;
  readonly failure?: {
    readonly run: StepRun;
    readonly outcome: Outcome;
    readonly problem: Problem;
  };
}

export function buildRecipeTrace(
  pageState: PageState,
  recipeName: string,
  outline: RecipeOutline,
  previousTrace?: RecipeTrace,
): RecipeTrace | undefined {
  const { timeline, record, files } = pageState.run ?? {};
  if (record === undefined) return undefined;
  // A preview's timeline arrives shortly after its record; keep `previousTrace` until then.
  if (timeline === undefined)
    return previousTrace?.executedOutline === outline ? previousTrace : undefined;
  if (!timeline.some((event) => event.type === "step" && event.recipe === recipeName))
    return undefined;
  const text = (files ?? (record.version === pageState.version ? pageState.files : undefined))?.get(
    getRecipePath(recipeName),
  );
  const executedOutline =
    previousTrace?.timeline === timeline
      ? previousTrace.executedOutline
      : text === undefined
        ? undefined
        : parseOutline(text);
  if (executedOutline === undefined) return undefined;

  const currentIds = new Map(
    [...matchSteps(executedOutline, outline)].map(([id, previousId]) => [previousId, id]),
  ).set(RETURN_CARD_ID, RETURN_CARD_ID);
  const stepRuns = new Map<string, StepRun>();
  let currentRun: StepRun | undefined;
  const runsByEvent = timeline.map((event, index) => {
    if (event.type === "edit") currentRun?.edits.push(event.edit);
    if (event.type !== "step") return currentRun;
    // Another recipe's steps are attributed to the current step only if that is a `do` step.
    if (event.recipe !== recipeName)
      return (currentRun =
        currentRun && outline.steps.get(currentRun.id)?.type === "do" ? currentRun : undefined);
    const id = currentIds.get(event.place?.step ?? "");
    const { turns: iterationIndexes, value, fields } = event;
    currentRun =
      id === undefined
        ? undefined
        : { id, eventIndex: index, iterations: iterationIndexes, value, fields, edits: [] };
    if (currentRun) stepRuns.set(`${currentRun.id} ${iterationIndexes.join()}`, currentRun);
    return currentRun;
  });
  const [problem] = record.errors ?? [];
  const failure = currentRun &&
    problem?.file && { run: currentRun, outcome: record.outcome, problem };
  const isFinished = record.outcome === "ok" && record.until === undefined;
  return {
    timeline,
    executedOutline,
    runs: stepRuns,
    runsByEvent,
    isFinished,
    failure: failure || undefined,
  };
}

function getEnclosingLoopIds(id: string, outline: RecipeOutline): string[] {
  return getAncestorIds(id)
    .filter((ancestorId) => outline.steps.get(ancestorId)?.type === "for")
    .reverse();
}

/** Returns the iteration of each enclosing loop in which `stepRun` executed, by loop id. */
export function getLoopIterations(
  stepRun: StepRun | undefined,
  outline: RecipeOutline,
): Map<string, number> {
  return new Map(
    stepRun &&
      getEnclosingLoopIds(stepRun.id, outline).map((loopId, depth) => [
        loopId,
        stepRun.iterations[depth] ?? 0,
      ]),
  );
}

export interface TraceView {
  readonly trace?: RecipeTrace;
  readonly outline: RecipeOutline;
  readonly iterations: ReadonlyMap<string, number>;
}

/**
 * Returns the execution of step `id` in the displayed iterations of its enclosing loops, if any.
 */
export function getDisplayedRun(view: TraceView, id: string): StepRun | undefined {
  const { trace, outline } = view;
  if (trace === undefined) return undefined;
  const iterationIndexes: number[] = [];
  for (const loopId of getEnclosingLoopIds(id, outline)) {
    iterationIndexes.push(
      getDisplayedIteration(view, trace.runs.get(`${loopId} ${iterationIndexes.join()}`)),
    );
  }
  return trace.runs.get(`${id} ${iterationIndexes.join()}`);
}

/**
 * Returns the displayed iteration, clamped: an inner loop's count varies with the outer iteration.
 */
export function getDisplayedIteration(
  { iterations: iterationIndexes }: TraceView,
  loopRun: StepRun | undefined,
): number {
  return Math.max(
    0,
    Math.min(iterationIndexes.get(loopRun?.id ?? "") ?? 0, getIterationCount(loopRun) - 1),
  );
}

export function getIterationCount(loopRun: StepRun | undefined): number {
  return typeof loopRun?.value === "number" ? loopRun.value : 0;
}

/** Whether the displayed run entered `block`. */
export function isBlockTraversed(view: TraceView, block: string): boolean {
  const [parentId] = getAncestorIds(block);
  if (parentId === undefined) return view.trace !== undefined;
  const { value } = getDisplayedRun(view, parentId) ?? {};
  if (value === undefined)
    return (
      block.endsWith(".then") &&
      getDisplayedRun(view, parentId) !== undefined &&
      view.outline.steps.get(parentId)?.type === "do"
    );
  if (block.endsWith(".steps")) return value !== 0;
  const tookSideBranch =
    view.outline.steps.get(parentId)?.type === "if" ? !value : isCaughtCallError(value);
  return block.endsWith(".then") !== tookSideBranch;
}

/** In the timeline, a Call caught by `onError` has the value `{ error: { op, … } }`. */
export function isCaughtCallError(value: Json | undefined): boolean {
  return JSON.stringify(value)?.startsWith('{"error":{"op":') ?? false;
}
