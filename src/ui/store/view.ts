import type { JsonObject } from "../../kernel-sim";
import { removeKeysWithPrefix, safeLocalStorage } from "./safe-local-storage";
import { useRingside, type PageState } from "./state";

const VIEW_STORAGE_FORMAT = 1;

const PERSISTED_VIEW_KEYS = [
  "tabs",
  "tab",
  "pane",
  "folded",
  "principal",
  "action",
  "inputs",
  "previewAsTyped",
  "breakpoints",
] as const;

/** The UI state that is restored after a reload. */
type ViewState = Pick<PageState, (typeof PERSISTED_VIEW_KEYS)[number]>;

interface StoredViewState extends Omit<ViewState, "inputs" | "breakpoints"> {
  readonly inputs: [action: string, JsonObject][];
  readonly breakpoints?: [file: string, lines: number[]][];
}

export function getStorageKeys(
  workspaceId: string,
): Readonly<Record<"view" | "settings" | "shell", string>> {
  return {
    view: `ringside.view.${VIEW_STORAGE_FORMAT}.${workspaceId}`,
    settings: `ringside.settings.${VIEW_STORAGE_FORMAT}.${workspaceId}`,
    // A key prefix, to which the principal's name is appended.
    shell: `ringside/shell/${VIEW_STORAGE_FORMAT}/${workspaceId}/`,
  };
}

export function loadView(workspaceId: string): ViewState | undefined {
  const text = safeLocalStorage.getItem(getStorageKeys(workspaceId).view);
  if (text === null) return undefined;
  const storedView = JSON.parse(text) as StoredViewState;
  const { inputs, breakpoints = [] } = storedView;
  return {
    ...pickViewState(storedView),
    inputs: new Map(inputs),
    breakpoints: new Map(breakpoints.map(([file, lines]) => [file, new Set(lines)])),
  };
}

/** Includes every key, because an `undefined` value (no open tab) must be restored too. */
function pickViewState<T extends Partial<Record<keyof ViewState, unknown>>>(
  source: T,
): Pick<T, keyof ViewState> {
  return Object.fromEntries(PERSISTED_VIEW_KEYS.map((key) => [key, source[key]])) as Pick<
    T,
    keyof ViewState
  >;
}

/** Deletes a workspace's stored view, settings and shell history. */
export function deleteStoredView(workspaceId: string): void {
  const { view: viewState, settings, shell } = getStorageKeys(workspaceId);
  safeLocalStorage.removeItem(viewState);
  safeLocalStorage.removeItem(settings);
  removeKeysWithPrefix(shell);
}

/**
 * Copies the stored view and settings from workspace `sourceWorkspaceId` to workspace
 * `targetWorkspaceId`.
 */
export function copyView(sourceWorkspaceId: string, targetWorkspaceId: string): void {
  for (const key of ["view", "settings"] as const) {
    const text = safeLocalStorage.getItem(getStorageKeys(sourceWorkspaceId)[key]);
    if (text !== null) safeLocalStorage.setItem(getStorageKeys(targetWorkspaceId)[key], text);
  }
}

export function persistViewOnChange(workspaceId: string): void {
  useRingside.subscribe((state, previousState) => {
    if (PERSISTED_VIEW_KEYS.every((key) => state[key] === previousState[key])) return;
    const viewState = pickViewState(state);
    const storedView: StoredViewState = {
      ...viewState,
      inputs: [...viewState.inputs],
      breakpoints: [...viewState.breakpoints].map(([file, lines]) => [file, [...lines]]),
    };
    safeLocalStorage.setItem(getStorageKeys(workspaceId).view, JSON.stringify(storedView));
  });
}
