import { useVirtualizer } from "@tanstack/react-virtual";
import { SearchX } from "lucide-react";
import { memo, useEffect, useId, useMemo, useRef, type KeyboardEvent, type ReactNode } from "react";
import type { ActRecord, Call } from "../../../kernel-sim";
import { Button, EmptyState, OUTCOME_STYLES, type Tone } from "../../components";
import { useRingside, type DisplayedRun } from "../../store";
import { computeCallBars, findEntryIndex, type CallBar, type TimelineEntry } from "./entries";
import { formatDuration, CATEGORY_STYLES } from "./appearance";
import { selectEntry, useTimelineFilter } from "./playback";

const ROW_HEIGHT = 26;
const MAX_UNVIRTUALIZED_ROWS = 80;
const OFFSETS_BY_KEY = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
  ["PageDown", 10],
  ["PageUp", -10],
  ["End", Infinity],
  ["Home", -Infinity],
]);

export function EntryList({
  run,
  entries,
}: {
  run: DisplayedRun;
  entries: readonly TimelineEntry[];
}): ReactNode {
  const id = useId();
  const scrollRef = useRef<HTMLDivElement>(null);
  const eventIndex = useRingside((state) => state.selection?.event);
  const callBars = useMemo(() => computeCallBars(run.record, run.timeline ?? []), [run]);
  // oxlint-disable-next-line react/incompatible-library -- the page does not use React Compiler
  const virtualizer = useVirtualizer({
    count: entries.length,
    estimateSize: () => ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
    getScrollElement: () => scrollRef.current,
    // A short timeline is rendered in full, so that the browser's Find can search all of it.
    overscan: entries.length <= MAX_UNVIRTUALIZED_ROWS ? MAX_UNVIRTUALIZED_ROWS : 4,
  });
  const selectedIndex = eventIndex === undefined ? -1 : findEntryIndex(entries, eventIndex);
  // With no selection, an unsuccessful Act scrolls to its last row, which shows the error.
  const scrollIndex =
    eventIndex === undefined && run.record.outcome !== "ok" ? entries.length - 1 : selectedIndex;
  useEffect(
    () => virtualizer.scrollToIndex(Math.max(0, scrollIndex)),
    [virtualizer, scrollIndex, entries],
  );

  const handleKeyDown = (keyEvent: KeyboardEvent): void => {
    const offset = OFFSETS_BY_KEY.get(keyEvent.key);
    if (offset === undefined) return;
    keyEvent.preventDefault();
    selectEntry(entries[Math.max(0, Math.min(entries.length - 1, selectedIndex + offset))]);
  };
  if (entries.length === 0) {
    const clearFilter = (): void =>
      useTimelineFilter.setState({ search: "", hiddenCategories: new Set() });
    return (
      <EmptyState
        icon={SearchX}
        title="No event matches"
        action={<Button onClick={clearFilter}>Show all</Button>}
      />
    );
  }
  const rows = virtualizer.getVirtualItems();
  return (
    <div
      ref={scrollRef}
      className="timeline-list"
      role="listbox"
      aria-label="Events"
      aria-activedescendant={
        rows.some(({ index }) => index === selectedIndex) ? `${id}-${selectedIndex}` : undefined
      }
      tabIndex={0}
      onKeyDown={handleKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => {
          const entry = entries[index]!;
          const callIndex = entry.event.type === "call" ? entry.event.call : -1;
          return (
            <div
              key={entry.eventIndex}
              id={`${id}-${index}`}
              className="timeline-row"
              role="option"
              aria-selected={index === selectedIndex}
              aria-posinset={index + 1}
              aria-setsize={entries.length}
              data-tone={getEntryTone(entry, run.record)}
              data-future={eventIndex !== undefined && index > selectedIndex}
              style={{ height: ROW_HEIGHT, "--depth": entry.depth } as object}
              onClick={() => selectEntry(entry)}
            >
              <EntryRow
                entry={entry}
                call={run.record.calls[callIndex]}
                bar={callBars.get(callIndex)}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}

const EntryRow = memo(function EntryRowContent({
  entry,
  call,
  bar,
}: {
  entry: TimelineEntry;
  call?: Call;
  bar?: CallBar;
}): ReactNode {
  const { icon: Icon } = CATEGORY_STYLES[entry.category];
  const { event } = entry;
  const iteration =
    event.type === "step" ? event.turns.map((iterationIndex) => iterationIndex + 1).join(".") : "";
  return (
    <>
      <Icon className="toned" />
      <span className="timeline-title truncate">{entry.title}</span>
      <span className="timeline-summary mono muted grow">
        {entry.summary && <span className="truncate">{entry.summary}</span>}
        {entry.result !== undefined && <span className="truncate">→ {entry.result}</span>}
      </span>
      {bar && (
        <span className="timeline-track" aria-hidden>
          <span
            style={{ left: `${bar.from * 100}%`, width: `${(bar.to - bar.from) * 100}%` }}
            data-mode={call?.mode}
          />
        </span>
      )}
      <span className="timeline-aside muted numeric">
        {call
          ? formatCallTiming(call)
          : iteration
            ? `iteration ${iteration}`
            : formatEntryLine(entry)}
      </span>
    </>
  );
});

function getEntryTone({ category, failed }: TimelineEntry, { outcome }: ActRecord): Tone {
  if (category === "end") return OUTCOME_STYLES[outcome].tone;
  return failed ? "danger" : CATEGORY_STYLES[category].tone;
}

function formatCallTiming({ mode, reused, duration: durationMs }: Call): string {
  if (reused !== undefined) return "reused";
  return durationMs === undefined ? mode : formatDuration(durationMs);
}

function formatEntryLine({ event: { place: location } }: TimelineEntry): string {
  if (location?.line === undefined || location.step !== undefined) return "";
  return location.file?.endsWith(".ts")
    ? `line ${location.line}`
    : `${location.file}:${location.line}`;
}
