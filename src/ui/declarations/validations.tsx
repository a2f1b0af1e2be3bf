import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  type ExpressionScope,
} from "../../kernel-sim";
import { ExpressionField, TemplateField } from "../canvas/fields";
import { Button, Field, IconButton, Select } from "../components";
import { toDisplayText } from "./use-declaration";

interface ValidationsProps {
  /** The raw value of `validate`. */
  readonly value: Json | undefined;
  readonly onChange: (rawValidations: Json | undefined) => void;
  readonly scope: ExpressionScope;
  /** Names of the pure Functions that can be used as a validation. */
  readonly functions: readonly string[];
}

export function Validations({ value, onChange, scope, functions }: ValidationsProps): ReactNode {
  const validations = isList(value) ? value : [];
  const setValidations = (newValidations: readonly Json[]): void =>
    onChange(newValidations.length > 0 ? newValidations : undefined);
  const [firstFunction] = functions;
  return (
    <>
      {validations.map((validation, index) => (
        <div
          key={index}
          className="card validation"
          role="group"
          aria-label={`Validation ${index + 1}`}
        >
          <ValidationForm
            rawValidation={isObject(validation) ? validation : {}}
            scope={scope}
            functions={functions}
            onChange={(newValidation) => setValidations(validations.with(index, newValidation))}
          />
          <IconButton
            icon={Trash2}
            size="small"
            label="Remove this validation"
            onClick={() => setValidations(validations.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div className="row wrap">
        <Button
          icon={Plus}
          onClick={() =>
            setValidations([...validations, { require: "true", else: "That is not allowed" }])
          }
        >
          Add a rule
        </Button>
        {firstFunction && (
          <Button
            icon={Plus}
            onClick={() => setValidations([...validations, { function: firstFunction }])}
          >
            Add a pure Function
          </Button>
        )}
      </div>
    </>
  );
}

interface ValidationFormProps extends Pick<ValidationsProps, "scope" | "functions"> {
  readonly rawValidation: JsonObject;
  readonly onChange: (rawValidation: JsonObject) => void;
}

function ValidationForm({
  rawValidation,
  scope,
  functions,
  onChange,
}: ValidationFormProps): ReactNode {
  const { else: message, ...validationWithoutMessage } = rawValidation;
  return (
    <div className="stack grow">
      {"function" in rawValidation ? (
        <Field label="This Function must not refuse">
          <Select
            value={toDisplayText(rawValidation.function)}
            options={functions}
            onChange={(name) => onChange({ ...rawValidation, function: name })}
          />
        </Field>
      ) : (
        <>
          <ExpressionField
            label="Require"
            scope={scope}
            expected={{ type: "boolean" }}
            value={toDisplayText(rawValidation.require)}
            onChange={(text) => onChange({ ...rawValidation, require: text })}
          />
          <TemplateField
            label="Otherwise refuse with"
            scope={scope}
            type={{ type: "string" }}
            value={message}
            onChange={(newMessage) =>
              onChange(
                newMessage === undefined
                  ? validationWithoutMessage
                  : { ...rawValidation, else: newMessage },
              )
            }
          />
        </>
      )}
    </div>
  );
}
