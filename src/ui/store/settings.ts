import type { Settings } from "../../host";
import { safeLocalStorage } from "./safe-local-storage";
import { IS_EMBEDDED, getState, setState } from "./state";
import { getStorageKeys } from "./view";

/**
 * The settings that persist across page loads, and are shared by all browser tabs on a workspace.
 */
type PersistedSettings = Pick<Settings, "caps" | "limits">;

/** Merges `changedSettings` into the settings, for all later requests. */
export function updateSettings(changedSettings: Settings): void {
  applySettings(changedSettings);
  if (IS_EMBEDDED || !("caps" in changedSettings || "limits" in changedSettings)) return;
  const { id } = getState().workspace;
  saveSettings(id, { ...loadSettings(id), ...changedSettings });
}

function applySettings(changedSettings: Settings): void {
  const { session, settings, revision } = getState();
  session.configure(changedSettings);
  setState({ settings: { ...settings, ...changedSettings }, revision: revision + 1 });
}

function saveSettings(workspaceId: string, { caps, limits }: PersistedSettings): void {
  safeLocalStorage.setItem(getStorageKeys(workspaceId).settings, JSON.stringify({ caps, limits }));
}

export function loadSettings(workspaceId: string): PersistedSettings {
  const keys = getStorageKeys(workspaceId);
  const storedJson = safeLocalStorage.getItem(keys.settings);
  if (storedJson !== null) return JSON.parse(storedJson) as PersistedSettings;
  // Migration: earlier releases stored these settings in the view.
  const { caps, limits } = JSON.parse(
    safeLocalStorage.getItem(keys.view) ?? "{}",
  ) as PersistedSettings;
  if (caps || limits) saveSettings(workspaceId, { caps, limits });
  return { ...(caps && { caps }), ...(limits && { limits }) };
}

/**
 * Applies settings changed in another browser tab, so that a lowered ceiling takes effect
 * immediately.
 */
export function syncSettingsAcrossTabs(workspaceId: string): void {
  addEventListener("storage", ({ key }) => {
    if (key === getStorageKeys(workspaceId).settings) applySettings(loadSettings(workspaceId));
  });
}
