import type { Kind } from "../../../kernel-sim";
import type { Files } from "../../../workspace";
import { removeProp } from "../../../workspace/renames";
import { changeFiles, changeFilesWithUndo, getState, type FileChanges } from "../../store";
import { applyMemberDraft, type MemberDraft } from "./changes";

const getChangedFiles = (oldFiles: Files, newFiles: Files): FileChanges =>
  new Map([...newFiles].filter(([path, text]) => oldFiles.get(path) !== text));

export async function saveMember(kind: Kind, draft: MemberDraft): Promise<void> {
  const { files } = getState();
  const changes = getChangedFiles(files, await applyMemberDraft(files, kind, draft));
  // Another tab may have changed one of these files while the compiler was running.
  const isStale = [...changes.keys()].some(
    (path) => getState().files.get(path) !== files.get(path),
  );
  if (isStale) return saveMember(kind, draft);
  // Offer undo: the new type may not match the data, and the form no longer shows the old one.
  if (draft.previous) changeFilesWithUndo(changes, `Changed ${kind.name}.${draft.name}`);
  else changeFiles(changes);
}

export function deleteMember(kind: Kind, name: string): void {
  const { files } = getState();
  changeFilesWithUndo(
    getChangedFiles(files, removeProp(files, kind.name, name)),
    `Deleted ${kind.name}.${name}`,
  );
}
