import { useState, type ReactNode } from "react";
import type { JsonObject } from "../../kernel-sim";
import { PATH_BUILDERS } from "../../workspace";
import { listActionBodies, parseActionBody } from "../declarations/action-bodies";
import type { DialogProps } from "../feature";
import { Checkbox, Field, Select } from "../components";
import {
  changeFiles,
  selectAction,
  getState,
  getActionInput,
  openTab,
  revealLocation,
  waitForFilesLoaded,
} from "../store";
import { buildCreateChanges, FIRST_STATEMENT_LOCATION } from "./changes/create";
import { NameDialog } from "./name-dialog";
import { getSection } from "./sections";

const TEST_HINT =
  "The test starts from the data files. To include objects created by Acts, preview the Action and use Save as test.";

export default function CreateDialog({ argument, onClose }: DialogProps): ReactNode {
  const { type, noun, description } = getSection(argument);
  const { definitions, action } = getState();
  const targetNames =
    type === "action" ? listActionBodies(getState()) : [...definitions.actions.keys()];
  const [targetName, setSubject] = useState(
    targetNames.includes(action) ? action : (targetNames[0] ?? ""),
  );
  const [isRunnable, setRunnable] = useState(true);
  const [isPure, setPure] = useState(false);
  const hasBody = type === "function" || type === "recipe";
  const hasSubject = type === "action" || type === "test";

  const createEntry = async (name: string): Promise<void> => {
    if (hasSubject && targetName === "") throw new Error("Create a Function or a recipe first.");
    if (hasBody && isRunnable && definitions.actions.has(name))
      throw new Error(`An Action named ${name} already exists.`);
    const entry = {
      type,
      name,
      pure: isPure,
      runnable: hasBody && isRunnable,
      initialFields: buildInitialFields(type, targetName),
    };
    changeFiles(buildCreateChanges(getState().files, entry));
    await waitForFilesLoaded();
    if (entry.runnable || type === "action") selectAction(name);
    // Close the dialog first: while it is open, it traps focus and the editor cannot take it.
    onClose();
    const file = PATH_BUILDERS[type]?.(name);
    // A new kind has no objects to list yet, so open its schema instead of its table.
    if (type === "kind") openTab({ type: "kind-schema", name });
    else if (file === undefined || type === "recipe") openTab({ type, name });
    else revealLocation({ file, ...(type === "function" && FIRST_STATEMENT_LOCATION) });
  };

  return (
    <NameDialog
      type={type}
      title={`New ${noun}`}
      description={description}
      submitLabel="Create"
      onSubmitName={createEntry}
      onClose={onClose}
    >
      {hasSubject && (
        <Field label="Runs" hint={type === "test" ? TEST_HINT : undefined}>
          <Select
            value={targetName}
            options={targetNames}
            placeholder="Nothing yet"
            onChange={setSubject}
          />
        </Field>
      )}
      {hasBody && (
        <Checkbox
          label="Make it an Action, so that people can run it"
          checked={isRunnable}
          onChange={setRunnable}
        />
      )}
      {type === "function" && (
        <Checkbox label="Pure: it only reads" checked={isPure} onChange={setPure} />
      )}
    </NameDialog>
  );
}

/** Returns an Action's body, or a test's `action` and the input currently entered for it. */
function buildInitialFields(type: string, targetName: string): JsonObject {
  if (type === "test")
    return { action: targetName, input: getActionInput({ ...getState(), action: targetName }) };
  return parseActionBody(targetName);
}
