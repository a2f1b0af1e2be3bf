import type { Files } from "../../../workspace";
import { getDatabase, createPrefixRange, type WorkspaceEntry } from "./database";

/** Lists all workspaces in this browser, including trashed ones, most recently opened first. */
export async function listWorkspaces(): Promise<WorkspaceEntry[]> {
  const entries = await (await getDatabase()).getAll("workspaces");
  return entries.sort((a, b) => b.openedAt - a.openedAt);
}

export function generateRandomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A message on this channel reloads every tab of workspace `id`, as after a reset or a deletion.
 */
export const openReloadChannel = (id: string): BroadcastChannel =>
  new BroadcastChannel(`ringside:reload:${id}`);

export async function addWorkspace(entry: WorkspaceEntry, files: Files): Promise<void> {
  const transaction = (await getDatabase()).transaction(["workspaces", "files"], "readwrite");
  const store = transaction.objectStore("files");
  await Promise.all([
    transaction.objectStore("workspaces").add(entry),
    ...[...files].map(([path, text]) => store.add(text, [entry.id, path])),
    transaction.done,
  ]);
}

export async function updateWorkspace(id: string, patch: Partial<WorkspaceEntry>): Promise<void> {
  const { store, done: transactionDone } = (await getDatabase()).transaction(
    "workspaces",
    "readwrite",
  );
  const updatePromise = store.get(id).then((entry) => entry && store.put({ ...entry, ...patch }));
  await Promise.all([updatePromise, transactionDone]);
}

export async function eraseWorkspace(id: string): Promise<void> {
  const storeNames = ["workspaces", "files", "versions"] as const;
  const transaction = (await getDatabase()).transaction(storeNames, "readwrite");
  await Promise.all([
    transaction.objectStore("workspaces").delete(id),
    transaction.objectStore("files").delete(createPrefixRange(id)),
    transaction.objectStore("versions").delete(createPrefixRange(id)),
    transaction.done,
  ]);
}
