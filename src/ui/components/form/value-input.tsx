import { useState, type ReactNode } from "react";
import { isJsonEqual, type Json, type Type } from "../../../kernel-sim";
import { Select } from "../controls/choice";
import { TextArea, TextInput, useFieldControl } from "../controls/field";
import { RefPicker } from "./ref-picker";
import { findJsonError, formatInputText, parseInputText } from "./value-text";

interface ValueInputProps {
  readonly type: Type;
  /** `undefined` is an empty control. */
  readonly value: Json | undefined;
  readonly onChange: (value: Json | undefined) => void;
  /** The accessible name, when used outside a `Field`. */
  readonly label?: string;
}

const INPUT_ATTRIBUTES_BY_TYPE: Partial<Record<Type["type"], object>> = {
  date: { type: "date" },
  datetime: { type: "datetime-local", step: 1, title: "In UTC" },
};

/** The input control for a value of `type`. Lists and nested objects are entered as JSON. */
export function ValueInput(props: ValueInputProps): ReactNode {
  const { type, value, onChange, label } = props;
  const controlAttributes = useFieldControl();
  const text = formatInputText(value, type);
  const canBeEmpty = type.optional || type.default !== undefined;
  const emptyLabel =
    type.default === undefined ? "none" : `${formatInputText(type.default, type)} (default)`;
  switch (type.type) {
    case "ref":
      return (
        <RefPicker
          kind={type.kind}
          label={label}
          value={text}
          onChange={(id) => onChange(id || undefined)}
        />
      );
    case "enum": {
      const options = canBeEmpty ? [{ value: "", label: emptyLabel }, ...type.values] : type.values;
      return (
        <Select
          aria-label={label}
          placeholder="Choose…"
          options={options}
          value={text}
          onChange={(newValue) => onChange(newValue || undefined)}
        />
      );
    }
    case "boolean": {
      if (type.optional) {
        const options = [{ value: "", label: emptyLabel }, "true", "false"];
        return (
          <Select
            aria-label={label}
            options={options}
            value={text}
            onChange={(newValue) => onChange(newValue ? newValue === "true" : undefined)}
          />
        );
      }
      const isChecked = (value ?? type.default) === true;
      return (
        <input
          type="checkbox"
          className="typed-checkbox"
          aria-label={label}
          {...controlAttributes}
          checked={isChecked}
          onChange={() => onChange(!isChecked)}
        />
      );
    }
    case "list":
    case "props":
      return <TypedTextInput {...props} type={{ type: "json" }} />;
    default:
      return <TypedTextInput {...props} placeholder={canBeEmpty ? emptyLabel : undefined} />;
  }
}

/** Retains the text as entered (`1.`, `1.50`) for as long as it parses to `value`. */
function TypedTextInput({
  type,
  value,
  onChange,
  label,
  placeholder,
}: ValueInputProps & { placeholder?: string }): ReactNode {
  const [draftText, setDraftText] = useState("");
  const isDraftCurrent = isJsonEqual(parseInputText(draftText, type) ?? null, value ?? null);
  const commonProps = {
    "aria-label": label,
    placeholder,
    value: isDraftCurrent ? draftText : formatInputText(value, type),
    onChange: (text: string) => {
      setDraftText(text);
      onChange(parseInputText(text, type));
    },
  };
  if (type.type !== "json")
    return <TextInput {...INPUT_ATTRIBUTES_BY_TYPE[type.type]} {...commonProps} />;
  const validationMessage = findJsonError(commonProps.value) ?? "";
  return (
    <TextArea
      mono
      title={validationMessage}
      ref={(textArea) => textArea?.setCustomValidity(validationMessage)}
      {...commonProps}
    />
  );
}
