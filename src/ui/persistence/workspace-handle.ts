import type { Journal, Settings } from "../../host";
import type { InitialView, FileStore } from "../../workspace/sharing";

/** The workspace of this page load, and its storage. Switching workspaces navigates the page. */
export interface WorkspaceHandle {
  readonly id: string;
  /** `memory` for an embed, or when browser storage is blocked. */
  readonly storageType: "browser" | "directory" | "memory";
  readonly fileStore: FileStore;
  readonly journal: Journal;
  /** Whether it is untrusted: none of its code may run without a user action. */
  readonly received: boolean;
  /** The built-in example that it was created from. */
  readonly example?: string;
  readonly opening: InitialView;
  /** The ceiling and the limits passed to `ringside open`. */
  readonly settings?: Settings;
  /** Persists `received: false` for later visits. */
  readonly markTrusted: () => Promise<unknown>;
}

type OpenWorkspaceHandle = WorkspaceHandle & {
  /** Resolves when every edit so far is stored, or storing has failed. */
  readonly flush: () => Promise<void>;
};

let currentWorkspace: OpenWorkspaceHandle | undefined;

export function getOpenWorkspace(): OpenWorkspaceHandle {
  if (currentWorkspace === undefined) throw new Error("No workspace is open yet.");
  return currentWorkspace;
}

export function setOpenWorkspace(workspace: OpenWorkspaceHandle): void {
  currentWorkspace = workspace;
}
