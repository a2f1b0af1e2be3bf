import { captureResult, type EditSet } from "../../kernel-sim";
import { MANIFEST_FILE } from "../../workspace";
import { refreshProblems } from "./problems";
import { getState, setState, useRingside, type PageState, type PendingDeployment } from "./state";
import { runWithErrorToast } from "./toasts";

const DEBOUNCE_MS = 300;

let previousInputs: readonly unknown[] = [];
let previewTimer: ReturnType<typeof setTimeout> | undefined;
let previewController = new AbortController();
let latestReadToken = {};

/** Keeps `deploymentNumber` and `pendingDeployment` up to date. */
export function trackDeployments(): void {
  getState().session.subscribe(({ type }) => {
    if (type === "replaced") previousInputs = [];
    if (type === "replaced" || type === "history") void refreshDeploymentNumber();
  });
  useRingside.subscribe((state, previousState) => {
    if (state.revision !== previousState.revision) schedulePreview();
  });
  void refreshDeploymentNumber();
}

async function refreshDeploymentNumber(): Promise<void> {
  const readToken = (latestReadToken = {});
  const { session } = getState();
  const result = await captureResult(() => session.listDeployments({ limit: 1 }, { caps: ["*"] }));
  // History and the tables report an unavailable journal.
  if (readToken !== latestReadToken || result.outcome !== "ok") return;
  const deploymentNumber = result.value[0]?.number ?? 0;
  if (deploymentNumber !== getState().deploymentNumber)
    setState({ deploymentNumber, pendingDeployment: undefined });
  schedulePreview();
}

/** A preview can transfer every object, so it is debounced, and a change to code does not repeat it. */
function schedulePreview(): void {
  const inputs = listPreviewInputs(getState());
  const isUnchanged =
    inputs.length === previousInputs.length &&
    inputs.every((input, index) => input === previousInputs[index]);
  if (isUnchanged) return;
  previousInputs = inputs;
  clearTimeout(previewTimer);
  previewController.abort();
  const { signal } = (previewController = new AbortController());
  previewTimer = setTimeout(
    () => void runWithErrorToast(() => refreshPreview(signal)),
    DEBOUNCE_MS,
  );
}

function listPreviewInputs(state: PageState): unknown[] {
  const { session, definitions, position, deploymentNumber, settings } = state;
  const dataPaths = [...definitions.kinds.values()].flatMap(({ data }) => data?.file ?? []);
  const fileTexts = [MANIFEST_FILE, ...dataPaths].map((path) => session.workspace.files.get(path));
  return [position, deploymentNumber, settings, ...fileTexts];
}

async function refreshPreview(signal: AbortSignal): Promise<void> {
  const { session, deploymentNumber } = getState();
  // Before the first deployment the data files are the only source of objects.
  if (deploymentNumber === 0) return;
  const result = await captureResult(() => session.previewDeployment({ signal }));
  if (signal.aborted) return;
  // The ceiling may deny the preview, which is not a problem to list.
  if (result.outcome !== "ok") return setState({ pendingDeployment: undefined });
  const { edits, errors, warnings, pinned: isPinned } = result.value;
  setState({ pendingDeployment: { editCounts: countEdits(edits), warnings, isPinned } });
  // An Act from another process can conflict with files that had no problem.
  if (errors.length > 0 && getState().problems.length === 0) refreshProblems();
}

function countEdits(edits: EditSet): PendingDeployment["editCounts"] {
  const editCounts = { created: 0, updated: 0, deleted: 0 };
  for (const { before, after } of edits)
    editCounts[before === null ? "created" : after === null ? "deleted" : "updated"]++;
  return editCounts;
}
