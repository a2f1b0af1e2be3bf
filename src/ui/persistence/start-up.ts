import { MANIFEST_FILE, type Files } from "../../workspace";
import { EXAMPLES } from "../../workspace/examples";
import {
  changeFiles,
  IS_EMBEDDED,
  getState,
  isWorkspaceOpen,
  subscribeToFileChanges,
  activateWorkspace,
  isSameTab,
  setPrincipal,
  setState,
  getTabForAction,
  useRingside,
} from "../store";
import { FileSynchronizer } from "./file-synchronizer";
import { setOpenWorkspace, type WorkspaceHandle } from "./workspace-handle";
import { setNotices } from "./notices";
import { enableOfflineMode } from "./offline";
import { hasShareLink } from "./loading/page-url";
import { findWorkspace } from "./loading/find-workspace";
import { setUpUnsavedBackup } from "./unsaved-backup";
import { toStorageProblem } from "./store/store-problem";
import { createVersionRecorder } from "./store/versions";
import { openReloadChannel, updateWorkspace } from "./store/workspaces";

/** Opens the workspace that the URL names, and stores every later edit to it. */
export async function initializeWorkspace(): Promise<void> {
  // Pasting a link into a tab that already shows the page changes only the fragment.
  addEventListener("hashchange", () => hasShareLink() && location.reload());

  const workspace = await findWorkspace();
  const {
    id,
    storageType,
    journal,
    received: isUntrusted,
    opening: initialView,
    settings,
  } = workspace;
  const [synchronizer, example] = await Promise.all([
    createSynchronizer(workspace),
    // Offline, the example may fail to load; its files are then type-checked like any others.
    EXAMPLES.find(({ name }) => name === workspace.example)
      ?.load()
      .catch(() => undefined),
  ]);
  setOpenWorkspace({ ...workspace, flush: () => synchronizer.flush() });

  const { files } = synchronizer;
  const { file, action, input, principal } = initialView;
  const isPrechecked = example !== undefined && diffFiles(example.files, files).size === 0;
  await activateWorkspace({
    id,
    files,
    journal,
    untrusted: isUntrusted,
    checked: isPrechecked,
    settings,
    file,
    action,
    input,
    principal,
  });
  changeFiles(diffFiles(files, synchronizer.files), "outside");
  subscribeToFileChanges((changes, origin) => origin === "page" && synchronizer.write(changes));

  // Show the editor if the shared file is not the body of the run panel's Action.
  const { tab, definitions, action: selectedAction } = getState();
  if (
    isUntrusted &&
    file &&
    !initialView.act &&
    !isSameTab(tab, getTabForAction(selectedAction, definitions))
  )
    setState({ screen: "editor" });
  // `--as` overrides the principal selected on the last visit.
  if (storageType === "directory" && principal) setPrincipal(principal);
  if (storageType !== "browser") return;
  trackWorkspaceName(id);
  enableOfflineMode();
  openReloadChannel(id).onmessage = () => location.reload();
}

async function createSynchronizer({
  id,
  storageType,
  fileStore,
}: WorkspaceHandle): Promise<FileSynchronizer> {
  const recordVersions = createVersionRecorder(id);
  let updateBackup: (() => void) | undefined;
  let hasRequestedPersistence = storageType !== "browser";
  const synchronizer = new FileSynchronizer(fileStore, await fileStore.read(), {
    onChange: (changes) => isWorkspaceOpen(getState()) && changeFiles(changes, "outside"),
    onSave(swaps) {
      if (storageType === "memory")
        return IS_EMBEDDED ? undefined : addEventListener("beforeunload", confirmUnload);
      setNotices({ saveError: undefined });
      updateBackup?.();
      // The edit itself is stored. If storage is too full for its history, the next edit fails.
      recordVersions(swaps).catch(() => undefined);
      // Some browsers prompt the user, so request persistent storage only after the first save.
      if (!hasRequestedPersistence) void navigator.storage?.persist();
      hasRequestedPersistence = true;
    },
    onConflict: (path, copyPath) => setNotices({ conflict: { path, copyPath } }),
    onError: (error) => setNotices({ saveError: toStorageProblem(error) }),
  });
  if (storageType !== "memory") updateBackup = await setUpUnsavedBackup(id, synchronizer);
  return synchronizer;
}

/** When storage is blocked, leaving the page loses its edits, so ask for confirmation. */
function confirmUnload(event: Event): void {
  event.preventDefault();
}

function diffFiles(oldFiles: Files, newFiles: Files): Map<string, string | null> {
  const paths = [...oldFiles.keys(), ...newFiles.keys()].filter(
    (path) => oldFiles.get(path) !== newFiles.get(path),
  );
  return new Map(paths.map((path) => [path, newFiles.get(path) ?? null]));
}

/** Updates the stored `name` and `openedAt`, which the workspace list displays and sorts by. */
function trackWorkspaceName(id: string): void {
  const updateEntry = (): void => {
    const { definitions, problems } = getState();
    const isReadable = !problems.some(({ file }) => file === MANIFEST_FILE);
    const entryPatch = { openedAt: Date.now(), ...(isReadable && { name: definitions.name }) };
    updateWorkspace(id, entryPatch).catch((error) =>
      setNotices({ saveError: toStorageProblem(error) }),
    );
  };
  updateEntry();
  useRingside.subscribe(
    (state, previousState) =>
      state.definitions.name !== previousState.definitions.name && updateEntry(),
  );
}
