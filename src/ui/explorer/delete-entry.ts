import { changeFilesWithUndo, selectAction, closeTab, getState, openTab } from "../store";
import { buildDeleteChanges } from "./changes/remove";
import type { ExplorerSection } from "./sections";

/** Deletes the entry without confirmation, and offers an undo. */
export function deleteEntry(type: ExplorerSection["type"], name: string): void {
  const previousState = getState();
  const changes = buildDeleteChanges(previousState, type, name);
  closeTab({ type, name });
  if (type === "kind") closeTab({ type: "kind-schema", name });
  changeFilesWithUndo(changes, `Deleted ${name}`, () => {
    selectAction(previousState.action);
    openTab({ type, name });
  });
}
