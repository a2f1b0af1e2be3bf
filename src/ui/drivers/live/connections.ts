import { create } from "zustand";
import { isJsonEqual, type Json } from "../../../kernel-sim";
import { MANIFEST_FILE } from "../../../workspace";
import { createLocalValueStore } from "../../persistence";
import {
  updateSettings,
  getState,
  isWorkspaceOpen,
  useRingside,
  type PageState,
} from "../../store";
import {
  resolveConnection,
  buildConnectionSettings,
  type DriverConnection,
} from "./connection-settings";

export const useConnections = create<ReadonlyMap<string, DriverConnection>>(() => new Map());

/** Connections are in `sessionStorage`, so that no secret remains after the tab closes. */
const getConnectionStorage = (): ReturnType<typeof createLocalValueStore> =>
  createLocalValueStore(`${getState().workspace.id}:drivers`, "sessionStorage");

/** The manifest text from which the current definitions were loaded. */
let loadedManifest: string | undefined;

/** Keeps the session's `live`, `secrets` and `baseUrls` in sync with `useConnections`. */
export function syncConnections(): void {
  useRingside.subscribe((state, previousState) => {
    if (!isWorkspaceOpen(state)) return;
    if (!isWorkspaceOpen(previousState)) {
      const storage = getConnectionStorage();
      const entries = storage
        .keys()
        .map((key) => [key, storage.get(key) as unknown as DriverConnection] as const);
      useConnections.setState(new Map(entries), true);
    }
    if (state.version !== previousState.version) applyConnections(getState());
  });
}

function applyConnections({ definitions, files, version, settings }: PageState): void {
  if (version !== undefined) loadedManifest = files.get(MANIFEST_FILE);
  // Until an edited manifest is loaded, its drivers' origins are unknown, so no driver is live.
  const isManifestLoaded = loadedManifest === files.get(MANIFEST_FILE);
  const nextSettings = buildConnectionSettings(
    definitions,
    isManifestLoaded ? useConnections.getState() : new Map(),
  );
  const { live = [], secrets = {}, baseUrls = {} } = settings;
  if (!isJsonEqual(nextSettings, { live, secrets, baseUrls })) updateSettings(nextSettings);
}

export function updateConnection(
  driver: string,
  connectionPatch: Partial<Omit<DriverConnection, "origins">>,
): void {
  const { definitions } = getState();
  const connections = useConnections.getState();
  const newConnection = resolveConnection(definitions, driver, {
    ...resolveConnection(definitions, driver, connections.get(driver)),
    ...connectionPatch,
  });
  useConnections.setState(new Map(connections).set(driver, newConnection), true);
  getConnectionStorage().set(driver, newConnection as unknown as Json);
  applyConnections(getState());
}

/** Returns every secret entered in this tab, whether or not its driver is live. */
export function getEnteredSecrets(): [name: string, value: string][] {
  return [...useConnections.getState().values()].flatMap(({ secrets }) => Object.entries(secrets));
}
