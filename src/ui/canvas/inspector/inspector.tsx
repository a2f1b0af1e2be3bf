import { CopyPlus, MousePointerClick, Play, Trash2 } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { isList, type Json } from "../../../kernel-sim";
import { getBoundName, getFieldText, type StepOutline } from "../../../recipes/edits";
import { Banner, Button, EmptyState, IconButton, pluralize } from "../../components";
import { openTab, useRingside } from "../../store";
import { RETURN_CARD_ID, INPUT_CARD_ID } from "../board/layout";
import { DataTree } from "../fields";
import { formatProblemText } from "../fields/expression-field";
import { getStepCategory, getStepTitle } from "../palette/step-appearance";
import { StepIcon } from "../palette/step-list";
import {
  deleteSelectedSteps,
  duplicateSelectedSteps,
  previewUpToStep,
  getScope,
} from "../state/commands";
import { focusBoard, INSPECTOR_ID } from "../state/keyboard";
import { endCanvasUndoGroup } from "../state/revisions";
import { useCanvas, type CanvasState } from "../state/store";
import { getDisplayedRun, getDisplayedIteration } from "../state/trace";
import { LabelField, StepForm } from "./step-form";
import { StepResult } from "./step-result";
import { InputForm, ReturnForm } from "./terminal-forms";

/** Matches the keys whose problems are displayed under their own form field. */
const INLINE_PROBLEM_FIELD_PATTERN =
  /^(let|be|require|else|if|for|in|do|run|as|onError|with\..+|return.*)$/;

export function Inspector(): ReactNode {
  const state = useCanvas();
  const { selectedIds, outline, keys, parseError } = state;
  const [id] = selectedIds;
  if (id === undefined) {
    return (
      <EmptyState icon={MousePointerClick} title="Nothing is selected">
        Select a step to edit it, or Input to declare the recipe's input.
      </EmptyState>
    );
  }
  if (selectedIds.length > 1) {
    const actions = (
      <>
        <Button icon={CopyPlus} onClick={duplicateSelectedSteps}>
          Duplicate
        </Button>
        <Button icon={Trash2} onClick={deleteSelectedSteps}>
          Delete
        </Button>
      </>
    );
    return (
      <EmptyState
        icon={MousePointerClick}
        title={`${pluralize(selectedIds.filter((selectedId) => outline.steps.has(selectedId)).length, "step")} selected`}
        action={actions}
      >
        Drag one to move them all.
      </EmptyState>
    );
  }
  const step = outline.steps.get(id);
  const problems = state.problems.get(id) ?? [];
  return (
    <section
      key={keys.get(id) ?? id}
      className="pane"
      aria-label="Inspector"
      onBlur={endCanvasUndoGroup}
      onKeyDown={focusBoardOnEscape}
    >
      {step && <StepHeader state={state} step={step} />}
      <div className="scroll inspector stack">
        {problems
          .filter(({ field = "" }) => !INLINE_PROBLEM_FIELD_PATTERN.test(field))
          .map((problem, index) => (
            <Banner key={index} tone="danger">
              {formatProblemText(problem)}
            </Banner>
          ))}
        <fieldset id={INSPECTOR_ID} className="stack" disabled={parseError !== undefined}>
          {id === INPUT_CARD_ID && <InputForm state={state} />}
          {id === RETURN_CARD_ID && <ReturnForm state={state} problems={problems} />}
          {step && (
            <StepForm
              step={step}
              signature={state.checkedRecipe.signatures.get(id)}
              scope={getScope(id)}
              problems={problems}
              lastValues={getDisplayedRun(state, id)?.fields}
            />
          )}
          {step?.type && <LabelField step={step} />}
        </fieldset>
        {step && <StepResult id={id} />}
        {id !== INPUT_CARD_ID && <ScopeSection state={state} id={id} />}
      </div>
    </section>
  );
}

/**
 * Moves focus to the board on Escape, unless the key closed a list. The move is deferred, so that
 * the field discards its draft before it blurs.
 */
function focusBoardOnEscape({ key, defaultPrevented, currentTarget, target }: KeyboardEvent): void {
  if (key === "Escape" && !defaultPrevented && currentTarget.contains(target as Node))
    queueMicrotask(focusBoard);
}

function StepHeader({ state, step }: { state: CanvasState; step: StepOutline }): ReactNode {
  const signature = state.checkedRecipe.signatures.get(step.id);
  const title = getStepTitle(step, signature);
  const functionTab = signature?.category === "function" && {
    type: "function",
    name: getFieldText(step, "run"),
  };
  return (
    <div className="inspector-head">
      <div className="row">
        <StepIcon category={getStepCategory(step, signature)} />
        <h2 className="grow truncate">
          {functionTab ? (
            <button
              type="button"
              className="link"
              title="Open its code"
              onClick={() => openTab(functionTab)}
            >
              {title}
            </button>
          ) : (
            title
          )}
        </h2>
        <IconButton
          size="small"
          icon={Play}
          label="Preview up to here"
          aria-label="Try up to here"
          shortcut="Shift+Enter"
          onClick={() => previewUpToStep(step.id)}
        />
        <IconButton
          size="small"
          icon={Trash2}
          label="Delete the step"
          shortcut="Delete"
          onClick={() => {
            deleteSelectedSteps();
            focusBoard();
          }}
        />
      </div>
      {signature?.description && <p className="muted small">{signature.description}</p>}
    </div>
  );
}

function ScopeSection({ state, id }: { state: CanvasState; id: string }): ReactNode {
  const input = useRingside((pageState) => pageState.run?.record.input ?? null);
  const values = new Map<string, Json>(state.trace && [["input", input]]);
  for (const step of state.trace ? state.outline.steps.values() : []) {
    if (step.id === id) break;
    const stepRun = getDisplayedRun(state, step.id);
    const items = stepRun?.fields?.in;
    const value = isList(items) ? items[getDisplayedIteration(state, stepRun)] : stepRun?.value;
    if (value !== undefined) values.set(getBoundName(step), value);
  }
  return (
    <section className="inspector-section">
      <h3 className="caption">In scope · drag to a field</h3>
      <DataTree scope={getScope(id)} values={values} />
    </section>
  );
}
