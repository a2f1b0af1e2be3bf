import { getOwnProperty, isJsonEqual, type Json } from "../json";

/** An object in stored form: its id, then every prop of its kind. Immutable. */
export interface Row {
  readonly id: string;
  readonly [prop: string]: Json;
}

/** `before: null` creates the object; `after: null` deletes it. */
export interface Edit {
  readonly kind: string;
  readonly id: string;
  readonly before: Row | null;
  readonly after: Row | null;
}

export type EditSet = readonly Edit[];

/**
 * Returns the props that differ between `before` and `after`; all props for a create or a delete.
 */
export function listChangedProps({ before, after }: Pick<Edit, "before" | "after">): string[] {
  const names = Object.keys(after ?? before ?? {}).filter((name) => name !== "id");
  if (before === null || after === null) return names;
  return names.filter((name) => !isJsonEqual(getOwnProperty(before, name), after[name]));
}

/**
 * Reduces each update to the props that it changes, which is how the journal stores it. Creates and
 * deletes keep their whole row.
 */
export function toPatches(edits: EditSet): EditSet {
  return edits.map((edit) => {
    const { kind, id, before, after } = edit;
    if (before === null || after === null) return edit;
    const oldValues: Record<string, Json> & Row = { id };
    const newValues: Record<string, Json> & Row = { id };
    for (const prop of listChangedProps(edit)) {
      oldValues[prop] = getOwnProperty(before, prop) ?? null;
      newValues[prop] = after[prop] ?? null;
    }
    return { kind, id, before: oldValues, after: newValues };
  });
}

/** Returns what `patch`, or a whole edit, makes of `row`. */
export function applyPatch(row: Row | null | undefined, { before, after }: Edit): Row | null {
  return after && before ? { ...row, ...after } : after;
}

export function invertEdits(edits: EditSet): EditSet {
  return edits.map((edit) => ({ ...edit, before: edit.after, after: edit.before })).reverse();
}

/**
 * Merges sequential `edits`, whole or patches, into a minimal edit-set: one entry per object, in
 * order of first edit.
 */
export function squashEdits(edits: Iterable<Edit>): EditSet {
  const editsByObject = new Map<string, Edit>();
  for (const edit of edits) {
    const key = `${edit.kind} ${edit.id}`;
    const earlierEdit = editsByObject.get(key);
    editsByObject.set(
      key,
      earlierEdit === undefined
        ? edit
        : {
            ...edit,
            before: earlierEdit.before && { ...edit.before, ...earlierEdit.before },
            after: applyPatch(earlierEdit.after, edit),
          },
    );
  }
  return [...editsByObject.values()].filter((edit) => !isJsonEqual(edit.before, edit.after));
}
