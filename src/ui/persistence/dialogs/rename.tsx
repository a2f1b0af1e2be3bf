import { useState, type ReactNode } from "react";
import { setYamlValue } from "../../../recipes/edits";
import type { DialogProps } from "../../feature";
import { Dialog, Field, TextInput } from "../../components";
import { editManifest, getState } from "../../store";

export default function RenameWorkspaceDialog({ onClose }: DialogProps): ReactNode {
  const [name, setName] = useState(getState().definitions.name);
  const renameWorkspace = (): void => {
    editManifest((text) => setYamlValue(text, ["name"], name.trim()));
    onClose();
  };
  return (
    <Dialog
      title="Rename this workspace"
      size="small"
      onClose={onClose}
      onSubmit={renameWorkspace}
      submit={{ label: "Rename", disabled: name.trim() === "" }}
    >
      <Field label="Name">
        <TextInput value={name} onChange={setName} onFocus={({ target }) => target.select()} />
      </Field>
    </Dialog>
  );
}
