import {
  listChangedProps,
  formatValueForError,
  type ActRecord,
  type Edit,
  type TimelineEvent,
} from "../../kernel-sim";
import { formatSourceLocation } from "./problems";
import { alignColumns } from "./values";

export function formatTimeline(timeline: readonly TimelineEvent[], record: ActRecord): string[] {
  return alignColumns(
    timeline.map((event, index) => [
      `${index + 1}`,
      formatSourceLocation(event.place),
      event.type,
      describeEvent(event, record),
    ]),
  );
}

function describeEvent(event: TimelineEvent, { calls }: ActRecord): string {
  switch (event.type) {
    case "read":
      return event.id === undefined
        ? `${event.kind}.${event.how}: ${event.count}`
        : `${event.kind} ${event.id}`;
    case "edit":
      return describeEdit(event.edit);
    case "call":
      return `${calls[event.call]?.op} ${formatValueForError(calls[event.call]?.input)}`;
    case "answer": {
      const { op, output, error } = calls[event.call] ?? {};
      return `${op} → ${error ? `${error.status} ${error.message}` : formatValueForError(output)}`;
    }
    case "log":
      return event.text.slice(0, 200);
    case "validation":
      return `${event.text} → ${event.failure ?? "passed"}`;
    case "step":
      return event.value === undefined
        ? event.label
        : `${event.label} → ${formatValueForError(event.value)}`;
  }
}

function describeEdit(edit: Edit): string {
  const { kind, id, before, after } = edit;
  if (before === null || after === null) return `${before ? "delete" : "create"} ${kind} ${id}`;
  const changeDescriptions = listChangedProps(edit).map(
    (prop) =>
      `${prop} ${formatValueForError(before[prop], 40)} → ${formatValueForError(after[prop], 40)}`,
  );
  return `update ${kind} ${id}: ${changeDescriptions.join(", ") || "no change"}`;
}
