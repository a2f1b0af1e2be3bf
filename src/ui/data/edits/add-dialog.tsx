import { useState, type ReactNode } from "react";
import type { Fields, JsonObject, Kind, Problem, Type } from "../../../kernel-sim";
import type { DialogProps } from "../../feature";
import { Dialog, ProblemList, TypedForm } from "../../components";
import { normalizeFormValue, useRingside } from "../../store";
import { stageEdit } from "./staged-edits";

function getFormFields(kind: Kind | undefined): Fields {
  if (kind === undefined || kind.keyProps.length > 0) return kind?.props ?? new Map();
  return new Map<string, Type>([["id", { type: "string" }], ...kind.props]);
}

/** `argument` is the kind's name. */
export default function AddDialog({ argument, onClose }: DialogProps): ReactNode {
  const kindName = String(argument);
  const fields = getFormFields(useRingside((state) => state.definitions.kinds.get(kindName)));
  // The id is generated here so that the object can be edited while its creation is pending.
  const [formValues, setFormValues] = useState<JsonObject>(() => ({
    id: crypto.randomUUID().slice(0, 8),
  }));
  const [problems, setProblems] = useState<readonly Problem[]>([]);
  const value = normalizeFormValue(fields, formValues);
  const addObject = async (): Promise<void> => {
    const previewRun = await stageEdit(kindName, "create", value);
    if (previewRun?.record.outcome === "ok") onClose();
    else setProblems(previewRun?.record.errors ?? []);
  };
  const otherProblems = problems.filter(({ field }) => !fields.has(field ?? ""));
  return (
    <Dialog
      title={`New ${kindName}`}
      description="The new object is previewed as an Act, and stored when you apply it."
      onClose={onClose}
      onSubmit={() => void addObject()}
      submit={{ label: "Add" }}
    >
      <TypedForm fields={fields} value={value} onChange={setFormValues} problems={problems} />
      {otherProblems.length > 0 && <ProblemList problems={otherProblems} />}
    </Dialog>
  );
}
