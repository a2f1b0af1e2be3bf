import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { NAME_PATTERNS } from "../../../kernel-sim/grammar";
import { FieldsEditor, assertNameAvailable, NameField, TypeField } from "../../canvas/fields";
import { renameWorkspaceItem } from "../../../workspace/renames";
import { Button, Checkbox, Field, Select } from "../../components";
import { changeFiles, getState, showToast } from "../../store";
import { ManifestTextField, type ManifestNode } from "../manifest-node";

const EFFECT_OPTIONS = [
  { value: "write", label: "Write: has external side effects" },
  { value: "read", label: "Read: safe to repeat" },
];

interface OpSignatureFormProps {
  readonly driver: string;
  readonly name: string;
  readonly op: ManifestNode;
  readonly onRenamed: (name: string) => void;
}

export function OpSignatureForm({ driver, name, op, onRenamed }: OpSignatureFormProps): ReactNode {
  const [input, output] = [op.getChild("input"), op.getChild("output")];
  const renameOp = (newName: string): void => {
    assertNameAvailable(newName, NAME_PATTERNS.driver, []);
    changeFiles(
      renameWorkspaceItem(getState().files, "op", `${driver}.${name}`, `${driver}.${newName}`),
    );
    onRenamed(newName);
  };
  const deleteOp = (): void => {
    op.set(undefined);
    showToast({
      text: `Deleted ${driver}.${name}`,
      action: { label: "Undo", run: () => op.set(op.value) },
    });
  };
  return (
    <>
      <div className="driver-columns">
        <NameField label="Name" value={name} onRename={renameOp} />
        <Field label="Effect">
          <Select
            options={EFFECT_OPTIONS}
            value={op.getChild("effect").text || "write"}
            onChange={op.getChild("effect").set}
          />
        </Field>
      </div>
      <ManifestTextField label="Description" node={op.getChild("description")} />
      <h3 className="caption">Input</h3>
      <FieldsEditor noun="input" value={input.value} onChange={input.set} />
      <h3 className="caption">Output</h3>
      <Checkbox
        label="Returns a value"
        checked={output.value !== undefined}
        onChange={(isChecked) => output.set(isChecked ? "json" : undefined)}
      />
      {output.value !== undefined && (
        <TypeField compact value={output.value} onChange={output.set} />
      )}
      <div>
        <Button size="small" variant="ghost" icon={Trash2} onClick={deleteOp}>
          Delete this op
        </Button>
      </div>
    </>
  );
}
