import { isList, getOwnProperty, type Definitions } from "../../../kernel-sim";
import { PATH_BUILDERS, type Files } from "../../../workspace";
import { isDeclaredInManifest, type ExplorerSection } from "../sections";
import { FileChangesDraft } from "./draft";

interface WorkspaceState {
  readonly files: Files;
  readonly definitions: Definitions;
  /** The number of applied Acts. */
  readonly position: number;
}

/**
 * Returns the file changes that delete an entry and its dependent Actions, exports and principals.
 * Other references are left to be reported as problems.
 */
export function buildDeleteChanges(
  { files, definitions, position }: WorkspaceState,
  type: ExplorerSection["type"],
  name: string,
): FileChangesDraft["changes"] {
  const draft = new FileChangesDraft(files);
  const file = PATH_BUILDERS[type]?.(name);
  if (file) draft.changes.set(file, null);
  if (isDeclaredInManifest(type)) draft.setDeclaration([`${type}s`, name], undefined);

  for (const action of definitions.actions.values()) {
    const shouldDelete =
      (type === "action" ? action.name : getOwnProperty<string>(action.body, type)) === name;
    if (!shouldDelete) continue;
    draft.setDeclaration(["actions", action.name], undefined);
    for (const role of definitions.roles.keys()) {
      const path = ["roles", role, "exports"];
      const exportableKinds = draft.getDeclaration(path);
      if (isList(exportableKinds))
        draft.setDeclaration(
          path,
          exportableKinds.filter((exportName) => exportName !== action.name),
        );
    }
  }
  for (const principal of type === "role" ? definitions.principals.values() : []) {
    if (principal.role === name) draft.setDeclaration(["principals", principal.name], undefined);
  }
  // Applied Acts may have written this kind; list it in `dropped` so that the journal still opens.
  if (type === "kind" && position > 0) {
    const { dropped: droppedKinds = [], kinds } = definitions;
    draft.setDeclaration(
      ["dropped"],
      [...new Set([...droppedKinds, name, ...(kinds.get(name)?.was ?? [])])],
    );
  }
  return draft.changes;
}
