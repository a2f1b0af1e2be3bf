import "./canvas.css";

import { useMemo, useState, type ReactNode } from "react";
import { Halt } from "../../kernel-sim";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";
import { convertRecipe } from "../../recipes/convert";
import { renameYamlKey } from "../../recipes/edits";
import { getFunctionPath, MANIFEST_FILE, getRecipePath } from "../../workspace";
import { FileChangesDraft } from "../explorer/changes/draft";
import type { DialogProps } from "../feature";
import { Button, Checkbox, Dialog, Field, ProblemList, TextInput } from "../components";
import { changeFilesWithUndo, closeTab, formatErrorMessage, openTab, useRingside } from "../store";
import { assertNameAvailable } from "./fields";

export default function ConvertDialog({ argument, onClose }: DialogProps): ReactNode {
  const recipeName = argument as string;
  const { files, definitions, recipes } = useRingside();
  const [name, setName] = useState(
    definitions.functions.has(recipeName) ? `${recipeName}-code` : recipeName,
  );
  const [shouldKeepRecipe, setShouldKeepRecipe] = useState(true);
  const [error, setError] = useState<string>();
  const recipe = recipes.get(recipeName);
  const conversion = useMemo(
    () => recipe && convertRecipe(recipe, definitions, name, files),
    [recipe, definitions, name, files],
  );
  const title = `Convert ${recipeName} to a Function`;

  if (conversion?.source === undefined) {
    return (
      <Dialog
        title={title}
        description="The recipe cannot be converted. No file was changed."
        onClose={onClose}
        footer={<Button onClick={onClose}>Close</Button>}
      >
        {conversion ? (
          <ProblemList problems={conversion.problems} />
        ) : (
          <p>The recipe file is not valid YAML.</p>
        )}
      </Dialog>
    );
  }

  const applyConversion = (): void => {
    assertNameAvailable(name, NAME_PATTERNS.kebab, definitions.functions.keys());
    if (files.has(getFunctionPath(name))) {
      throw new Halt("invalid", {
        code: "name-taken",
        message: `File ${getFunctionPath(name)} already exists.`,
        fix: "Choose another name.",
      });
    }
    const draft = new FileChangesDraft(files);
    draft.changes.set(getFunctionPath(name), conversion.source);
    if (!shouldKeepRecipe) draft.changes.set(getRecipePath(recipeName), null);
    draft.setDeclaration(["functions", name], conversion.declaration);
    for (const { name: actionName, body } of definitions.actions.values()) {
      if (!("recipe" in body) || body.recipe !== recipeName) continue;
      draft.editFile(MANIFEST_FILE, (text) =>
        renameYamlKey(text, ["actions", actionName, "recipe"], "function"),
      );
      draft.setDeclaration(["actions", actionName, "function"], name);
    }
    if (!shouldKeepRecipe) closeTab({ type: "recipe", name: recipeName });
    changeFilesWithUndo(draft.changes, `Converted ${recipeName}`, () => {
      closeTab({ type: "function", name });
      openTab({ type: "recipe", name: recipeName });
    });
    openTab({ type: "function", name });
    onClose();
  };
  const handleSubmit = (): void => {
    try {
      applyConversion();
    } catch (cause) {
      setError(formatErrorMessage(cause));
    }
  };
  const footer = (
    <>
      <Checkbox
        label="Keep the recipe's file"
        checked={shouldKeepRecipe}
        onChange={setShouldKeepRecipe}
      />
      <span className="grow" />
    </>
  );
  return (
    <Dialog
      size="large"
      title={title}
      description="The Function produces the same edit-sets. Actions that run the recipe will run the Function."
      footer={footer}
      submit={{ label: "Convert" }}
      onSubmit={handleSubmit}
      onClose={onClose}
    >
      <Field label="Name" error={error}>
        <TextInput
          value={name}
          onChange={(text) => {
            setName(text);
            setError(undefined);
          }}
        />
      </Field>
      <pre
        className="card padded convert-code"
        role="group"
        aria-label="Function source"
        tabIndex={0}
      >
        {conversion.source}
      </pre>
    </Dialog>
  );
}
