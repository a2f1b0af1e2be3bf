import { useState, type ComponentProps, type ReactNode } from "react";
import { TextInput } from "./field";

interface CommitInputProps extends Omit<ComponentProps<typeof TextInput>, "value" | "onChange"> {
  readonly value: string;
  readonly onCommit: (text: string) => void;
}

/**
 * A text input that calls `onCommit` on Enter or blur, and discards the draft on Escape. Used for
 * renames.
 */
export function CommitInput({ value, onCommit, ...rest }: CommitInputProps): ReactNode {
  const [draftText, setDraftText] = useState<string>();
  const commitDraft = (): void => {
    if (draftText !== undefined && draftText !== value) onCommit(draftText);
    setDraftText(undefined);
  };
  return (
    <TextInput
      value={draftText ?? value}
      onChange={setDraftText}
      onBlur={commitDraft}
      onKeyDown={({ key }) => {
        if (key === "Enter") commitDraft();
        if (key === "Escape") setDraftText(undefined);
      }}
      {...rest}
    />
  );
}
