import {
  listChangedProps,
  formatValueForError,
  type ActRecord,
  type Edit,
  type SourceLocation,
  type TimelineEvent,
} from "../../../kernel-sim";
import { formatCallResult, formatValueSummary } from "../../components/display/format";

/** The event of a row. An `answer` event shares the row of its Call; the Act's end has its own. */
export type TimelineEntryEvent =
  TimelineEvent | { readonly type: "end"; readonly place?: SourceLocation };

export type EventCategory = "read" | "edit" | "call" | "log" | "validation" | "step";

/** One row of the timeline. */
export interface TimelineEntry {
  /** The index in the run's timeline. For the end row, the timeline's length. */
  readonly eventIndex: number;
  readonly event: TimelineEntryEvent;
  readonly category: EventCategory | "end";
  readonly title: string;
  readonly summary?: string | undefined;
  readonly result?: string;
  readonly failed?: boolean;
  /** The nesting depth in recipe blocks. */
  readonly depth: number;
}

/** The interval during which a Call was pending, as fractions of the Act's duration. */
export interface CallBar {
  readonly from: number;
  readonly to: number;
}

export function buildTimelineEntries(
  record: ActRecord,
  timeline: readonly TimelineEvent[],
): TimelineEntry[] {
  // An Act that was stopped has no timeline, but its record still holds its Calls.
  const events: readonly TimelineEvent[] =
    timeline.length > 0
      ? timeline
      : record.calls.map((_, callIndex) => ({ type: "call", call: callIndex }));
  const error = record.errors?.[0];
  let stepDepth = -1;
  return [...events, { type: "end", place: error } as const].flatMap(
    (event, eventIndex): TimelineEntry[] => {
      const { type: category } = event;
      if (category === "answer") return [];
      if (event.type === "step") stepDepth = ((event.place?.step?.split(".").length ?? 0) >> 1) - 1;
      const depth =
        event.type === "end" ? 0 : Math.max(0, stepDepth + Number(event.type !== "step"));
      return [{ eventIndex, event, category, depth, ...formatEntryText(event, record) }];
    },
  );
}

type EntryText = Pick<TimelineEntry, "title" | "summary" | "result" | "failed">;

function formatEntryText(event: TimelineEntryEvent, record: ActRecord): EntryText {
  switch (event.type) {
    case "read": {
      const { kind, how: readMethod, id, count } = event;
      if (id !== undefined)
        return { title: `read ${kind} ${id}`, ...(count === 0 && { result: "not found" }) };
      return { title: `${readMethod} ${kind}`, result: `${count.toLocaleString("en")} found` };
    }
    case "edit":
      return formatEditText(event.edit);
    case "call":
    case "answer": {
      const call = record.calls[event.call];
      if (call === undefined) return { title: "Call" };
      return {
        title: call.op,
        summary: formatValueSummary(call.input),
        result: formatCallResult(call),
        failed: call.error !== undefined,
      };
    }
    case "log":
      return {
        title: `console.${event.level}`,
        summary: event.text.slice(0, 300),
        failed: event.level === "error",
      };
    case "validation":
      return {
        title: `validate ${event.text}`,
        result: event.failure ?? "passed",
        failed: event.failure !== undefined,
      };
    case "step":
      return {
        title: event.label,
        ...(event.value !== undefined && { result: formatValueSummary(event.value) }),
      };
    case "end":
      if (record.outcome !== "ok")
        return { title: record.outcome, summary: record.errors?.[0]?.message, failed: true };
      return {
        title: "ok",
        ...(record.value !== null && { result: formatValueSummary(record.value) }),
      };
  }
}

function formatEditText(edit: Edit): EntryText {
  const { kind, id, before, after } = edit;
  if (before === null) return { title: `create ${kind} ${id}` };
  if (after === null) return { title: `delete ${kind} ${id}` };
  const changeDescriptions = listChangedProps(edit).map(
    (name) =>
      `${name} ${formatValueForError(before[name], 30)} → ${formatValueForError(after[name], 30)}`,
  );
  return { title: `update ${kind} ${id}`, summary: changeDescriptions.join(", ") || "no change" };
}

/** Returns each Call's bar by Call index, from timings if there are any, else from event order. */
export function computeCallBars(
  { calls }: ActRecord,
  timeline: readonly TimelineEvent[],
): Map<number, CallBar> {
  const spansByCall = new Map<number, { from: number; to: number }>();
  for (const [index, { started: startedAtMs, duration: durationMs }] of calls.entries()) {
    if (startedAtMs !== undefined)
      spansByCall.set(index, { from: startedAtMs, to: startedAtMs + (durationMs ?? Infinity) });
  }
  if (spansByCall.size === 0 && calls.length > 1) {
    let logicalTime = 0;
    for (const event of timeline) {
      if (event.type === "call") spansByCall.set(event.call, { from: logicalTime, to: Infinity });
      else if (event.type === "answer" && spansByCall.has(event.call))
        spansByCall.get(event.call)!.to = ++logicalTime;
    }
  }
  let endTime = 1;
  for (const { from, to } of spansByCall.values())
    endTime = Math.max(endTime, to === Infinity ? from + 1 : to);
  return new Map(
    [...spansByCall].map(([index, { from, to }]) => [
      index,
      { from: from / endTime, to: Math.min(1, to / endTime) },
    ]),
  );
}

export interface TimelineFilter {
  readonly hiddenCategories: ReadonlySet<EventCategory>;
  readonly search: string;
}

/** Returns the entries outside `hiddenCategories` whose data contains every term of `search`. */
export function filterEntries(
  entries: readonly TimelineEntry[],
  record: ActRecord,
  { hiddenCategories, search }: TimelineFilter,
): readonly TimelineEntry[] {
  const searchTerms = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (hiddenCategories.size === 0 && searchTerms.length === 0) return entries;
  return entries.filter((entry) => {
    if (entry.category !== "end" && hiddenCategories.has(entry.category)) return false;
    const text = searchTerms.length > 0 ? buildSearchText(entry, record) : "";
    return searchTerms.every((term) => text.includes(term));
  });
}

function buildSearchText(
  { title, summary = "", result = "", event }: TimelineEntry,
  { calls }: ActRecord,
): string {
  const call = event.type === "call" ? calls[event.call] : undefined;
  const searchableFields = call
    ? [call.input, call.output, call.error]
    : { ...event, place: undefined };
  return `${title} ${summary} ${result} ${JSON.stringify(Object.values(searchableFields))}`.toLowerCase();
}

/** Returns the index of the last entry at or before `eventIndex`, or -1 if there is none. */
export function findEntryIndex(entries: readonly TimelineEntry[], eventIndex: number): number {
  return entries.findLastIndex((entry) => entry.eventIndex <= eventIndex);
}
