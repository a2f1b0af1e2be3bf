import { useState, type ReactNode } from "react";
import { Halt } from "../../../kernel-sim";
import type { NamePattern } from "../../../kernel-sim/grammar";
import { CommitInput, Field } from "../../components";
import { formatErrorMessage } from "../../store";

interface NameFieldProps {
  readonly label: string;
  readonly value: string;
  /** Called on Enter or blur. If it throws, the old name is kept and the error is displayed. */
  readonly onRename: (name: string) => void;
  readonly hint?: string;
  readonly error?: string;
  readonly placeholder?: string;
}

export function NameField({
  label,
  value,
  onRename,
  hint,
  error,
  placeholder,
}: NameFieldProps): ReactNode {
  const [renameError, setRenameError] = useState<string>();
  const commitName = (name: string): void => {
    try {
      onRename(name.trim());
      setRenameError(undefined);
    } catch (cause) {
      setRenameError(formatErrorMessage(cause));
    }
  };
  return (
    <Field label={label} hint={hint} error={renameError ?? error}>
      <CommitInput
        mono
        value={value}
        placeholder={placeholder}
        onCommit={commitName}
        onInput={() => setRenameError(undefined)}
      />
    </Field>
  );
}

/** @throws {Halt} `invalid` if `name` does not match `namePattern` or is in `usedNames`. */
export function assertNameAvailable(
  name: string,
  namePattern: NamePattern,
  usedNames: Iterable<string>,
): void {
  if (!namePattern.pattern.test(name)) {
    const message = name === "" ? "A name cannot be empty." : `"${name}" is not a valid name.`;
    throw new Halt("invalid", { code: "bad-name", message, fix: `Write it ${namePattern.hint}.` });
  }
  if ([...usedNames].includes(name)) {
    throw new Halt("invalid", {
      code: "name-taken",
      message: `The name ${name} is already in use.`,
      fix: "Choose another name.",
    });
  }
}
