import { changeFiles, type FileChanges } from "./files";
import { getState } from "./state";
import { showToast } from "./toasts";

/** Applies `changes` immediately, and shows `message` in a toast with an Undo button. */
export function changeFilesWithUndo(
  changes: FileChanges,
  message: string,
  onUndone?: () => void,
): void {
  const previousFiles = getState().files;
  const effectiveChanges = [...changes].filter(
    ([path, text]) => text !== (previousFiles.get(path) ?? null),
  );
  changeFiles(changes);
  const undoChanges = (): void => {
    const { files } = getState();
    if (effectiveChanges.some(([path, text]) => (files.get(path) ?? null) !== text)) {
      return showToast({
        text: "Cannot undo: the files have changed since. Restore them from their earlier versions.",
        tone: "warning",
      });
    }
    changeFiles(new Map(effectiveChanges.map(([path]) => [path, previousFiles.get(path) ?? null])));
    onUndone?.();
  };
  showToast({ text: message, action: { label: "Undo", run: undoChanges } });
}
