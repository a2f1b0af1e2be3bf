import {
  getState,
  isWorkspaceOpen,
  repeatPreview,
  getStaleReason,
  useRingside,
  type PageState,
} from "../store";
import { getInputForm } from "./run-commands";

const DEBOUNCE_MS = 30;

/** Whether previewing the selected Action could make a live Call. */
export function canMakeLiveCall({ definitions, action, settings }: PageState): boolean {
  const caps = definitions.actions.get(action)?.caps ?? [];
  return caps.some((name) => {
    const op = definitions.ops.get(name);
    return op?.http !== undefined && settings.live?.includes(op.driver);
  });
}

function shouldRefreshPreview(state: PageState): boolean {
  // Until the session has read the files, it is not known which Calls the Action can make.
  if (!state.previewAsTyped || state.version === undefined || state.pendingOperation === "apply")
    return false;
  return (
    state.run?.record.action === state.action &&
    getStaleReason(state) !== undefined &&
    !canMakeLiveCall(state) &&
    !getInputForm()?.matches(":invalid")
  );
}

/** While Auto is on, reruns a stale preview, unless that could make a live Call. */
export function startAutoPreview(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  useRingside.subscribe((state, previousState) => {
    const watchedKeys = ["version", "inputs", "revision", "previewAsTyped"] as const;
    if (!isWorkspaceOpen(state) || watchedKeys.every((key) => state[key] === previousState[key]))
      return;
    clearTimeout(timer);
    timer = setTimeout(() => shouldRefreshPreview(getState()) && void repeatPreview(), DEBOUNCE_MS);
  });
}
