import { Journal, type JournalStorage } from "../../../host";
import { Halt, captureResult, unwrapResult, type Result } from "../../../kernel-sim";
import type { ServedDirectory, FileStore } from "../../../workspace/sharing";
import { getOpenWorkspace, type WorkspaceHandle } from "../workspace-handle";
import { setNotices, useNotices } from "../notices";
import { accessKeyStore } from "../store/local-value-store";
import { getPageUrl } from "./page-url";

type DirectoryServer = ServedDirectory<JournalStorage>;
type CallServer = <Name extends keyof DirectoryServer>(
  name: Name,
  ...parameters: Parameters<DirectoryServer[Name]>
) => Promise<Awaited<ReturnType<DirectoryServer[Name]>>>;

const POLL_INTERVAL_MS = 400;
const UNREACHABLE_PROBLEM = {
  code: "folder-unreachable",
  message: "ringside open is not responding, so this page is out of sync with the directory.",
  fix: "Restart it and open the URL that it prints, or export your edits.",
};

/** Opens the directory that `ringside open` serves, with that directory's journal. */
export async function openServedDirectory(): Promise<WorkspaceHandle> {
  const callServer = createServerClient();
  const { principal, ...metadata } = await callServer("about");
  let fileStamps = await callServer("stamps");
  const listeners: { files?: (paths: string[]) => void; journal?: () => void } = {};

  const fileStore: FileStore = {
    read: async (paths = fileStamps.files.map(([path]) => path)) =>
      new Map(await callServer("read", paths)),
    swap: (swaps) => callServer("swap", swaps),
    watch(listener) {
      listeners.files = listener;
      setTimeout(pollChanges, POLL_INTERVAL_MS);
    },
  };
  const storage = {
    // JSON serialization turned each `undefined` into `null`.
    get: async (keys) =>
      ((await callServer("journal", "get", keys)) as null[]).map((value) => value ?? undefined),
    scan: (range) => callServer("journal", "scan", range) as ReturnType<JournalStorage["scan"]>,
    write: (batch) => callServer("journal", "write", batch) as Promise<boolean>,
    watch: (listener) => void (listeners.journal = listener),
    close: async () => {},
  } satisfies JournalStorage;

  async function pollChanges(): Promise<void> {
    const result = await captureResult(() => callServer("stamps"));
    setTimeout(pollChanges, POLL_INTERVAL_MS);
    if (result.outcome !== "ok") return setNotices({ saveError: result.errors[0] });
    if (useNotices.getState().saveError?.code === UNREACHABLE_PROBLEM.code) {
      setNotices({ saveError: undefined });
      void getOpenWorkspace().flush();
    }
    const [previousStamps, currentStamps] = [
      new Map(fileStamps.files),
      new Map(result.value.files),
    ];
    if (result.value.journal !== fileStamps.journal) listeners.journal?.();
    fileStamps = result.value;
    const paths = [...previousStamps.keys(), ...currentStamps.keys()];
    const changedPaths = paths.filter(
      (path) => previousStamps.get(path) !== currentStamps.get(path),
    );
    if (changedPaths.length > 0) listeners.files?.(changedPaths);
  }

  const journal = new Journal(storage);
  const markTrusted = (): Promise<void> => callServer("trust");
  return {
    ...metadata,
    storageType: "directory",
    fileStore,
    journal,
    opening: { principal },
    markTrusted,
  };
}

/** The access key arrives in the URL fragment on the first load, and is stored for later loads. */
function createServerClient(): CallServer {
  const fragmentKey = new URLSearchParams(location.hash.slice(1)).get("key");
  if (fragmentKey !== null && accessKeyStore.set("key", fragmentKey))
    history.replaceState(null, "", `${getPageUrl()}?folder`);

  return async (name, ...parameters) => {
    const response = await fetch(`folder/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${(accessKeyStore.get("key") ?? fragmentKey) as string}` },
      body: JSON.stringify(parameters),
    }).catch(() => undefined);
    if (!response?.ok) throw new Halt("failed", UNREACHABLE_PROBLEM);
    return unwrapResult((await response.json()) as Result<never>);
  };
}
