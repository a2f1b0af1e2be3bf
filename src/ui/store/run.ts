import type { LiveRequest, Replay } from "../../host";
import { captureResult } from "../../kernel-sim";
import { getActionInput } from "./action-input";
import { waitForFilesLoaded } from "./files";
import { canApply } from "./staleness";
import {
  getState,
  setState,
  type PageState,
  type PreviewRequest,
  type DisplayedRun,
} from "./state";
import { runWithErrorToast } from "./toasts";

/** With more edits than this, a timeline is slow to build, so it is built only on request. */
const MAX_AUTO_TRACE_EDITS = 5000;
/** Lets the diff paint before the timeline is built. */
const TRACE_DELAY_MS = 25;

let activeController = new AbortController();

/**
 * Calls `createRun` once the current files are loaded, and displays its result. Meanwhile
 * `pendingOperation` is set, which shows progress and Stop. Starting another run aborts this one
 * and discards its result.
 */
export async function executeRun(
  pendingOperation: PageState["pendingOperation"],
  createRun: (signal: AbortSignal) => Promise<DisplayedRun | undefined>,
): Promise<DisplayedRun | undefined> {
  stopRun();
  const controller = (activeController = new AbortController());
  setState({ pendingOperation });
  const displayedRun = await runWithErrorToast(() =>
    waitForFilesLoaded().then(() => createRun(controller.signal)),
  );
  if (activeController !== controller) return undefined;
  setState({
    pendingOperation: undefined,
    ...(displayedRun && { run: displayedRun, selection: undefined }),
  });
  return displayedRun;
}

export function stopRun(): void {
  getState().approval?.respond(false);
  activeController.abort();
}

/** Previews an Act as the selected principal, and displays the result. */
export async function startPreview(
  request: PreviewRequest = {},
): Promise<DisplayedRun | undefined> {
  const state = getState();
  const { session, settings, principal } = state;
  const { actionRequest = { action: state.action, input: getActionInput(state) }, ...options } =
    request;
  const previewRun = await executeRun("preview", async (signal) => {
    const { record } = await session.preview(actionRequest, {
      ...options,
      principal,
      signal,
      approve: requestApproval,
    });
    return {
      record,
      origin: "preview",
      basis: { request, actionRequest, settings },
    };
  });
  if (previewRun) scheduleAutoTrace(previewRun);
  return previewRun;
}

function scheduleAutoTrace(displayedRun: DisplayedRun): void {
  const { outcome, edits } = displayedRun.record;
  if (
    displayedRun.timeline ||
    outcome === "limit" ||
    outcome === "stopped" ||
    edits.length > MAX_AUTO_TRACE_EDITS
  )
    return;
  const traceInBackground = async (): Promise<void> => {
    if (getState().run !== displayedRun || getState().pendingOperation) return;
    const tracedRun = await addTimeline(displayedRun, activeController.signal);
    if (tracedRun && getState().run === displayedRun) setState({ run: tracedRun });
  };
  setTimeout(() => void runWithErrorToast(traceInBackground), TRACE_DELAY_MS);
}

/** Builds the current run's timeline, regardless of its number of edits. */
export async function traceCurrentRun(): Promise<void> {
  const { run } = getState();
  if (run) await executeRun("replay", (signal) => addTimeline(run, signal));
}

/**
 * Replays `displayedRun` and returns a copy with its timeline, which is empty if the Act never
 * started.
 */
async function addTimeline(
  displayedRun: DisplayedRun,
  signal: AbortSignal,
): Promise<DisplayedRun | undefined> {
  const { session, principal } = getState();
  const result = await captureResult(() =>
    session.replay(getReplaySource(displayedRun), { principal, signal, trace: true }),
  );
  if (signal.aborted) return undefined;
  return { ...displayedRun, timeline: (result.outcome === "ok" && result.value.timeline) || [] };
}

/** Returns the value that identifies a run to `session.replay`. */
export function getReplaySource({ source, record }: DisplayedRun): string | object {
  return source ?? record.id;
}

/** Repeats the last preview request, with `overrides`. */
export function repeatPreview(overrides: PreviewRequest = {}): Promise<DisplayedRun | undefined> {
  return startPreview({ ...getState().run?.basis?.request, resend: false, ...overrides });
}

/** Prompts the user to approve one live write. */
export function requestApproval(request: LiveRequest): Promise<boolean> {
  return new Promise((resolve) => {
    const resolveApproval = (isApproved: boolean): void => {
      setState({ approval: undefined });
      resolve(isApproved);
    };
    setState({ approval: { request, respond: resolveApproval } });
  });
}

/**
 * Commits the current preview. `mockedDrivers` lists the drivers whose mocked results the user has
 * accepted. If another mocked driver needs to be accepted, the preview is unchanged and that
 * driver's name is returned.
 */
export async function applyCurrentPreview(
  mockedDrivers: readonly string[] = [],
): Promise<string | undefined> {
  const state = getState();
  const { session, run, principal, settings } = state;
  if (run === undefined || !canApply(state)) return undefined;
  let unacceptedDriver: string | undefined;
  const finishedRun = await executeRun("apply", async (signal) => {
    const options = { principal, signal, mock: [...(settings.mock ?? []), ...mockedDrivers] };
    const record = await session.apply(run.record.id, options);
    unacceptedDriver = record.errors?.find(({ code }) => code === "mock-not-chosen")?.field;
    if (unacceptedDriver) return undefined;
    const timeline = record.applied ? getState().run?.timeline : undefined;
    return { ...run, record, timeline, files: state.files };
  });
  if (finishedRun?.record.applied) scheduleAutoTrace(finishedRun);
  return unacceptedDriver;
}

/** Replays and displays a record. `source` is the id of a journal record, or an imported record. */
export function startReplay(source: string | object): Promise<DisplayedRun | undefined> {
  const { session, principal } = getState();
  return executeRun("replay", async (signal) => {
    const replayResult = await session.replay(source, { principal, signal, trace: true });
    return buildRunFromReplay(replayResult, source);
  });
}

function buildRunFromReplay(
  { original, record, timeline, files, difference }: Replay,
  source: string | object,
): DisplayedRun {
  return {
    record: difference ? record : original,
    origin: "replay",
    timeline,
    files,
    difference,
    source: typeof source === "string" ? undefined : source,
  };
}

/**
 * Displays a run that was created elsewhere, such as a fork. `undefined` clears the current run.
 */
export function showRun(displayedRun: DisplayedRun | undefined): void {
  stopRun();
  activeController = new AbortController();
  setState({ run: displayedRun, selection: undefined, pendingOperation: undefined });
}

export function setPrincipal(principal: string): void {
  if (principal === getState().principal) return;
  // The current or pending run was redacted for the previous principal.
  showRun(undefined);
  setState({ principal });
}
