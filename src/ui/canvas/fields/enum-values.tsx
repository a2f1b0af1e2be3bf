import { useState, type ReactNode } from "react";
import { isJsonEqual } from "../../../kernel-sim";
import { Field, TextArea } from "../../components";

interface EnumValuesProps {
  readonly values: readonly string[];
  readonly onChange: (values: string[]) => void;
}

function parseEnumValues(text: string): string[] {
  return [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);
}

/** Edits the values of an enum. The text is not reformatted while it still parses to `values`. */
export function EnumValues({ values, onChange }: EnumValuesProps): ReactNode {
  const [inputText, setInputText] = useState("");
  return (
    <Field label="Values" hint="One per line.">
      <TextArea
        rows={3}
        value={isJsonEqual(parseEnumValues(inputText), values) ? inputText : values.join("\n")}
        onChange={(text) => {
          setInputText(text);
          onChange(parseEnumValues(text));
        }}
      />
    </Field>
  );
}
