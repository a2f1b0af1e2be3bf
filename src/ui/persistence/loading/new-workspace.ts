import { deleteJournal, openJournal } from "../../../host/browser";
import type { ExampleWorkspace } from "../../../workspace/examples";
import type { WorkspaceBundle } from "../../../workspace/sharing";
import type { WorkspaceEntry } from "../store/database";
import { addWorkspace, generateRandomId } from "../store/workspaces";

/** A workspace that is not stored yet. */
export type WorkspaceDraft = WorkspaceBundle &
  Pick<WorkspaceEntry, "name" | "received" | "example" | "deletedAt">;

export async function createExampleDraft({
  name,
  title,
  opening: initialView,
  load: loadExample,
}: ExampleWorkspace): Promise<WorkspaceDraft> {
  const { files } = await loadExample();
  return { files, opening: initialView, name: title, example: name, received: false };
}

export function createUntrustedDraft(bundle: WorkspaceBundle): WorkspaceDraft {
  return { ...bundle, name: "Shared workspace", received: true };
}

/**
 * Stores `draft` under a new id, so nothing is overwritten. It is listed only once fully stored.
 */
export async function storeWorkspace(draft: WorkspaceDraft): Promise<WorkspaceEntry> {
  const { files, journal: exportedJournal, opening: initialView = {}, ...metadata } = draft;
  const entry = { ...metadata, opening: initialView, id: generateRandomId(), openedAt: Date.now() };
  try {
    if (exportedJournal) {
      const journal = openJournal(entry.id);
      await journal.import(exportedJournal).finally(() => journal.close());
    }
    await addWorkspace(entry, files);
  } catch (error) {
    if (exportedJournal) await deleteJournal(entry.id);
    throw error;
  }
  return entry;
}
