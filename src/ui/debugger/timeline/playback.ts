import { create } from "zustand";
import { getOrInsertComputed } from "../../../kernel-sim";
import { getState, setRunSelection, useRingside, type DisplayedRun } from "../../store";
import { goToLine, isSteppingByLine, moveByLine, usePause } from "../lines/line-steps";
import {
  buildTimelineEntries,
  filterEntries,
  findEntryIndex,
  type TimelineEntry,
  type TimelineFilter,
} from "./entries";

export const useTimelineFilter = create<TimelineFilter>(() => ({
  hiddenCategories: new Set(),
  search: "",
}));

const entryCache = new WeakMap<DisplayedRun, readonly TimelineEntry[]>();
const filteredEntryCache = new WeakMap<
  DisplayedRun,
  WeakMap<TimelineFilter, readonly TimelineEntry[]>
>();

export function getRunEntries(displayedRun: DisplayedRun): readonly TimelineEntry[] {
  return getOrInsertComputed(entryCache, displayedRun, () =>
    buildTimelineEntries(displayedRun.record, displayedRun.timeline ?? []),
  );
}

function getVisibleEntries(
  displayedRun: DisplayedRun,
  filter: TimelineFilter,
): readonly TimelineEntry[] {
  const entriesByFilter = getOrInsertComputed(
    filteredEntryCache,
    displayedRun,
    () => new WeakMap(),
  );
  return getOrInsertComputed(entriesByFilter, filter, () =>
    filterEntries(getRunEntries(displayedRun), displayedRun.record, filter),
  );
}

/**
 * Selects `entry`, or the start of the Act if `undefined`. In line mode, goes to the entry's line.
 */
export function selectEntry(entry: TimelineEntry | undefined): void {
  if (!isSteppingByLine())
    setRunSelection({ event: entry?.eventIndex ?? -1, place: entry?.event.place });
  else if (entry === undefined) goToLine({ step: 0 });
  else
    goToLine(
      entry.category === "end" ? { step: Number.MAX_SAFE_INTEGER } : { event: entry.eventIndex },
    );
}

/** Moves by one row or line. With no selection the Act is at its end, and `forward` restarts it. */
export function stepTimeline(direction: "forward" | "back"): void {
  const { run, selection } = getState();
  if (run === undefined) return;
  if (isSteppingByLine()) return moveByLine(direction === "forward" ? 1 : -1);
  const entries = getVisibleEntries(run, useTimelineFilter.getState());
  if (direction === "back") {
    const fromEventIndex = selection?.event ?? getRunEntries(run).at(-1)!.eventIndex;
    return selectEntry(entries[findEntryIndex(entries, fromEventIndex - 1)]);
  }
  const nextEntry = entries[findEntryIndex(entries, selection?.event ?? -1) + 1];
  if (nextEntry) selectEntry(nextEntry);
}

/** The entries that stepping visits. The filter does not apply in line mode. */
export function useEntries(displayedRun: DisplayedRun): readonly TimelineEntry[] {
  const isLineMode = useRingside((state) => state.selection?.step !== undefined);
  const filter = useTimelineFilter();
  return isLineMode ? getRunEntries(displayedRun) : getVisibleEntries(displayedRun, filter);
}

/** The selection's position on the scrubber. Index 0 is before the first row, or the first line. */
export interface ScrubberPosition {
  readonly index: number;
  readonly maxIndex: number;
  /** For example `4 / 9`. */
  readonly text: string;
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

export function useScrubberPosition(entries: readonly TimelineEntry[]): ScrubberPosition {
  const selection = useRingside((state) => state.selection);
  const stepCount = usePause((state) => state.pause?.steps);
  const lineStep = selection?.step;
  const index =
    lineStep ?? (selection ? findEntryIndex(entries, selection.event) + 1 : entries.length);
  const maxIndex = lineStep === undefined ? entries.length : (stepCount ?? lineStep + 1) - 1;
  const text = [index, maxIndex]
    .map((stepIndex) => (stepIndex + Number(lineStep !== undefined)).toLocaleString("en"))
    .join(" / ");
  return {
    index,
    maxIndex,
    text,
    isFirst: index === 0,
    isLast: index === maxIndex && selection !== undefined,
  };
}

export function seekTimeline(entries: readonly TimelineEntry[], index: number): void {
  if (!isSteppingByLine()) selectEntry(entries[index - 1]);
  else goToLine({ step: index });
}
