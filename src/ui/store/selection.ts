import { squashEdits, type EditSet } from "../../kernel-sim";
import { activateRunFile } from "./navigation";
import { getState, setState, type DisplayedRun, type RunSelection } from "./state";

/**
 * Sets the selection in the current run. The editor follows it, and the diff shows the edits up to
 * it.
 */
export function setRunSelection(selection: RunSelection | undefined): void {
  const location =
    selection && (selection.place ?? getState().run?.timeline?.[selection.event]?.place);
  setState({ selection: selection && { ...selection, place: location } });
  if (location) activateRunFile(location);
}

export function getEditsUpToSelection(
  { timeline = [] }: DisplayedRun,
  selection: RunSelection,
): EditSet {
  const events = timeline.slice(0, selection.event + 1);
  return (
    selection.edits ??
    squashEdits(events.flatMap((event) => (event.type === "edit" ? event.edit : [])))
  );
}
