import { create } from "zustand";
import type { ActRecord } from "../../../kernel-sim";
import { getState, openTab, useRingside } from "../../store";

/**
 * The position at which tables, objects and queries are displayed. Default: the current objects,
 * which differ from those at the latest position by any later or pending deployment.
 */
export const useAsOf = create<{ readonly asOfPosition?: number }>(() => ({}));

// The position decreases only if the journal is replaced, and then earlier positions differ too.
useRingside.subscribe(({ position }, previousState) => {
  if (position < previousState.position) setAsOfPosition(undefined);
});

export function setAsOfPosition(position: number | undefined): void {
  useAsOf.setState({ asOfPosition: position });
}

/** Displays the objects just after an applied Act, in the table of a kind that it edited. */
export function viewObjectsAfterAct({ base, edits }: ActRecord): void {
  const { kinds } = getState().definitions;
  const kindName = [...edits.slice(0, 1).map(({ kind }) => kind), ...kinds.keys()].find((kind) =>
    kinds.has(kind),
  );
  setAsOfPosition(base + 1);
  if (kindName !== undefined) openTab({ type: "kind", name: kindName });
}
