import type { Program } from "../act/access";
import { BUILT_IN_ACTIONS, type ActRecord } from "../record/record";
import {
  ProgramEvaluationContext,
  type ReadContextOptions,
} from "../act/program-evaluation-context";
import type { TimelineEvent } from "../record/timeline";
import { getAuthority, OWNER_PRINCIPAL } from "../authority/authority";
import { canReadAllKinds } from "../authority/seam";
import { isObject } from "../json";
import { Halt } from "../problem";
import type { Definitions } from "../schema/definitions";
import { listChangedProps, type Edit, type Row } from "../store/edit-set";
import { findCurrentKind, findCurrentPropName, renameRowProps } from "../store/renames";
import type { Store } from "../store/store";

export type Viewer = Pick<ReadContextOptions, "principal" | "caps">;

/** Whether the viewer may read the whole workspace, in which case redaction changes nothing. */
export function hasFullReadAccess(
  definitions: Definitions,
  { principal, caps = ["*"] }: Viewer,
): boolean {
  if (principal === OWNER_PRINCIPAL && caps.includes("*")) return true;
  const authority = getAuthority(definitions, principal);
  return canReadAllKinds({ authority, ceiling: caps }, definitions);
}

/** Returns `record` without the data that `viewer` may not read. */
export function redactActRecord(
  program: Program,
  store: Store,
  record: ActRecord,
  viewer: Viewer,
): ActRecord {
  if (hasFullReadAccess(program.definitions, viewer)) return record;
  const edits = new EditRedactor(program, store, record, viewer).redactEdits(record.edits);
  const isOwnRecord = record.principal === viewer.principal && isWithinCeiling(record, viewer);
  const hiddenEditCount = record.edits.length - edits.length;
  if (!isOwnRecord) {
    // Another principal's input, value, Calls, logs and errors may quote any object that they can
    // read.
    const { errors: _errors, warnings: _warnings, ...rest } = record;
    const calls = record.calls.map(({ op, mode, status }) => ({ op, input: {}, mode, status }));
    return { ...rest, input: null, value: null, calls, edits, logs: [], redacted: { edits: 0 } };
  }
  const isRevert = record.action === BUILT_IN_ACTIONS.revert && isObject(record.input);
  if (
    !isRevert &&
    edits.every((edit, index) => edit === record.edits[index]) &&
    hiddenEditCount === 0
  )
    return record;
  const input = isRevert ? { act: record.input.act ?? null } : record.input;
  return { ...record, input, edits, redacted: { edits: hiddenEditCount } };
}

/** Redacts `timeline` consistently with what `redactActRecord` does to `record`. */
export function redactTimeline(
  program: Program,
  store: Store,
  record: ActRecord,
  timeline: readonly TimelineEvent[],
  viewer: Viewer,
): readonly TimelineEvent[] {
  if (hasFullReadAccess(program.definitions, viewer)) return timeline;
  const redactor = new EditRedactor(program, store, record, viewer);
  const isOwnRecord = record.principal === viewer.principal && isWithinCeiling(record, viewer);
  return timeline.flatMap((event): TimelineEvent[] => {
    if (event.type !== "edit") return isOwnRecord ? [event] : [];
    return redactor.redactEdits([event.edit]).map((edit) => ({ ...event, edit }));
  });
}

/** Whether the Act's capability ceiling is contained in the viewer's. */
function isWithinCeiling(record: ActRecord, { caps = ["*"] }: Viewer): boolean {
  return caps.includes("*") || (record.caps ?? ["*"]).every((pattern) => caps.includes(pattern));
}

/**
 * Redacts recorded edits. Each row is staged, so that a grant's `where` is evaluated on its
 * recorded values.
 */
class EditRedactor {
  readonly #context: ProgramEvaluationContext;

  constructor(program: Program, store: Store, { base, time }: ActRecord, viewer: Viewer) {
    const position = base >= store.oldestPosition && base <= store.position ? base : store.position;
    this.#context = new ProgramEvaluationContext(program, store, { ...viewer, time, at: position });
  }

  redactEdits(edits: readonly Edit[]): Edit[] {
    const [beforeProps, afterProps] = [
      this.#getVisibleProps(edits, "before"),
      this.#getVisibleProps(edits, "after"),
    ];
    return edits.flatMap((edit, index) => {
      const [visiblePropsBefore, visiblePropsAfter] = [beforeProps[index], afterProps[index]];
      if (visiblePropsBefore === undefined || visiblePropsAfter === undefined) return [];
      const isVisible = (prop: string): boolean =>
        (visiblePropsBefore?.has(prop) ?? true) && (visiblePropsAfter?.has(prop) ?? true);
      if (Object.keys({ ...edit.before, ...edit.after }).every(isVisible)) return [edit];
      const maskedEdit = {
        ...edit,
        before: pickProps(edit.before, isVisible),
        after: pickProps(edit.after, isVisible),
      };
      return maskedEdit.before && maskedEdit.after && listChangedProps(maskedEdit).length === 0
        ? []
        : [maskedEdit];
    });
  }

  /**
   * Returns the visible props on one `side` of each edit: `null` if there is no object, `undefined`
   * if the object is hidden.
   */
  #getVisibleProps(
    edits: readonly Edit[],
    side: "before" | "after",
  ): (Set<string> | null | undefined)[] {
    const { view, definitions } = this.#context;
    const stagedEntries = edits.map((edit) => {
      const kind = findCurrentKind(definitions, edit.kind);
      return (
        kind && {
          kind,
          object: view.stageRow(
            view.store.getTable(kind.name),
            edit.id,
            renameRowProps(kind, edit[side]),
          ),
        }
      );
    });
    return stagedEntries.map((entry, index) => {
      const row = edits[index]?.[side];
      if (entry === undefined || row === undefined) return undefined;
      const { kind, object } = entry;
      const readPolicy = this.#context.getCallerReadPolicy(kind.name);
      try {
        if (row === null) return null;
        if (!readPolicy.canReadObject(object)) return undefined;
        return new Set(
          Object.keys(row).filter((prop) =>
            readPolicy.canReadProp(object, findCurrentPropName(kind, prop) ?? prop),
          ),
        );
      } catch (error) {
        // A condition that fails to evaluate counts as false.
        if (error instanceof Halt) return undefined;
        throw error;
      }
    });
  }
}

function pickProps(row: Row | null, isVisible: (prop: string) => boolean): Row | null {
  return (
    row && (Object.fromEntries(Object.entries(row).filter(([prop]) => isVisible(prop))) as Row)
  );
}
