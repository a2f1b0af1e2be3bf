import { getOrInsertComputed, type EditSet, type Kind, type Row } from "../kernel-sim";
import { conformRow } from "./conform-row";
import type { DataSchema } from "./data-schema";
import { indexById, type Dataset, type RowsByKind } from "./dataset";
import { createEditRenamer, findById, renameKindData, renameLayout, type Layout } from "./renames";

/** Past objects under the kinds and props of another version. */
export interface AdaptedDataset {
  readonly rows: RowsByKind;
  /** Translates the patches of the Acts that follow the dataset. */
  readonly adaptPatches: (patches: EditSet) => EditSet;
}

/**
 * Renames the objects of `dataset` for `dataSchema`. No stored value changes. A kind or a prop that
 * did not exist comes from `fallbackRows`; otherwise the kind is empty and the prop has its default.
 *
 * @param activeLayout That of the journal's newest deployment, which knows every rename since.
 */
export function adaptDataset(
  dataset: Dataset,
  activeLayout: Layout,
  dataSchema: DataSchema,
  fallbackRows: RowsByKind = new Map(),
): AdaptedDataset {
  const layout = renameLayout(activeLayout, dataSchema);
  const kinds = new Map(dataSchema.kinds.map(({ kind }) => [kind.name, kind]));
  const fallbackIndexes = new Map<Kind, Map<string, Row>>();
  const completeRow = (kindName: string, row: Row): Row => {
    const kind = kinds.get(kindName) as Kind;
    const index = getOrInsertComputed(fallbackIndexes, kind, () =>
      indexById(fallbackRows.get(kindName) ?? []),
    );
    return conformRow(kind, { ...index.get(row.id), ...row });
  };

  const rows = new Map(fallbackRows);
  for (const kindLayout of layout.kinds) {
    const { id, name, hidden } = kindLayout;
    const storedKind = findById(dataset.kinds, id);
    if (hidden || storedKind === undefined) continue;
    const renamedRows = renameKindData(storedKind, kindLayout).tables.rows;
    rows.set(
      name,
      renamedRows.map((row) => completeRow(name, row)),
    );
  }
  const renameEdits = createEditRenamer(dataset, layout);
  const adaptPatches = (patches: EditSet): EditSet =>
    renameEdits(patches).map((patch) =>
      patch.after && !patch.before
        ? { ...patch, after: completeRow(patch.kind, patch.after) }
        : patch,
    );
  return { rows, adaptPatches };
}

/** Returns the kinds and props of `dataSchema` that `pastLayout` does not declare. */
export function listLaterNames(
  pastLayout: Layout,
  activeLayout: Layout,
  dataSchema: DataSchema,
): string[] {
  const declaredKinds = renameLayout(activeLayout, dataSchema).kinds.filter(
    ({ hidden }) => !hidden,
  );
  return declaredKinds.flatMap(({ id, name, props }) => {
    const pastKind = findById(pastLayout.kinds, id);
    if (pastKind === undefined || pastKind.hidden) return [name];
    const isLater = (prop: (typeof props)[number]): boolean => {
      const pastProp = findById(pastKind.props, prop.id);
      return !prop.hidden && (pastProp === undefined || pastProp.hidden === true);
    };
    return props.filter(isLater).map((prop) => prop.name);
  });
}
