import { useEffect, type ReactNode } from "react";
import type { DebuggerVariable } from "../../../host";
import { Progress, TreeNode } from "../../components";
import { revealRunLocation } from "../../store";
import { formatShortLocation } from "../timeline/appearance";
import { cancelMoves, goToLine, usePause } from "./line-steps";

/** The local variables and the call stack at the selected line. */
export function PauseView({ actId, step }: { actId: string; step: number }): ReactNode {
  const state = usePause();
  const { pause, previousPause } = state;
  const isLoaded = state.actId === actId && pause?.step === step;
  // A selection restored from a link has no pause loaded yet.
  useEffect(() => {
    if (!isLoaded) goToLine({ step });
  }, [isLoaded, step]);
  if (state.actId !== actId || pause === undefined)
    return <Progress label="Replaying" onCancel={cancelMoves} />;
  return (
    <div className="pause">
      <section aria-label="Variables" className="pause-part" tabIndex={0}>
        <h3 className="caption">Variables</h3>
        {pause.locals.length === 0 && <p className="muted small">No variable is set yet.</p>}
        <Variables variables={pause.locals} previousVariables={previousPause?.locals} />
      </section>
      <section aria-label="Call stack" className="pause-part">
        <h3 className="caption">Call stack</h3>
        <ol>
          {pause.stack.map(({ name, location }, index) => (
            <li key={index}>
              <button
                type="button"
                className="pause-frame mono"
                onClick={() => revealRunLocation(location)}
              >
                <span className="truncate">{name}</span>
                <span className="muted truncate">{formatShortLocation(location)}</span>
              </button>
            </li>
          ))}
        </ol>
      </section>
    </div>
  );
}

interface VariablesProps {
  readonly variables: readonly DebuggerVariable[];
  /** The variables at the previous pause. Values that differ are highlighted. */
  readonly previousVariables?: readonly DebuggerVariable[];
}

function Variables({ variables, previousVariables }: VariablesProps): ReactNode {
  return variables.map(({ name, text, children = [], omittedCount = 0 }, index) => {
    const isDuplicateName = variables.findIndex((variable) => variable.name === name) < index;
    const previousVariable = previousVariables?.find((variable) => variable.name === name);
    const hasChanged = previousVariables !== undefined && previousVariable?.text !== text;
    const label = (
      <span title={text}>
        <span className="muted">{name}: </span>
        {hasChanged ? <mark>{text}</mark> : text}
      </span>
    );
    return (
      <TreeNode key={isDuplicateName ? index : `.${name}`} label={label}>
        {children.length > 0 && (
          <>
            <Variables variables={children} previousVariables={previousVariable?.children} />
            {omittedCount > 0 && <p className="muted">{omittedCount.toLocaleString("en")} more</p>}
          </>
        )}
      </TreeNode>
    );
  });
}
