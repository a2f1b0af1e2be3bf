import { create } from "zustand";
import type { Pause, StepQuery } from "../../../host";
import {
  runWithErrorToast,
  getState,
  setRunSelection,
  getReplaySource,
  showToast,
} from "../../store";
import type { LineMove } from "./line-moves";

interface PauseState {
  /** The id of the record that `pause` belongs to. */
  readonly actId?: string;
  readonly pause?: Pause;
  /** Used to highlight the variables that changed. */
  readonly previousPause?: Pause;
  /** Set while a pause is being computed; `cancelMoves` aborts it. */
  readonly abortController?: AbortController;
}

export const usePause = create<PauseState>(() => ({}));

/** Each move replays the Act, so moves are queued and each starts where the previous one ended. */
let moveQueue: (() => StepQuery)[] = [];

/** Goes to a line and drops the queued moves, because only the last position of a drag matters. */
export function goToLine(query: StepQuery): void {
  moveQueue = [];
  enqueueMove(() => query);
}

export function moveByLine(direction: 1 | -1): void {
  enqueueMove(() => ({ step: Math.max(0, (getState().selection?.step ?? 0) + direction) }));
}

/** Starts stepping by line, at the selected row or else at the first line. */
export function startLineStepping(): void {
  const { selection, run } = getState();
  if (selection === undefined || selection.event < 0) return goToLine({ step: 0 });
  const isEnd = selection.event >= (run?.timeline?.length ?? 0);
  goToLine(isEnd ? { step: Number.MAX_SAFE_INTEGER } : { event: selection.event });
}

/** Also true while the first line is loading, so that a quick click does not step by event. */
export function isSteppingByLine(): boolean {
  return (
    getState().selection?.step !== undefined || usePause.getState().abortController !== undefined
  );
}

export function cancelMoves(): void {
  moveQueue = [];
  usePause.getState().abortController?.abort();
  usePause.setState({ abortController: undefined });
}

export function stopLineStepping(): void {
  cancelMoves();
  const { selection } = getState();
  setRunSelection(selection && { event: selection.event });
}

export function runLineMove({ mode, direction }: LineMove): void {
  const { selection, breakpoints: breakpointsByFile } = getState();
  if (!isSteppingByLine()) {
    if (selection === undefined && direction === "back")
      goToLine({ step: Number.MAX_SAFE_INTEGER });
    else startLineStepping();
  }
  const breakpoints = [...breakpointsByFile].flatMap(([file, lines]) =>
    [...lines].map((line) => ({ file, line })),
  );
  enqueueMove(() => ({ from: getState().selection?.step ?? 0, by: mode, direction, breakpoints }));
}

function enqueueMove(buildQuery: () => StepQuery): void {
  moveQueue.push(buildQuery);
  if (usePause.getState().abortController === undefined) void drainMoveQueue();
}

async function drainMoveQueue(): Promise<void> {
  const controller = new AbortController();
  usePause.setState({ abortController: controller });
  for (
    let buildQuery = moveQueue.shift();
    buildQuery !== undefined;
    buildQuery = moveQueue.shift()
  ) {
    const hasPaused = await runWithErrorToast(() => loadPause(buildQuery(), controller.signal));
    // Moves queued after a cancellation are handled by a later call.
    if (controller.signal.aborted) return;
    if (!hasPaused) moveQueue = [];
  }
  usePause.setState({ abortController: undefined });
}

async function loadPause(query: StepQuery, signal: AbortSignal): Promise<boolean> {
  const { session, run, principal } = getState();
  if (run === undefined) return false;
  const actId = run.record.id;
  const pause = await session.replayToStep(getReplaySource(run), query, { principal, signal });
  if (signal.aborted || getState().run?.record.id !== actId) return false;
  if (!pause) {
    showToast("This Act ran no Function, so it has no lines to step through.");
    return false;
  }
  usePause.setState((state) => ({
    actId,
    pause,
    previousPause: state.actId === actId ? state.pause : undefined,
  }));
  setRunSelection({ event: pause.events - 1, place: pause.location, step: pause.step });
  return true;
}
