import { Check, CircleStop, Play, Plus, SlidersHorizontal, Zap } from "lucide-react";
import { useMemo, type ReactNode, type SubmitEvent } from "react";
import { getAuthority } from "../../kernel-sim";
import { CREATORS } from "../features";
import {
  ErrorBoundary,
  Button,
  EmptyState,
  IconButton,
  Select,
  Switch,
  Tooltip,
  TypedForm,
} from "../components";
import {
  runWithErrorToast,
  canApply,
  selectAction,
  getActionInput,
  openDialog,
  openTab,
  getStaleReason,
  stopRun,
  useRingside,
} from "../store";
import {
  applyOrConfirmMocks,
  FORM_ID,
  PREVIEW_KEYS,
  previewForm,
  STOP_KEYS,
  setAutoPreview,
} from "./run-commands";
import { canMakeLiveCall } from "./auto-preview";
import { RunResult } from "./result";
import "./run.css";

export function RunPanel(): ReactNode {
  const hasActions = useRingside((state) => state.definitions.actions.size > 0);
  const hasRun = useRingside((state) => state.run !== undefined);
  if (!hasActions && !hasRun) return <NoActions />;
  const handleSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    void previewForm();
  };
  return (
    <section className="pane run" aria-label="Run">
      <form id={FORM_ID} className="run-request" data-tour="request" onSubmit={handleSubmit}>
        {hasActions && <ActionSelect />}
        <ErrorBoundary name="The input form">
          <InputForm />
        </ErrorBoundary>
        <RunButtons />
      </form>
      <ErrorBoundary name="The result">
        <RunResult />
      </ErrorBoundary>
    </section>
  );
}

function NoActions(): ReactNode {
  const hasKinds = useRingside((state) => state.definitions.kinds.size > 0);
  const renderCreateButton = (label: string, type: string): ReactNode => (
    <Button icon={Plus} onClick={() => openDialog("create", type)}>
      {label}
    </Button>
  );
  return (
    <EmptyState
      icon={Zap}
      title="Nothing to run yet"
      action={
        <>
          {renderCreateButton("Write a Function", "function")}
          {renderCreateButton("Draw a recipe", "recipe")}
          {!hasKinds &&
            CREATORS.filter(({ section }) => section === "kind").map(
              ({ label, icon, run: runCreator }) => (
                <Button
                  key={label}
                  variant="ghost"
                  icon={icon}
                  onClick={() => void runWithErrorToast(runCreator)}
                >
                  {label}
                </Button>
              ),
            )}
        </>
      }
    >
      An Action runs a Function or a recipe, and shows here what it would change.
    </EmptyState>
  );
}

function ActionSelect(): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const principal = useRingside((state) => state.principal);
  const action = useRingside((state) => state.action);
  const actionNames = useMemo(() => {
    const names = [...definitions.actions.keys()];
    if (!definitions.principals.has(principal)) return names;
    const { exports } = getAuthority(definitions, principal);
    return names.filter((name) => exports.has(name));
  }, [definitions, principal]);
  return (
    <div className="run-action">
      <label htmlFor="action" className="caption">
        Action
      </label>
      <Select
        id="action"
        className="grow"
        placeholder="Choose…"
        value={action}
        options={actionNames}
        onChange={(name) => selectAction(name)}
      />
      <IconButton
        icon={SlidersHorizontal}
        label="Edit its validations"
        disabled={!definitions.actions.has(action)}
        onClick={() => openTab({ type: "action", name: action })}
      />
    </div>
  );
}

function InputForm(): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const action = useRingside((state) => state.action);
  const inputs = useRingside((state) => state.inputs);
  const errors = useRingside((state) =>
    state.run?.record.action === action && !getStaleReason(state)
      ? state.run.record.errors
      : undefined,
  );
  const actionDefinition = definitions.actions.get(action);
  if (actionDefinition === undefined) return null;
  const description =
    actionDefinition.description ??
    ("function" in actionDefinition.body
      ? definitions.functions.get(actionDefinition.body.function)?.description
      : undefined);
  return (
    <div className="run-form stack">
      {description && <p className="muted small">{description}</p>}
      {actionDefinition.input.size > 0 && (
        <TypedForm
          key={action}
          fields={actionDefinition.input}
          value={getActionInput({ definitions, action, inputs })}
          problems={errors}
          onChange={(input) => selectAction(action, input)}
        />
      )}
    </div>
  );
}

function RunButtons(): ReactNode {
  const isBusy = useRingside((state) => state.pendingOperation !== undefined);
  const isApplying = useRingside((state) => state.pendingOperation === "apply");
  const hasAction = useRingside((state) => state.action !== "");
  const isApplicable = useRingside(canApply);
  const isAutoPreview = useRingside((state) => state.previewAsTyped);
  const isLive = useRingside(canMakeLiveCall);
  return (
    <div className="run-buttons">
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        shortcut={PREVIEW_KEYS}
        disabled={!hasAction || isApplying}
      >
        Preview
      </Button>
      <Button
        variant="success"
        icon={Check}
        disabled={!isApplicable}
        onClick={() => void applyOrConfirmMocks()}
      >
        Apply
      </Button>
      <IconButton
        icon={CircleStop}
        label="Stop"
        className="run-stop"
        shortcut={STOP_KEYS}
        disabled={!isBusy}
        onClick={stopRun}
      />
      <Tooltip
        text={isLive ? "Off while this Action can make a live Call" : "Preview again as you type"}
      >
        <span className="run-auto small muted">
          <Switch
            label="Auto"
            checked={isAutoPreview && !isLive}
            disabled={isLive}
            onChange={setAutoPreview}
          />
        </span>
      </Tooltip>
    </div>
  );
}
