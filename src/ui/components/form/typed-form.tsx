import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import {
  describeType,
  isList,
  isObject,
  getOwnProperty,
  type Fields,
  type Json,
  type JsonObject,
  type Problem,
  type Type,
} from "../../../kernel-sim";
import { getBlankValue } from "../../store";
import { Button, IconButton } from "../controls/button";
import { Field } from "../controls/field";
import { ValueInput } from "./value-input";

interface TypedFormProps {
  readonly fields: Fields;
  /** An empty field is omitted, so that it takes its default. */
  readonly value: JsonObject;
  readonly onChange: (value: JsonObject) => void;
  /** Each is displayed under the input that its `field` names: `orderId`, `lines.0.quantity`. */
  readonly problems?: readonly Problem[];
  readonly path?: string;
}

/** One labelled control for each field, chosen by its type. */
export function TypedForm({
  fields,
  value,
  onChange,
  problems = [],
  path = "",
}: TypedFormProps): ReactNode {
  const handleFieldChange = (changedName: string, newValue: Json | undefined): void => {
    const entries = [...fields.keys()].map((name) => [
      name,
      name === changedName ? newValue : getOwnProperty(value, name),
    ]);
    onChange(
      Object.fromEntries(
        entries.filter(([, fieldValue]) => fieldValue !== undefined),
      ) as JsonObject,
    );
  };
  return (
    <div className="stack">
      {[...fields].map(([name, type]) => (
        <TypedField
          key={name}
          label={name}
          path={path + name}
          type={type}
          problems={problems}
          value={getOwnProperty(value, name)}
          onChange={(newValue) => handleFieldChange(name, newValue)}
        />
      ))}
    </div>
  );
}

interface TypedFieldProps {
  readonly label: string;
  readonly path: string;
  readonly type: Type;
  readonly problems: readonly Problem[];
  readonly value: Json | undefined;
  readonly onChange: (value: Json | undefined) => void;
}

function TypedField(props: TypedFieldProps): ReactNode {
  const { label, path, type, problems, value, onChange } = props;
  const error = problems.find(({ field }) => field?.replace(/\[(\d+)\]/g, ".$1") === path)?.message;
  if (type.type !== "list" && type.type !== "props") {
    const typeLabel =
      type.type !== "enum" && describeType(type) + (type.type === "datetime" ? ", in UTC" : "");
    return (
      <Field label={label} aside={typeLabel} hint={type.description} error={error}>
        <ValueInput type={type} value={value} onChange={onChange} />
      </Field>
    );
  }
  return (
    <fieldset className="typed-group stack">
      <legend className="field-head">{label}</legend>
      {(error ?? type.description) && (
        <p className="field-note" data-error={error !== undefined}>
          {error ?? type.description}
        </p>
      )}
      {type.type === "list" ? (
        <TypedListItems {...props} type={type.of} />
      ) : (
        <TypedForm
          fields={type.props}
          path={`${path}.`}
          problems={problems}
          value={isObject(value) ? value : {}}
          onChange={(newProps) =>
            onChange(type.optional && Object.keys(newProps).length === 0 ? undefined : newProps)
          }
        />
      )}
    </fieldset>
  );
}

function TypedListItems({
  label,
  path,
  type,
  problems,
  value,
  onChange,
}: TypedFieldProps): ReactNode {
  const items = isList(value) ? value : [];
  return (
    <>
      {items.map((item, index) => (
        <div key={index} className="typed-item">
          <TypedField
            label={`${label} ${index + 1}`}
            path={`${path}.${index}`}
            type={type}
            problems={problems}
            value={item}
            onChange={(newItem) => onChange(items.with(index, newItem ?? null))}
          />
          <IconButton
            icon={X}
            label={`Remove item ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button
        size="small"
        icon={Plus}
        className="typed-add"
        onClick={() => onChange([...items, getBlankValue(type) ?? null])}
      >
        Add item
      </Button>
    </>
  );
}
