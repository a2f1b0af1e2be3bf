import type { SessionWorkspace } from "../../host";
import { MANIFEST_FILE, type Files } from "../../workspace";
import type { FileChanges } from "../../workspace/sharing";
import { resolveActionName } from "./action-input";
import { refreshProblems, isManifestUnreadable } from "./problems";
import { getState, setState } from "./state";
import { runWithErrorToast } from "./toasts";

export type { FileChanges };

/** `outside` is another tab, or the directory that `ringside open` serves. */
export type ChangeOrigin = "page" | "outside";

const listeners = new Set<(changes: FileChanges, origin: ChangeOrigin) => void>();
let pendingLoad: Promise<void> = Promise.resolve();
let lastSubmittedFiles: Files | undefined;

/**
 * Calls `listener` synchronously for every change, including each keystroke. Returns an unsubscribe
 * function.
 */
export function subscribeToFileChanges(
  listener: (changes: FileChanges, origin: ChangeOrigin) => void,
): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Changes several files atomically. Any later request to the session sees the changes. */
export function changeFiles(changes: FileChanges, origin: ChangeOrigin = "page"): void {
  if (storeChanges(changes, origin)) pendingLoad = runWithErrorToast(loadFilesIntoSession);
}

/**
 * For editor keystrokes. The store is updated immediately; changes made while the session is
 * loading are sent to it together.
 */
export function writeFileCoalesced(path: string, text: string): void {
  if (storeChanges(new Map([[path, text]]), "page"))
    pendingLoad = pendingLoad.then(() => runWithErrorToast(loadFilesIntoSession));
}

function storeChanges(changes: FileChanges, origin: ChangeOrigin): boolean {
  const previousFiles = getState().files;
  const effectiveChanges = new Map(
    [...changes].filter(([path, text]) => text !== (previousFiles.get(path) ?? null)),
  );
  if (effectiveChanges.size === 0) return false;
  const files = new Map(previousFiles);
  for (const [path, text] of effectiveChanges) {
    if (text === null) files.delete(path);
    else files.set(path, text);
  }
  setState({ files, version: undefined });
  for (const listener of listeners) listener(effectiveChanges, origin);
  return true;
}

async function loadFilesIntoSession(): Promise<void> {
  const { session, files } = getState();
  if (files === lastSubmittedFiles) return;
  lastSubmittedFiles = files;
  const workspace = await session.setFiles(files);
  if (getState().files === files) applyLoadedWorkspace(workspace);
}

/** Resolves once `definitions` reflects all changes made so far. */
export function waitForFilesLoaded(): Promise<void> {
  return pendingLoad;
}

export function writeFile(path: string, text: string | null): void {
  changeFiles(new Map([[path, text]]));
}

/**
 * Rewrites `ringside.yaml`. If `transformText` throws, the error is shown in a toast and nothing
 * changes.
 */
export function editManifest(transformText: (text: string) => string): void {
  void runWithErrorToast(() =>
    writeFile(MANIFEST_FILE, transformText(getState().files.get(MANIFEST_FILE) ?? "")),
  );
}

function applyLoadedWorkspace(workspace: SessionWorkspace): void {
  const { version, definitions, recipes } = workspace;
  const { revision, action } = getState();
  // While the manifest is unreadable, retain the previous definitions for the explorer and the
  // forms.
  const definitionState = isManifestUnreadable(workspace)
    ? {}
    : { definitions, recipes, action: resolveActionName(definitions, action) };
  setState({ version, revision: revision + 1, ...definitionState });
  refreshProblems();
}
