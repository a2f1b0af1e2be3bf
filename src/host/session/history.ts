import { listChangedProps, Halt, formatValueForError, type Edit } from "../../kernel-sim";
import { parseCursorPosition, buildActSummary, type ActSummary } from "../../journal";
import { replayRecord } from "../replay/replay";
import { createStoppedError } from "../abort";
import type { SessionContext } from "./context";
import { expandRecord } from "./record-lookup";
import type { HistoryPage, HistoryQuery, ObjectChange, PropChange } from "./history-results";

const MAX_SCAN_SIZE = 1000;

export async function getHistoryPage(
  context: SessionContext,
  query: HistoryQuery,
): Promise<HistoryPage> {
  const { limit = 50, action } = query;
  const { canReadAllActs, principal } = context;
  const actSummaries: ActSummary[] = [];
  let nextCursor = query.after;
  // Only the cursor's syntax and position are checked, because its log entry is removed once that
  // Act is applied.
  if (nextCursor !== undefined && (parseCursorPosition(nextCursor) ?? Infinity) > context.position)
    throw createInvalidCursorError(nextCursor);
  for (
    let scanSize = Math.min(Math.ceil(Math.max(limit, 0)) + 1, MAX_SCAN_SIZE);
    ;
    scanSize = MAX_SCAN_SIZE
  ) {
    const logEntries = await context.host.journal.readLog(
      scanSize,
      nextCursor,
      canReadAllActs ? undefined : principal,
    );
    for (const [cursor, summary] of logEntries) {
      if ((action ?? summary.action) === summary.action) {
        if (actSummaries.length >= limit) return { records: actSummaries, next: nextCursor };
        actSummaries.push(summary);
      }
      nextCursor = cursor;
    }
    if (logEntries.length < scanSize) return { records: actSummaries };
  }
}

function createInvalidCursorError(cursor: string): Halt {
  return new Halt("invalid", {
    code: "bad-argument",
    field: "after",
    message: `\`after\` is not a valid history cursor: ${formatValueForError(cursor)}.`,
    fix: "Pass the `next` cursor of the previous page, or omit `after` to start at the newest record.",
  });
}

/** Yields each applied change to an object, newest first, redacted for the principal. */
async function* iterateObjectChanges(
  context: SessionContext,
  kindName: string,
  id: string,
): AsyncGenerator<ObjectChange> {
  const { journal } = context.host;
  const kind = context.loadedVersion.definitions.kinds.get(kindName);
  const kindNames = [kindName, ...(kind?.was ?? [])];
  const isObjectEdit = (edit: Edit): boolean => edit.id === id && kindNames.includes(edit.kind);
  for (const position of await journal.findEditPositions(kindNames, id)) {
    if (context.leaseRequest.signal?.aborted) throw createStoppedError();
    const record = await journal.readRecord(position);
    const patch = record.edits.find(isObjectEdit);
    // A grant's `where` is evaluated on whole rows.
    const edit =
      patch && !context.canReadAllData
        ? (await context.redactRecord(await expandRecord(context, record))).edits.find(isObjectEdit)
        : patch;
    if (!edit) continue;
    const actSummary = buildActSummary(record);
    yield {
      edit,
      act: context.canReadAllData ? actSummary : { ...actSummary, edits: 1, calls: 0, unknown: [] },
    };
  }
}

export async function getObjectHistory(
  context: SessionContext,
  kind: string,
  id: string,
  maxChangeCount: number,
): Promise<ObjectChange[]> {
  const changes: ObjectChange[] = [];
  for await (const change of iterateObjectChanges(context, kind, id))
    if (changes.push(change) >= maxChangeCount) break;
  return changes;
}

export async function findLastChange(
  context: SessionContext,
  kindName: string,
  id: string,
  prop: string,
): Promise<PropChange | null> {
  const propNames = [
    prop,
    ...(context.loadedVersion.definitions.kinds.get(kindName)?.props.get(prop)?.was ?? []),
  ];
  const writesProp = (edit: Edit): boolean =>
    listChangedProps(edit).some((name) => propNames.includes(name));
  for await (const change of iterateObjectChanges(context, kindName, id)) {
    if (!writesProp(change.edit)) continue;
    const canReplay =
      !context.areFunctionsDisabled &&
      (context.canReadAllActs || change.act.principal === context.principal);
    if (!canReplay) return change;
    const { timeline = [] } = await replayRecord(context, change.act.id, { trace: true });
    const eventIndex = timeline.findLastIndex(
      (event) =>
        event.type === "edit" &&
        event.edit.kind === change.edit.kind &&
        event.edit.id === id &&
        writesProp(event.edit),
    );
    return eventIndex < 0
      ? change
      : { ...change, eventIndex, location: timeline[eventIndex]?.place };
  }
  return null;
}
