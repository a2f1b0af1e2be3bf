import type { ReactNode } from "react";
import { renameWorkspaceItem } from "../../workspace/renames";
import { renameInCode } from "../checker";
import type { DialogProps } from "../feature";
import {
  changeFiles,
  selectAction,
  getState,
  replaceTab,
  waitForFilesLoaded,
  type EditorTab,
} from "../store";
import { NameDialog } from "./name-dialog";
import { getSection } from "./sections";

export default function RenameDialog({ argument, onClose }: DialogProps): ReactNode {
  const tab = argument as EditorTab;
  const { type } = getSection(tab.type);
  const renameEntry = async (name: string): Promise<void> => {
    const changedModules =
      type === "role"
        ? await renameInCode(getState(), { role: true, from: tab.name, to: name })
        : [];
    const { files, action, inputs } = getState();
    changeFiles(new Map([...renameWorkspaceItem(files, type, tab.name, name), ...changedModules]));
    replaceTab(tab, { type, name });
    if (type === "kind") replaceTab({ ...tab, type: "kind-schema" }, { type: "kind-schema", name });
    await waitForFilesLoaded();
    if (type === "action" && action === tab.name) selectAction(name, inputs.get(action));
  };
  return (
    <NameDialog
      type={type}
      title={`Rename ${tab.name}`}
      description={
        type === "role"
          ? "Its principals, and comparisons with a principal's role, are updated."
          : "References to it are updated."
      }
      submitLabel="Rename"
      initialName={tab.name}
      onSubmitName={renameEntry}
      onClose={onClose}
    />
  );
}
