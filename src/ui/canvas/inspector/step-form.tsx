import { type ReactNode } from "react";
import {
  BOOLEAN_TYPE,
  STRING_TYPE,
  ANY_TYPE,
  type Type,
  type ValueType,
} from "../../../kernel-sim";
import { listDoTargets } from "../../../recipes";
import {
  getBindingKey,
  getFieldText,
  renameBinding,
  type StepOutline,
} from "../../../recipes/edits";
import { Checkbox, Field, Select, TextInput } from "../../components";
import { useRingside } from "../../store";
import { ExpressionField, NameField, TemplateField } from "../fields";
import { formatProblemText } from "../fields/expression-field";
import { setStepField, setLoopExpression } from "../state/commands";
import { commitEdit } from "../state/revisions";
import { ArgumentsForm, type StepFormProps } from "./arguments-form";

const ANY_LIST: Type = { type: "list", of: ANY_TYPE };

/** The form for one step. */
export function StepForm(props: StepFormProps): ReactNode {
  const { step, signature, scope, problems, lastValues } = props;
  const { id, type, raw } = step;
  const definitions = useRingside((state) => state.definitions);
  const inputType = scope.names.get("input");
  const inputNames = inputType?.type === "props" ? [...inputType.props.keys()] : [];
  const getFieldError = (key: string): string | undefined =>
    problems.filter(({ field }) => field === key).map(formatProblemText)[0];
  const renderExpressionField = (
    key: string,
    label: string,
    placeholder: string,
    expectedType?: ValueType,
  ): ReactNode => (
    <ExpressionField
      label={label}
      placeholder={placeholder}
      scope={scope}
      expected={expectedType}
      value={getFieldText(step, key)}
      error={getFieldError(key)}
      lastValue={lastValues?.[key]}
      onChange={(text) =>
        key === "in" ? setLoopExpression(id, text) : setStepField(id, [key], text)
      }
    />
  );
  const renderNameField = (label: string, hint?: string): ReactNode => {
    const key = getBindingKey(step) ?? "as";
    return (
      <NameField
        label={label}
        hint={hint}
        value={getFieldText(step, key)}
        error={getFieldError(key)}
        onRename={(newName) => commitEdit((text) => renameBinding(text, definitions, id, newName))}
      />
    );
  };

  switch (type) {
    case undefined:
      return null;
    case "let":
      return (
        <>
          {renderNameField("Name")}
          {renderExpressionField("be", "Value", "Type, or pick data")}
        </>
      );
    case "if":
      return renderExpressionField("if", "Condition", "Type, or pick a condition", BOOLEAN_TYPE);
    case "for":
      return (
        <>
          {renderExpressionField("in", "List", "Type, or pick a list", ANY_LIST)}
          {renderNameField("Item name")}
        </>
      );
    case "require":
      return (
        <>
          {renderExpressionField("require", "Condition", "Type, or pick a condition", BOOLEAN_TYPE)}
          <TemplateField
            label="Otherwise refuse with"
            path="else"
            type={STRING_TYPE}
            scope={scope}
            problems={problems}
            lastValues={lastValues}
            value={raw.else}
            onChange={(newMessage) => setStepField(id, ["else"], newMessage)}
          />
          {(inputNames.length > 0 || raw.field !== undefined) && (
            <Field label="Input to highlight">
              <Select
                value={getFieldText(step, "field")}
                options={[{ value: "", label: "none" }, ...inputNames]}
                onChange={(fieldName) => setStepField(id, ["field"], fieldName || undefined)}
              />
            </Field>
          )}
        </>
      );
    default: {
      const targets =
        type === "run" ? [...definitions.functions.keys()] : listDoTargets(definitions);
      const handlerStepCount = step.blocks[0]?.steps.length;
      return (
        <>
          {(signature === undefined || getFieldError(type)) && (
            <Field label={type === "run" ? "Function" : "Target"} error={getFieldError(type)}>
              <Select
                value={getFieldText(step, type)}
                options={targets}
                onChange={(newTarget) => setStepField(id, [type], newTarget)}
              />
            </Field>
          )}
          <ArgumentsForm {...props} />
          {(signature?.output || raw.as !== undefined) &&
            renderNameField("Result name", "Later steps can use it by this name.")}
          {(signature?.category === "call" || handlerStepCount !== undefined) && (
            <div className="field">
              <Checkbox
                label="Continue on error"
                checked={handlerStepCount !== undefined}
                onChange={(isChecked) => setStepField(id, ["onError"], isChecked ? [] : undefined)}
              />
              <p className="field-note" data-error={getFieldError("onError") !== undefined}>
                {getFieldError("onError") ??
                  (handlerStepCount === undefined
                    ? "Otherwise a failed Call fails the whole Act."
                    : "The steps of the error branch run, with error in scope.")}
              </p>
            </div>
          )}
        </>
      );
    }
  }
}

export function LabelField({ step }: { step: StepOutline }): ReactNode {
  return (
    <Field label="Label">
      <TextInput
        placeholder="Card title"
        value={getFieldText(step, "label")}
        onChange={(text) => setStepField(step.id, ["label"], text || undefined)}
      />
    </Field>
  );
}
