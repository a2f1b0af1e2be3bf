import { conformRow, indexById, type Dataset, type RowsByKind } from "../../dataset";
import { collectRefs, findCurrentKind, getOrInsertComputed } from "../../kernel-sim";
import { listChangedProps, renameRowProps, toPatches } from "../../kernel-sim";
import type { Definitions, Edit, EditSet, Row } from "../../kernel-sim";

/**
 * In format 1, the objects that an Act ran on were its version's data files with all the earlier
 * edits laid over them. This class reproduces them, so that each of those Acts replays.
 */
export class Format1Objects {
  #patches: Edit[] = [];
  #compactedLength = 0;

  addEdits(edits: EditSet): void {
    for (const patch of toPatches(edits)) this.#patches.push(patch);
    if (this.#patches.length < 2 * this.#compactedLength + 1000) return;
    this.#patches = compactPatches(this.#patches);
    this.#compactedLength = this.#patches.length;
  }

  /** Discards the edits of `objects`, which then equal their rows in the data files. */
  resetObjects(objects: EditSet, definitions: Definitions): void {
    const keys = new Set(objects.map(({ kind, id }) => `${kind} ${id}`));
    this.#patches = this.#patches.filter(
      ({ kind, id }) => !keys.has(`${findCurrentKind(definitions, kind)?.name} ${id}`),
    );
  }

  /** Replaces the declared objects of `mergedDataset`, and retains its hidden values. */
  overlay(mergedDataset: Dataset, definitions: Definitions, fileRows: RowsByKind): Dataset {
    const rowsByKind = new Map<string, Map<string, Row>>();
    const getRowsById = (name: string): Map<string, Row> =>
      getOrInsertComputed(rowsByKind, name, () => indexById(fileRows.get(name) ?? []));
    for (const { kind: kindName, id, before, after } of this.#patches) {
      const kind = findCurrentKind(definitions, kindName);
      if (kind === undefined) continue;
      const rowsById = getRowsById(kind.name);
      if (after === null) rowsById.delete(id);
      else if (before === null || rowsById.has(id))
        rowsById.set(id, { ...rowsById.get(id), ...(renameRowProps(kind, after) as Row) });
    }
    const kinds = mergedDataset.kinds.map((kindData) => {
      const kind = definitions.kinds.get(kindData.name);
      if (kind === undefined) return kindData;
      const mergedRows = indexById(kindData.tables.rows);
      const rows = Array.from(getRowsById(kind.name).values(), (row) => ({
        ...mergedRows.get(row.id),
        ...conformRow(kind, row),
      }));
      return { ...kindData, tables: { ...kindData.tables, rows } };
    });
    return { ...mergedDataset, kinds };
  }
}

/**
 * A checkpoint of format 1 omitted an object that Acts had created and deleted, which revived it if
 * it had been exported. Returns a create for each such object that `edits` change or refer to.
 */
export function findRevivals(
  edits: EditSet,
  definitions: Definitions,
  fileRows: RowsByKind,
  hasObject: (kind: string, id: string) => boolean,
): Edit[] {
  const editsByKey = new Map(edits.map((edit) => [`${edit.kind} ${edit.id}`, edit]));
  const revivals: Edit[] = [];
  const reviveIfMissing = ({ kind, id }: { kind: string; id: string }): void => {
    const key = `${kind} ${id}`;
    if (hasObject(kind, id) || editsByKey.get(key)?.before === null) return;
    const after = fileRows.get(kind)?.find((row) => row.id === id);
    if (after === undefined) return;
    const revival = { kind, id, before: null, after };
    revivals.push(revival);
    editsByKey.set(key, revival);
    reviveRefs(revival);
  };
  const reviveRefs = ({ kind, after }: Edit): void => {
    for (const [prop, type] of definitions.kinds.get(kind)?.props ?? [])
      for (const ref of collectRefs(type, after?.[prop])) reviveIfMissing(ref);
  };
  for (const edit of edits) {
    reviveIfMissing(edit);
    reviveRefs(edit);
  }
  return revivals;
}

/** Keeps each object's last delete, the create after it, and the last patch of each prop. */
function compactPatches(patches: EditSet): Edit[] {
  const patchesByObject = new Map<string, Map<string | boolean, Edit>>();
  for (const patch of patches) {
    const key = `${patch.kind} ${patch.id}`;
    const lastPatches = getOrInsertComputed(patchesByObject, key, () => new Map());
    if (patch.after === null) lastPatches.clear();
    const isUpdate = patch.before !== null && patch.after !== null;
    for (const slot of isUpdate ? listChangedProps(patch) : [patch.after === null])
      lastPatches.set(slot, patch);
  }
  const retainedPatches = new Set(
    [...patchesByObject.values()].flatMap((lastPatches) => [...lastPatches.values()]),
  );
  return patches.filter((patch) => retainedPatches.has(patch));
}
