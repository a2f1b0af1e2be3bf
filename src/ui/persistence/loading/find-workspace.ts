import { createMemoryJournal, openJournal } from "../../../host/browser";
import { Halt, captureResult } from "../../../kernel-sim";
import { findExample, FIRST_EXAMPLE } from "../../../workspace/examples";
import { IS_EMBEDDED } from "../../store";
import type { WorkspaceHandle } from "../workspace-handle";
import { setNotices } from "../notices";
import { createBrowserFileStore } from "../store/browser-file-store";
import type { WorkspaceEntry } from "../store/database";
import { createMemoryFileStore } from "../store/memory-file-store";
import { toStorageProblem } from "../store/store-problem";
import { listWorkspaces, generateRandomId, updateWorkspace } from "../store/workspaces";
import { getWorkspaceUrl, hasShareLink, getQueryParameter } from "./page-url";
import {
  createExampleDraft,
  createUntrustedDraft,
  storeWorkspace,
  type WorkspaceDraft,
} from "./new-workspace";

/**
 * Returns the workspace that the URL requests. On failure, sets a notice and opens the last used.
 */
export async function findWorkspace(): Promise<WorkspaceHandle> {
  const requestedResult = await captureResult(loadRequestedWorkspace);
  if (requestedResult.outcome !== "ok") setNotices({ openError: requestedResult.errors[0] });
  else if (requestedResult.value) return requestedResult.value;
  const lastWorkspace = IS_EMBEDDED ? undefined : await loadLastWorkspace();
  return lastWorkspace ?? createWorkspace(await createExampleDraft(FIRST_EXAMPLE));
}

async function loadRequestedWorkspace(): Promise<WorkspaceHandle | undefined> {
  if (hasShareLink()) {
    const { parseLink } = await import("../../../workspace/sharing/link");
    return createWorkspace(createUntrustedDraft(await parseLink(location.hash)));
  }
  if (getQueryParameter("folder") !== null)
    return (await import("./served-directory")).openServedDirectory();
  const exampleName = getQueryParameter("example");
  return exampleName === null
    ? undefined
    : createWorkspace(await createExampleDraft(findExample(exampleName)));
}

async function loadLastWorkspace(): Promise<WorkspaceHandle | undefined> {
  // Ignore a read failure: the next write fails too, and that failure is reported.
  const entries = await listWorkspaces().catch(() => []);
  const id = getQueryParameter("w");
  const requestedEntry = entries.find((entry) => entry.id === id);
  if (requestedEntry?.deletedAt) setNotices({ deletedWorkspace: requestedEntry });
  if (id !== null && requestedEntry === undefined) {
    setNotices({
      openError: {
        code: "unknown-workspace",
        message: "The workspace in this URL is not stored in this browser.",
        fix: "To send a workspace to someone, use its Share button rather than the address bar.",
      },
    });
  }
  const entry = [requestedEntry, ...entries].find(
    (candidateEntry) => candidateEntry && !candidateEntry.deletedAt,
  );
  return entry && openInBrowser(entry);
}

async function createWorkspace(draft: WorkspaceDraft): Promise<WorkspaceHandle> {
  if (IS_EMBEDDED) return openInMemory(draft);
  try {
    return openInBrowser(await storeWorkspace(draft));
  } catch (error) {
    if (error instanceof Halt && error.outcome === "invalid") throw error;
    setNotices({ saveError: toStorageProblem(error) });
    return openInMemory(draft);
  }
}

function openInBrowser(entry: WorkspaceEntry): WorkspaceHandle {
  const { id, leftOut: skippedFiles } = entry;
  setNotices({ skippedFiles });
  history.replaceState(null, "", getWorkspaceUrl(id));
  const markTrusted = (): Promise<void> => updateWorkspace(id, { received: false });
  return {
    ...entry,
    storageType: "browser",
    fileStore: createBrowserFileStore(id),
    journal: openJournal(id),
    markTrusted,
  };
}

async function openInMemory(draft: WorkspaceDraft): Promise<WorkspaceHandle> {
  const { files, received: isUntrusted, example, opening: initialView = {} } = draft;
  const journal = createMemoryJournal();
  if (draft.journal) await journal.import(draft.journal);
  const fileStore = createMemoryFileStore(files);
  const markTrusted = async (): Promise<void> => {};
  return {
    id: generateRandomId(),
    storageType: "memory",
    fileStore,
    journal,
    received: isUntrusted,
    example,
    opening: initialView,
    markTrusted,
  };
}
