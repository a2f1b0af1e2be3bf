import { conformRow, indexById, type RowsByKind } from "../../dataset";
import {
  conformFields,
  Halt,
  findCurrentKind,
  renameRowProps,
  Store,
  type Definitions,
  type Kind,
  type Row,
} from "../../kernel-sim";
import type { EmbeddedObjects, ObjectOverlay } from "./evaluation-target";

/** Creates a store from the data files, with a test's `overlay` applied. */
export function createOverlayStore(
  definitions: Definitions,
  rowsByKind: RowsByKind,
  { overlay, file }: ObjectOverlay,
): Store {
  const rows = new Map(rowsByKind);
  for (const [name, patchesById] of overlay) {
    const kind = definitions.kinds.get(name);
    if (kind === undefined) continue;
    const rowsById = new Map(rowsByKind.get(name)?.map((row) => [row.id, row]));
    for (const [id, patch] of Object.entries(patchesById)) {
      if (patch === null) rowsById.delete(id);
      else rowsById.set(id, conformTestRow(kind, { ...rowsById.get(id), ...patch, id }, file));
    }
    rows.set(name, [...rowsById.values()]);
  }
  return new Store(definitions, rows);
}

/** Creates a store from a portable record's objects, under the names of `definitions`. */
export function createEmbeddedStore(
  definitions: Definitions,
  rowsByKind: RowsByKind,
  { embedded }: EmbeddedObjects,
  position: number,
): Store {
  const rows = new Map(rowsByKind);
  for (const [name, embeddedRows] of Object.entries(embedded)) {
    const kind = findCurrentKind(definitions, name);
    if (kind === undefined) continue;
    const adaptRow = (row: Row): Row => conformRow(kind, renameRowProps(kind, row) as Row);
    rows.set(kind.name, [...indexById(embeddedRows.map(adaptRow)).values()]);
  }
  return new Store(definitions, rows, position);
}

function conformTestRow(kind: Kind, { id, ...props }: Row, file: string | undefined): Row {
  try {
    const objectLabel = `${kind.name} ${id}, in the test's objects`;
    return {
      id,
      ...conformFields(kind.props, props, { subject: objectLabel, outcome: "invalid" }),
    };
  } catch (error) {
    throw error instanceof Halt ? error.withLocation({ file }) : error;
  }
}
