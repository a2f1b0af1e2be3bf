import { Equal, Plus, X } from "lucide-react";
import { useState, type DragEvent, type ReactNode } from "react";
import {
  ANY_TYPE,
  describeType,
  getExpressionText,
  isList,
  isObject,
  getOwnProperty,
  unescapeTemplateString,
  type Json,
  type JsonObject,
  type Problem,
  type ExpressionScope,
  type Type,
  type ValueType,
} from "../../../kernel-sim";
import { Button, CommitInput, Field, IconButton, ValueInput } from "../../components";
import { coerceExpression } from "./scope/data-choices";
import { DataPicker } from "./scope/data-picker";
import { DATA_DRAG_MIME_TYPE } from "./scope/data-tree";
import { ExpressionField, formatProblemText } from "./expression-field";
import { toExpression, parseLiteralExpression } from "./literals";

const EMPTY_VALUES: Partial<Record<Type["type"], Json>> = { list: [], props: {} };

interface TemplateFieldProps {
  readonly label: string;
  readonly type: Type;
  /** The raw template value: a string that starts with `=` is an expression. */
  readonly value: Json | undefined;
  readonly onChange: (value: Json | undefined) => void;
  readonly scope: ExpressionScope;
  /** The field's key in `problems` and `lastValues`, e.g. `with.id`. Default: `label`. */
  readonly path?: string;
  readonly problems?: readonly Problem[];
  readonly lastValues?: Readonly<Record<string, Json>>;
  readonly hint?: string;
  /** If set, a remove button is displayed. */
  readonly onRemove?: () => void;
}

/** A field that accepts a literal value of `type`, or an expression of that type. */
export function TemplateField(props: TemplateFieldProps): ReactNode {
  const {
    label,
    type,
    value,
    onChange,
    scope,
    path = label,
    problems = [],
    lastValues = {},
    onRemove,
  } = props;
  const { hint = type.description } = props;
  const [hasSwitchedToExpression, setHasSwitchedToExpression] = useState(false);
  const expression = getExpressionText(value);
  const problem = problems.find(({ field }) => field === path);
  const error = problem && formatProblemText(problem);
  const setExpression = (text: string): void => {
    setHasSwitchedToExpression(true);
    onChange(`=${text.replace(/^=+/, "")}`);
  };
  /** Appends `pickedExpression` to the literal text of a string field; replaces any other value. */
  const handlePick = (pickedExpression: string): void => {
    const hasText = type.type === "string" && expression === undefined && value;
    setExpression(hasText ? `${toExpression(value)} + ${pickedExpression}` : pickedExpression);
  };
  const labelSuffix = (
    <span className="template-aside">
      {type.type !== "json" && (
        <span className="truncate">{type.type === "enum" ? "" : describeType(type)}</span>
      )}
      <IconButton
        icon={Equal}
        size="small"
        label="Use an expression"
        tabIndex={type.type === "list" || type.type === "props" || isObject(value) ? 0 : -1}
        aria-pressed={expression !== undefined}
        onClick={() =>
          expression === undefined
            ? setExpression(toExpression(value))
            : onChange(parseLiteralExpression(expression))
        }
      />
      {onRemove && (
        <IconButton icon={X} size="small" label="Remove this field" onClick={onRemove} />
      )}
    </span>
  );
  const handleDrop = (event: DragEvent): void => {
    const typeTag = event.dataTransfer.getData(DATA_DRAG_MIME_TYPE);
    if (typeTag === "" || expression?.trim()) return;
    event.preventDefault();
    event.stopPropagation();
    const droppedExpression = event.dataTransfer.getData("text/plain");
    handlePick(
      coerceExpression(
        { expression: droppedExpression, type: { type: typeTag } as ValueType },
        type,
      ),
    );
  };
  const dropZoneProps = {
    onDrop: handleDrop,
    onDragOver: (event: DragEvent) =>
      expression === undefined &&
      event.dataTransfer.types.includes(DATA_DRAG_MIME_TYPE) &&
      event.preventDefault(),
  };

  if (expression !== undefined) {
    return (
      <div
        {...dropZoneProps}
        onKeyDownCapture={({ key }) =>
          key === "Backspace" && expression === "" && onChange(undefined)
        }
      >
        <ExpressionField
          label={label}
          aside={labelSuffix}
          hint={hint}
          error={error}
          scope={scope}
          expected={type}
          value={expression}
          lastValue={getOwnProperty(lastValues, path)}
          autoFocus={hasSwitchedToExpression}
          onChange={setExpression}
        />
      </div>
    );
  }
  const valueOrEmpty = value ?? EMPTY_VALUES[type.type];
  if (isList(valueOrEmpty) || isObject(valueOrEmpty)) {
    return (
      <div role="group" aria-label={label} className="field" {...dropZoneProps}>
        <div className="field-head">
          {label}
          <span className="field-aside">{labelSuffix}</span>
        </div>
        {error && (
          <p className="field-note" data-error>
            {error}
          </p>
        )}
        <div className="template-group stack">
          {isList(valueOrEmpty) ? (
            <ListItemFields {...props} path={path} value={valueOrEmpty} />
          ) : (
            <ObjectMemberFields {...props} path={path} value={valueOrEmpty} />
          )}
        </div>
      </div>
    );
  }
  const inputType =
    type.type === "json" && typeof (value ?? "") === "string"
      ? ({ type: "string" } as const)
      : type;
  return (
    <div
      {...dropZoneProps}
      onKeyDown={(event) => {
        const { value: inputText, selectionStart, selectionEnd } = event.target as HTMLInputElement;
        // A select or date input has no text selection, and fully selected text is about to be
        // replaced.
        const isBlank =
          typeof selectionStart !== "number" ||
          (selectionStart === 0 && selectionEnd === inputText.length);
        if (event.key !== "=" || !isBlank || !event.currentTarget.contains(event.target as Node))
          return;
        event.preventDefault();
        setExpression("");
      }}
    >
      <Field label={label} aside={labelSuffix} hint={hint} error={error}>
        <div className="template-value">
          <ValueInput
            type={inputType}
            value={typeof value === "string" ? unescapeTemplateString(value) : value}
            onChange={(newValue) =>
              onChange(
                value && typeof newValue === "string" ? newValue.replace(/^=/, "==") : newValue,
              )
            }
          />
          <DataPicker scope={scope} expected={type} onPick={handlePick} />
        </div>
      </Field>
    </div>
  );
}

