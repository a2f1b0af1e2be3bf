import { useState, type ReactNode } from "react";
import { Dialog, Field, TextInput } from "../components";
import { formatErrorMessage, getState } from "../store";
import { normalizeEntryName, validateEntryName, getNameHint } from "./changes/names";
import { listEntryNames } from "./entries";
import type { ExplorerSection } from "./sections";

interface NameDialogProps {
  readonly type: ExplorerSection["type"];
  readonly title: string;
  readonly description: string;
  readonly submitLabel: string;
  readonly initialName?: string;
  /** If it rejects, the dialog stays open and displays the error. */
  readonly onSubmitName: (name: string) => Promise<void>;
  readonly onClose: () => void;
  readonly children?: ReactNode;
}

/** A dialog that prompts for a valid, unused name. */
export function NameDialog(props: NameDialogProps): ReactNode {
  const {
    type,
    title,
    description,
    submitLabel,
    initialName = "",
    onSubmitName,
    onClose,
    children,
  } = props;
  const [name, setName] = useState(initialName);
  const [error, setError] = useState<string>();
  const normalizedName = normalizeEntryName(type, name);
  const hint =
    normalizedName === name.trim() ? getNameHint(type) : `It will be named ${normalizedName}.`;
  const handleSubmit = (): void => {
    const { definitions, files } = getState();
    if (initialName && normalizedName === initialName) return onClose();
    const usedNames =
      type === "file" ? [...files.keys()] : listEntryNames(type, definitions, files.keys());
    const validationError = validateEntryName(
      type,
      normalizedName,
      usedNames.filter((usedName) => usedName !== initialName),
    );
    if (validationError) return setError(validationError);
    onSubmitName(normalizedName).then(onClose, (cause) => setError(formatErrorMessage(cause)));
  };
  return (
    <Dialog
      size="small"
      title={title}
      description={description}
      submit={{ label: submitLabel }}
      onSubmit={handleSubmit}
      onClose={onClose}
    >
      <Field label="Name" hint={hint} error={error}>
        <TextInput
          value={name}
          onChange={(text) => {
            setName(text);
            setError(undefined);
          }}
        />
      </Field>
      {children}
    </Dialog>
  );
}
