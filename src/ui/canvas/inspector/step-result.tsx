import type { ReactNode } from "react";
import {
  listChangedProps,
  getOwnProperty,
  formatValueForError,
  squashEdits,
  type Edit,
} from "../../../kernel-sim";
import { Button, Field, JsonView, OutcomeBadge, pluralize } from "../../components";
import { setRunSelection, showPane } from "../../store";
import { selectIteration } from "../board/step-card";
import { useCanvas } from "../state/store";
import { getDisplayedRun, getIterationCount, getDisplayedIteration } from "../state/trace";

const MAX_VISIBLE_EDITS = 10;

/**
 * The result of step `id` in the current run, for the selected iteration of each enclosing loop.
 */
export function StepResult({ id }: { id: string }): ReactNode {
  const trace = useCanvas((state) => state.trace);
  const stepRun = useCanvas((state) => getDisplayedRun(state, id));
  const type = useCanvas((state) => state.outline.steps.get(id)?.type);
  const iterationIndex = useCanvas((state) => getDisplayedIteration(state, stepRun));
  if (trace === undefined) return null;
  if (stepRun === undefined)
    return <p className="muted small">The last run did not reach this step.</p>;
  const failure = trace.failure?.run === stepRun ? trace.failure : undefined;
  const edits = squashEdits(stepRun.edits);
  const iterationCount = type === "for" ? getIterationCount(stepRun) : 0;
  return (
    <section className="inspector-section" aria-label="Last run">
      <div className="row">
        <h3 className="caption grow">Last run</h3>
        <Button
          size="small"
          variant="ghost"
          onClick={() => {
            setRunSelection({ event: stepRun.eventIndex });
            showPane("Timeline");
          }}
        >
          Show on timeline
        </Button>
      </div>
      {failure && (
        <p>
          <OutcomeBadge outcome={failure.outcome} /> {failure.problem.message}
        </p>
      )}
      {iterationCount > 1 && (
        <Field
          label="Iteration"
          aside={`${iterationIndex + 1} of ${iterationCount.toLocaleString("en")}`}
        >
          <input
            type="range"
            aria-label="Iteration"
            min={1}
            max={iterationCount}
            value={iterationIndex + 1}
            onChange={({ target }) => selectIteration(id, target.valueAsNumber - 1)}
          />
        </Field>
      )}
      {(type === "do" || type === "run") && stepRun.value !== undefined && (
        <JsonView name="result" value={stepRun.value} />
      )}
      {edits.slice(0, MAX_VISIBLE_EDITS).map((edit) => (
        <EditLines key={`${edit.kind} ${edit.id}`} edit={edit} />
      ))}
      {edits.length > MAX_VISIBLE_EDITS && (
        <p className="muted small">
          and {pluralize(edits.length - MAX_VISIBLE_EDITS, "more edit")}
        </p>
      )}
    </section>
  );
}

function EditLines({ edit }: { edit: Edit }): ReactNode {
  const { kind, id, before, after } = edit;
  return (
    <div className="mono">
      <strong>
        {before === null ? "+" : after === null ? "−" : "~"} {kind} {id}
      </strong>
      {after &&
        listChangedProps(edit).map((prop) => (
          <div key={prop} className="inspector-change truncate">
            <span className="muted">{prop} </span>
            {before && `${formatValueForError(getOwnProperty(before, prop))} → `}
            {formatValueForError(getOwnProperty(after, prop))}
          </div>
        ))}
    </div>
  );
}
