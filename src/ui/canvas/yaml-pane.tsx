import { useEffect, useRef, type ReactNode } from "react";
import { findStepLines, findStepAtLine } from "../../recipes/edits";
import { getRecipePath } from "../../workspace";
import { CodeEditor } from "../editor";
import { useRingside } from "../store";
import { endCanvasUndoGroup } from "./state/revisions";
import { getCanvasState, selectCards, useCanvas } from "./state/store";

/**
 * The recipe's YAML editor. Moving the cursor selects the step on that line, and selecting a step
 * scrolls to it.
 */
export function YamlPane(): ReactNode {
  const path = useCanvas((state) => getRecipePath(state.name));
  const stepId = useCanvas((state) => state.selectedIds.at(-1));
  const paneRef = useRef<HTMLDivElement>(null);
  const hasFocus = (): boolean => paneRef.current?.contains(document.activeElement) ?? false;

  useEffect(() => {
    const { history, parseError } = getCanvasState();
    const lines =
      stepId === undefined || parseError || hasFocus()
        ? undefined
        : findStepLines(history.present.text, stepId);
    if (lines) useRingside.setState({ revealedLocation: { file: path, step: stepId, ...lines } });
  }, [path, stepId]);

  const handleCursorMove = (line: number): void => {
    const { history, outline, parseError, selectedIds } = getCanvasState();
    const cursorStepId =
      parseError || !hasFocus() ? undefined : findStepAtLine(history.present.text, outline, line);
    if (cursorStepId !== undefined && cursorStepId !== selectedIds.at(-1))
      selectCards([cursorStepId]);
  };
  return (
    <div ref={paneRef} className="pane canvas-yaml" onBlur={endCanvasUndoGroup}>
      <CodeEditor path={path} onCursorMove={handleCursorMove} />
    </div>
  );
}