type GroupProps<T> = Omit<TemplateFieldProps, "value"> & {
  readonly path: string;
  readonly value: T;
};

function ListItemFields(props: GroupProps<readonly Json[]>): ReactNode {
  const { label, type, path, value, onChange } = props;
  const itemType = type.type === "list" ? type.of : ANY_TYPE;
  return (
    <>
      {value.map((item, index) => (
        <TemplateField
          key={index}
          {...props}
          hint={undefined}
          label={`${label} ${index + 1}`}
          path={`${path}.${index}`}
          type={itemType}
          value={item ?? undefined}
          onChange={(newItem) => onChange(value.with(index, newItem ?? null))}
          onRemove={() => onChange(value.toSpliced(index, 1))}
        />
      ))}
      <Button
        size="small"
        icon={Plus}
        className="fields-add"
        onClick={() => onChange([...value, null])}
      >
        Add item
      </Button>
    </>
  );
}

function ObjectMemberFields(props: GroupProps<JsonObject>): ReactNode {
  const { type, path, value, onChange } = props;
  const declaredProps = type.type === "props" ? type.props : undefined;
  const setMember = (name: string, newValue: Json | undefined): void => {
    const entries = Object.entries({ ...value, [name]: newValue }).filter(
      ([, memberValue]) => memberValue !== undefined,
    );
    onChange(Object.fromEntries(entries) as JsonObject);
  };
  return (
    <>
      {[...new Set([...(declaredProps?.keys() ?? []), ...Object.keys(value)])].map((name) => (
        <TemplateField
          key={name}
          {...props}
          hint={undefined}
          label={name}
          path={`${path}.${name}`}
          type={declaredProps?.get(name) ?? ANY_TYPE}
          value={getOwnProperty(value, name) ?? undefined}
          onChange={(newValue) => setMember(name, declaredProps ? newValue : (newValue ?? null))}
          onRemove={declaredProps?.has(name) ? undefined : () => setMember(name, undefined)}
        />
      ))}
      {!declaredProps && (
        <CommitInput
          aria-label="New field"
          placeholder="Add a field by name"
          value=""
          onCommit={(name) => setMember(name, getOwnProperty(value, name) ?? "=")}
        />
      )}
    </>
  );
}
