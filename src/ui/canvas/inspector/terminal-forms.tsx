import type { ReactNode } from "react";
import { ANY_TYPE, type Json, type Problem } from "../../../kernel-sim";
import { getFieldText } from "../../../recipes/edits";
import { Button, Field, TextArea } from "../../components";
import { RETURN_CARD_ID } from "../board/layout";
import { FieldsEditor, TemplateField } from "../fields";
import { getScope, setStepField } from "../state/commands";
import { focusInspector } from "../state/keyboard";
import { renameCanvasInput } from "../state/revisions";
import { type CanvasState } from "../state/store";
import { getDisplayedRun } from "../state/trace";

export function InputForm({ state: { outline } }: { state: CanvasState }): ReactNode {
  return (
    <>
      <h2>Input</h2>
      <FieldsEditor
        noun="input"
        value={outline.raw.input}
        onChange={(newFields) =>
          setStepField(
            undefined,
            ["input"],
            Object.keys(newFields).length > 0 ? newFields : undefined,
          )
        }
        onRename={renameCanvasInput}
      />
      <Field label="Recipe description">
        <TextArea
          value={getFieldText(outline, "description")}
          onChange={(text) => setStepField(undefined, ["description"], text || undefined)}
        />
      </Field>
    </>
  );
}

export function ReturnForm({
  state,
  problems,
}: {
  state: CanvasState;
  problems: readonly Problem[];
}): ReactNode {
  const value = state.outline.raw.return;
  const setReturnValue = (newValue: Json | undefined): void =>
    setStepField(undefined, ["return"], newValue);
  return (
    <>
      <h2>Return</h2>
      <TemplateField
        label="Value"
        path="return"
        hint="Returned to the caller. Optional."
        type={ANY_TYPE}
        scope={getScope(RETURN_CARD_ID)}
        problems={problems}
        lastValues={getDisplayedRun(state, RETURN_CARD_ID)?.fields}
        value={value}
        onChange={setReturnValue}
        onRemove={value === undefined ? undefined : () => setReturnValue(undefined)}
      />
      {value === undefined && (
        <Button
          size="small"
          className="fields-add"
          onClick={() => {
            setReturnValue({});
            focusInspector();
          }}
        >
          Return several fields
        </Button>
      )}
    </>
  );
}
