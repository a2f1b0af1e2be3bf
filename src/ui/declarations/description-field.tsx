import type { ReactNode } from "react";
import { Field, TextInput } from "../components";
import { toDisplayText, type DeclarationHandle } from "./use-declaration";

interface DescriptionFieldProps extends DeclarationHandle {
  /** The description that applies if the declaration has none. Displayed as the placeholder. */
  readonly inheritedDescription?: string;
}

export function DescriptionField({
  rawDeclaration,
  setValue,
  inheritedDescription,
}: DescriptionFieldProps): ReactNode {
  return (
    <Field label="Description">
      <TextInput
        value={toDisplayText(rawDeclaration?.description)}
        placeholder={inheritedDescription}
        onChange={(text) => setValue(["description"], text || undefined)}
      />
    </Field>
  );
}
