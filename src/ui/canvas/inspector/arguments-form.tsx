import { Plus } from "lucide-react";
import { useRef, useState, type FocusEvent, type ReactNode } from "react";
import {
  ANY_TYPE,
  isObject,
  getOwnProperty,
  type Fields,
  type Json,
  type Problem,
  type ExpressionScope,
  type Type,
} from "../../../kernel-sim";
import { type StepSignature } from "../../../recipes";
import { type StepOutline } from "../../../recipes/edits";
import { Button, Menu, MenuItem } from "../../components";
import { TemplateField } from "../fields";
import { setStepField } from "../state/commands";

export interface StepFormProps {
  readonly step: StepOutline;
  readonly signature: StepSignature | undefined;
  readonly scope: ExpressionScope;
  readonly problems: readonly Problem[];
  readonly lastValues: Readonly<Record<string, Json>> | undefined;
}

/** Edits a step's `with`: the required and present fields, and a menu to add the others. */
export function ArgumentsForm({
  step,
  signature,
  scope,
  problems,
  lastValues,
}: StepFormProps): ReactNode {
  const { id, raw } = step;
  const rawArguments = isObject(raw.with) ? raw.with : {};
  // A field stays visible while its value is cleared and re-entered.
  const [visibleNames, setVisibleNames] = useState(Object.keys(rawArguments));
  const addedName = useRef<string>(undefined);
  /** The menu returns focus to its trigger on closing; forward it to the added field. */
  const focusAddedField = ({ currentTarget }: FocusEvent): void => {
    const labels = [...(currentTarget.closest("fieldset")?.querySelectorAll("label") ?? [])];
    labels.find((label) => label.textContent === addedName.current)?.control?.focus();
    addedName.current = undefined;
  };
  const commonProps = { scope, problems, lastValues };
  if (typeof raw.with === "string") {
    return (
      <TemplateField
        {...commonProps}
        label="With"
        path="with"
        type={ANY_TYPE}
        value={raw.with}
        onChange={(newArguments) => setStepField(id, ["with"], newArguments)}
      />
    );
  }
  const input: Fields = signature?.input ?? new Map();
  const isUpdate = signature?.category === "update";
  const isRequired = (name: string, type: Type): boolean =>
    isUpdate ? name === "id" : !type.optional && type.default === undefined;
  const requiredNames = [...input]
    .filter(([name, type]) => isRequired(name, type))
    .map(([name]) => name);
  const names = [...new Set([...requiredNames, ...visibleNames, ...Object.keys(rawArguments)])];
  const addableNames = [...input.keys()].filter((name) => !names.includes(name));
  const setArgument = (name: string, newValue: Json | undefined): void => {
    const isLast =
      newValue === undefined && Object.keys(rawArguments).every((otherName) => otherName === name);
    setStepField(id, isLast ? ["with"] : ["with", name], newValue);
  };
  const removeArgument = (name: string): void => {
    setVisibleNames(visibleNames.filter((otherName) => otherName !== name));
    setArgument(name, undefined);
  };
  return (
    <>
      {names.map((name) => {
        // In an update, an omitted prop keeps its value: no default applies, and an empty field
        // must be written as `null`.
        const type = { ...(input.get(name) ?? ANY_TYPE), ...(isUpdate && { default: undefined }) };
        const emptyValue = isUpdate && type.optional ? null : undefined;
        return (
          <TemplateField
            key={name}
            {...commonProps}
            label={name}
            path={`with.${name}`}
            type={type}
            value={getOwnProperty(rawArguments, name) ?? undefined}
            onChange={(newValue) => {
              if (!visibleNames.includes(name)) setVisibleNames([...visibleNames, name]);
              setArgument(name, newValue ?? emptyValue);
            }}
            onRemove={requiredNames.includes(name) ? undefined : () => removeArgument(name)}
          />
        );
      })}
      {addableNames.length > 0 && (
        <Menu
          trigger={
            <Button size="small" icon={Plus} className="fields-add" onFocus={focusAddedField}>
              {isUpdate ? "Change a prop" : "Add a field"}
            </Button>
          }
        >
          {addableNames.map((name) => (
            <MenuItem
              key={name}
              onSelect={() => {
                addedName.current = name;
                setVisibleNames([...visibleNames, name]);
                const type = input.get(name);
                if (type?.optional && isUpdate) setArgument(name, null);
                else if (type?.type === "boolean") setArgument(name, true);
              }}
            >
              {name}
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
