import { ChevronRight, Plus, X } from "lucide-react";
import { useRef, useState, type FocusEvent, type ReactNode } from "react";
import {
  STRING_TYPE,
  isList,
  isObject,
  type Json,
  type JsonObject,
  type Type,
} from "../../../kernel-sim";
import { PLAIN_TYPES, NAME_PATTERNS, typeSchema } from "../../../kernel-sim/grammar";
import { findUnusedName } from "../../../recipes/edits";
import {
  Button,
  Checkbox,
  Field,
  formatValue,
  IconButton,
  Menu,
  MenuItem,
  MenuLabel,
  Select,
  ValueInput,
} from "../../components";
import { useRingside } from "../../store";
import { EnumValues } from "./enum-values";
import { assertNameAvailable, NameField } from "./name-field";
import {
  toLongForm,
  lowercaseFirstLetter,
  toShortForm,
  getTypeName,
  changeTypeName,
} from "./raw-type";

const NUMBER_TYPE: Type = { type: "number" };
const TYPE_OPTIONS = [
  ...PLAIN_TYPES,
  { value: "enum", label: "one of…" },
  { value: "list", label: "list of…" },
  { value: "props", label: "nested object" },
];

interface TypeFieldProps {
  /** A raw type, as in YAML: `date?`, `{ ref: Order, as: order }`. */
  readonly value: Json | undefined;
  readonly onChange: (rawType: Json) => void;
  readonly label?: string;
  /** Whether the type belongs to a kind's prop, in which case a ref can have an `inverse`. */
  readonly isStoredProp?: boolean;
  /** Renames a ref's `as` and the references to it. If omitted, only the type changes. */
  readonly onRenameLink?: (name: string) => void;
  /** Hides the constraints, the default and the description. */
  readonly compact?: boolean;
}

/** A form for one raw type. */
export function TypeField(props: TypeFieldProps): ReactNode {
  const { value, onChange, label = "Type", isStoredProp, compact } = props;
  const kinds = useRingside((state) => state.definitions.kinds);
  const longForm = toLongForm(value);
  const typeName = getTypeName(longForm);
  const setOption = (key: string, newValue: Json | undefined): void =>
    onChange(toShortForm({ ...longForm, [key]: newValue }));
  const renderOptionField = (
    key: string,
    fieldLabel: string,
    type: Type,
    hint?: string,
  ): ReactNode => (
    <Field label={fieldLabel} hint={hint}>
      <ValueInput
        type={type}
        value={longForm[key]}
        onChange={(newValue) => setOption(key, newValue)}
      />
    </Field>
  );
  const renderLinkField = (
    key: string,
    fieldLabel: string,
    hint: string,
    renameLink?: (name: string) => void,
  ): ReactNode => (
    <NameField
      label={fieldLabel}
      hint={hint}
      placeholder="none"
      value={typeof longForm[key] === "string" ? longForm[key] : ""}
      onRename={(newName) => {
        if (newName !== "") assertNameAvailable(newName, NAME_PATTERNS.prop, []);
        if (renameLink && newName !== "" && longForm[key] !== undefined) renameLink(newName);
        else setOption(key, newName || undefined);
      }}
    />
  );
  const parsedType = typeSchema.safeParse(
    toShortForm({ ...longForm, default: undefined, min: undefined, max: undefined }),
  ).data;
  const refOptions = [...kinds.keys()].map((kind) => ({ value: kind, label: `${kind} (ref)` }));
  return (
    <div className="stack">
      <div className="type-row">
        <Field label={label}>
          <Select
            value={typeName}
            options={[...TYPE_OPTIONS, ...refOptions]}
            onChange={(newTypeName) => onChange(changeTypeName(longForm, newTypeName))}
          />
        </Field>
        <Checkbox
          label="Optional"
          checked={longForm.optional === true}
          onChange={(isChecked) => setOption("optional", isChecked)}
        />
      </div>
      {typeName === "enum" && (
        <EnumValues
          values={
            isList(longForm.enum) ? longForm.enum.map((enumValue) => formatValue(enumValue)) : []
          }
          onChange={(enumValues) => setOption("enum", enumValues)}
        />
      )}
      {typeName === "list" && (
        <div className="template-group">
          <TypeField
            label="Each item"
            compact
            isStoredProp={isStoredProp}
            value={longForm.list}
            onChange={(itemType) => setOption("list", itemType)}
          />
        </div>
      )}
      {typeName === "props" && (
        <div className="template-group">
          <FieldsEditor
            noun="field"
            value={longForm.props}
            onChange={(newFields) => setOption("props", newFields)}
          />
        </div>
      )}
      {"ref" in longForm && (
        <div className="type-columns">
          {renderLinkField("as", "Link name", `Names the ${typeName} itself.`, props.onRenameLink)}
          {isStoredProp &&
            renderLinkField("inverse", "Inverse link", `Lists these from the ${typeName}.`)}
        </div>
      )}
      <div className="type-columns">
        {typeName === "decimal" && renderOptionField("scale", "Scale", { type: "integer" })}
        {!compact && ["number", "integer", "decimal"].includes(typeName) && (
          <>
            {renderOptionField("min", "Minimum", NUMBER_TYPE)}
            {renderOptionField("max", "Maximum", NUMBER_TYPE)}
          </>
        )}
        {!compact && typeName === "string" && renderOptionField("pattern", "Pattern", STRING_TYPE)}
        {!compact &&
          parsedType &&
          renderOptionField(
            "default",
            "Default",
            parsedType.type === "boolean" || parsedType.type === "enum"
              ? { ...parsedType, optional: true }
              : parsedType,
          )}
      </div>
      {!compact && renderOptionField("description", "Description", STRING_TYPE)}
    </div>
  );
}

