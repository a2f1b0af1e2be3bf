import { createOverrideProblem, indexById, type RowsByKind } from "../../dataset";
import { applyPatch, estimateMemoryBytes, isJsonEqual, toPatches } from "../../kernel-sim";
import type { Edit, EditSet, Problem, Row, Store } from "../../kernel-sim";
import type { EvaluationState } from "./evaluation-state";

/** What deploying a version would do to the objects. */
export interface DataPreview {
  /** What its data files change. */
  readonly edits: EditSet;
  /** Invalid data, conflicts and dangling refs, which prevent the deployment. */
  readonly errors: readonly Problem[];
  /** Changes in the data files that an Act's result overrides. */
  readonly warnings: readonly Problem[];
}

export function previewData(state: EvaluationState, position: number): DataPreview {
  const { loadedVersion, pendingMerge } = state;
  const { edits = [], errors = [], warnings = [] } = pendingMerge ?? {};
  return {
    edits,
    errors: loadedVersion.locateRows(errors),
    warnings: loadedVersion.locateRows([...warnings, ...listOverrides(state, position)]),
  };
}

/** Lists the changes in the data files that an Act's result still overrides. */
function listOverrides(
  { kindLayouts, loadedVersion, store }: EvaluationState,
  position: number,
): Problem[] {
  return kindLayouts.flatMap(({ name, overrides }) => {
    const kind = loadedVersion.definitions.kinds.get(name);
    if (kind === undefined) return [];
    return overrides.flatMap((override) => {
      const { id, prop, fileValue } = override;
      const row = findRow(store, name, id, position);
      const value = prop === undefined ? undefined : row?.[prop];
      const isInEffect =
        prop === undefined ? !row : value !== undefined && !isJsonEqual(value, fileValue);
      return isInEffect ? [createOverrideProblem(kind, override, value)] : [];
    });
  });
}

/** Restores the whole rows of the `patches` of the Act that was evaluated at `position`. */
export function expandPatches(store: Store, patches: EditSet, position: number): EditSet {
  return patches.map((patch) => {
    if (patch.before === null || patch.after === null) return patch;
    const before = { ...findRow(store, patch.kind, patch.id, position), ...patch.before };
    return { ...patch, before, after: applyPatch(before, patch) };
  });
}

const ROW_BATCH_BYTES = 4 * 2 ** 20;

/** Reads a kind's objects in batches, and lists them only once for all the batches. */
export class RowReader {
  #listing: { store: Store; kind: string; position: number; rows: readonly Row[] } | undefined;

  readBatch(store: Store, kind: string, position: number, offset: number): Row[] {
    const listing = this.#listing;
    const isCached =
      listing?.store === store && listing.kind === kind && listing.position === position;
    const rows = isCached ? listing.rows : listRows(store, kind, position);
    let [endIndex, byteCount] = [offset, 0];
    while (endIndex < rows.length && byteCount < ROW_BATCH_BYTES)
      byteCount += estimateMemoryBytes(rows[endIndex++]);
    this.#listing = endIndex > offset ? { store, kind, position, rows } : undefined;
    return rows.slice(offset, endIndex);
  }
}

function listRows(store: Store, kind: string, position: number): Row[] {
  return store.getTable(kind).objects.flatMap((object) => object.getRowAt(position) ?? []);
}

/** Returns the patches that turn `fileRows` into the objects at `position`. */
export function diffFromFiles(store: Store, fileRows: RowsByKind, position: number): EditSet {
  const edits: Edit[] = [];
  for (const { kind } of store.tables) {
    const remainingRows = indexById(fileRows.get(kind.name) ?? []);
    for (const after of listRows(store, kind.name, position)) {
      const before = remainingRows.get(after.id) ?? null;
      remainingRows.delete(after.id);
      if (!isJsonEqual(before, after)) edits.push({ kind: kind.name, id: after.id, before, after });
    }
    for (const id of remainingRows.keys())
      edits.push({ kind: kind.name, id, before: { id }, after: null });
  }
  return toPatches(edits);
}

function findRow(store: Store, kind: string, id: string, position: number): Row | undefined {
  return store.getTable(kind).find(id, position)?.getRowAt(position) ?? undefined;
}
