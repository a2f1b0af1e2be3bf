import { deleteJournal } from "../../host/browser";
import { Halt } from "../../kernel-sim";
import { MANIFEST_FILE } from "../../workspace";
import type { ExampleWorkspace } from "../../workspace/examples";
import { copyView, deleteStoredView, getState } from "../store";
import { getOpenWorkspace } from "./workspace-handle";
import { useNotices } from "./notices";
import { getWorkspaceUrl } from "./loading/page-url";
import { createExampleDraft, storeWorkspace } from "./loading/new-workspace";
import { deleteLocalValues } from "./store/local-value-store";
import {
  eraseWorkspace,
  listWorkspaces,
  openReloadChannel,
  updateWorkspace,
} from "./store/workspaces";

export const TRASH_RETENTION_DAYS = 30;

/**
 * Navigates to workspace `id`.
 * @throws {Halt} `failed` if the open workspace has edits that could not be stored.
 */
export async function switchWorkspace(id: string): Promise<void> {
  await getOpenWorkspace().flush();
  const { saveError } = useNotices.getState();
  if (saveError) throw new Halt("failed", saveError);
  location.assign(getWorkspaceUrl(id));
}

export async function createFromExample(example: ExampleWorkspace): Promise<void> {
  await switchWorkspace((await storeWorkspace(await createExampleDraft(example))).id);
}

async function setManifestName(manifest: string, name: string): Promise<string> {
  const { setYamlValue } = await import("../../recipes/edits");
  return setYamlValue(manifest, ["name"], name);
}

/** Stores a copy of the open workspace, with the same ceiling and limits, and returns its id. */
async function storeCopy(name: string, deletedAt?: number): Promise<string> {
  const { files, workspace, action } = getState();
  const manifest = files.get(MANIFEST_FILE) ?? "";
  const { id } = await storeWorkspace({
    name,
    deletedAt,
    // A manifest that does not parse is copied unchanged.
    files: new Map(files).set(
      MANIFEST_FILE,
      await setManifestName(manifest, name).catch(() => manifest),
    ),
    journal: await getOpenWorkspace().journal.export(),
    received: workspace.untrusted,
    opening: { ...getOpenWorkspace().opening, action },
  });
  copyView(workspace.id, id);
  return id;
}

export async function duplicateWorkspace(): Promise<void> {
  await switchWorkspace(await storeCopy(`${getState().definitions.name} copy`));
}

/** Clears the journal, after storing a copy of the workspace in the trash. */
export async function resetData(): Promise<void> {
  const { id } = getOpenWorkspace();
  await storeCopy(`${getState().definitions.name} before a reset`, Date.now());
  await getOpenWorkspace().flush();
  await deleteJournal(id);
  if (typeof getOpenWorkspace().opening.act === "string")
    await updateWorkspace(id, { opening: {} });
  openReloadChannel(id).postMessage(null);
}

export async function moveToTrash(id: string): Promise<void> {
  await updateWorkspace(id, { deletedAt: Date.now() });
  const expiryCutoff = Date.now() - TRASH_RETENTION_DAYS * 86_400_000;
  for (const entry of await listWorkspaces()) {
    if (entry.deletedAt && entry.deletedAt < expiryCutoff) await purgeWorkspace(entry.id);
  }
  // After the reload, startup finds `id` in the trash, opens another workspace and offers Undo.
  openReloadChannel(id).postMessage(null);
}

export function restoreWorkspace(id: string): Promise<void> {
  return updateWorkspace(id, { deletedAt: undefined });
}

export async function purgeWorkspace(id: string): Promise<void> {
  await deleteJournal(id);
  await eraseWorkspace(id);
  deleteLocalValues(id);
  deleteStoredView(id);
}