interface FieldsEditorProps {
  /** The singular noun for a field, used in labels, e.g. `input`. */
  readonly noun: string;
  /** Raw types by field name. */
  readonly value: Json | undefined;
  readonly onChange: (rawFields: JsonObject) => void;
  /** Renames a field or its `as` link, and the references to it. May throw. */
  readonly onRename?: (from: string, to: string) => void;
}

/** A form for a list of named types, such as an input. */
export function FieldsEditor({ noun, value, onChange, onRename }: FieldsEditorProps): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const [openIndex, setOpenIndex] = useState<number>();
  const fields = isObject(value) ? value : {};
  const entries = Object.entries(fields);
  const usedNames = entries
    .flatMap(([name, type]) => [name, toLongForm(type).as])
    .filter((name) => typeof name === "string");
  const shouldFocusName = useRef(false);
  /** The menu returns focus to its trigger on closing; forward it to the new field's name input. */
  const focusNameInput = ({ currentTarget }: FocusEvent): void => {
    const nameInput = currentTarget.previousElementSibling?.querySelector("input");
    if (shouldFocusName.current && nameInput) {
      nameInput.focus();
      nameInput.select();
    }
    shouldFocusName.current = false;
  };
  const addField = (name: string, type: Json): void => {
    onChange({ ...fields, [findUnusedName(name, usedNames)]: type });
    // A ref field is named after its kind. Any other field has a placeholder name to be replaced.
    shouldFocusName.current = !("ref" in toLongForm(type));
    setOpenIndex(shouldFocusName.current ? entries.length : undefined);
  };
  const renameField = (index: number, oldName: string, name: string): void => {
    assertNameAvailable(name, NAME_PATTERNS.any, usedNames);
    if (onRename) onRename(oldName, name);
    else onChange(Object.fromEntries(entries.with(index, [name, fields[oldName] ?? null])));
  };
  return (
    <div className="fields">
      {entries.map(([name, type], index) => {
        const longForm = toLongForm(type);
        return (
          <div key={index} className="fields-item" role="group" aria-label={`${noun} ${name}`}>
            <div className="row">
              <button
                type="button"
                className="fields-toggle grow"
                aria-expanded={openIndex === index}
                onClick={() => setOpenIndex(openIndex === index ? undefined : index)}
              >
                <ChevronRight />
                <span className="mono truncate">{name}</span>
                <span className="muted small truncate">
                  {getTypeName(longForm)}
                  {longForm.optional === true && "?"}
                </span>
              </button>
              <IconButton
                icon={X}
                size="small"
                label={`Remove this ${noun}`}
                onClick={() => {
                  setOpenIndex(undefined);
                  onChange(Object.fromEntries(entries.toSpliced(index, 1)));
                }}
              />
            </div>
            {openIndex === index && (
              <div className="stack fields-body">
                <NameField
                  label="Name"
                  value={name}
                  onRename={(newName) => renameField(index, name, newName)}
                />
                <TypeField
                  value={type}
                  onChange={(newType) => onChange({ ...fields, [name]: newType })}
                  onRenameLink={
                    onRename &&
                    ((newName) => {
                      assertNameAvailable(newName, NAME_PATTERNS.prop, usedNames);
                      onRename(longForm.as as string, newName);
                    })
                  }
                />
              </div>
            )}
          </div>
        );
      })}
      <Menu
        trigger={
          <Button size="small" icon={Plus} className="fields-add" onFocus={focusNameInput}>
            Add {noun}
          </Button>
        }
      >
        {kinds.size > 0 && <MenuLabel>An object</MenuLabel>}
        {[...kinds.keys()].map((kind) => (
          <MenuItem
            key={kind}
            onSelect={() =>
              addField(`${lowercaseFirstLetter(kind)}Id`, {
                ref: kind,
                as: findUnusedName(lowercaseFirstLetter(kind), usedNames),
              })
            }
          >
            {kind}
          </MenuItem>
        ))}
        <MenuLabel>A value</MenuLabel>
        {PLAIN_TYPES.map((typeName) => (
          <MenuItem key={typeName} onSelect={() => addField("value", changeTypeName({}, typeName))}>
            {typeName}
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
}
