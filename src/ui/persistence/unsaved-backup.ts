import type { Json } from "../../kernel-sim";
import type { FileSynchronizer, UnsavedEdit } from "./file-synchronizer";
import { createLocalValueStore } from "./store/local-value-store";
import { generateRandomId } from "./store/workspaces";

/**
 * A closing page may not finish an asynchronous write to its file store, so it backs up unsaved
 * edits in `localStorage`, which is synchronous. This stores the backups of earlier pages and
 * installs the handlers for this page. If the backup fails too, the browser asks for confirmation
 * before closing.
 * @returns A function to call after each save.
 */
export async function setUpUnsavedBackup(
  id: string,
  synchronizer: FileSynchronizer,
): Promise<() => void> {
  const backupStore = createLocalValueStore(`${id}:unsaved`);
  for (const key of backupStore.keys()) {
    await synchronizer.resumeEdits((backupStore.get(key) ?? []) as unknown as UnsavedEdit[]);
    if (synchronizer.unsavedEdits.length === 0) backupStore.set(key, undefined);
  }

  const pageId = generateRandomId();
  const writeBackup = (): boolean => {
    const { unsavedEdits } = synchronizer;
    const isStored = backupStore.set(
      pageId,
      unsavedEdits.length > 0 ? (unsavedEdits as unknown as Json) : undefined,
    );
    return isStored || unsavedEdits.length === 0;
  };
  addEventListener("beforeunload", (event) => {
    if (!writeBackup()) event.preventDefault();
  });
  // Mobile browsers can discard a hidden page without firing another event.
  addEventListener("pagehide", writeBackup);
  document.addEventListener("visibilitychange", writeBackup);
  return () => {
    if (backupStore.get(pageId) !== undefined) writeBackup();
  };
}
