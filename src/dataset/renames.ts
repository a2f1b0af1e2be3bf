import type { Edit, EditSet, Json, Row } from "../kernel-sim";
import type { DataSchema, KindSchema } from "./data-schema";
import { EMPTY_TABLES, TABLE_NAMES } from "./dataset";
import type { Bindings, Dataset, KindData, KindLayout, StoredName, TableName } from "./dataset";
import { matchNames } from "./match-names";

/** The kinds and props of a dataset or a checkpoint. */
export interface Layout extends Pick<Dataset, "kindBindings"> {
  readonly kinds: readonly KindLayout[];
}

const NEW_KIND = { props: [], propBindings: [], nameSpans: [], overrides: [] };

/** Returns the kinds of `dataSchema` in order, then the kinds of `layout` that it hides. */
export function renameLayout(layout: Layout, dataSchema: DataSchema): Layout {
  const { matches, bindings } = matchNames(layout.kinds, layout.kindBindings, {
    schemaKey: dataSchema.schemaKey,
    names: dataSchema.kinds.map(({ kind: { name, was } }) => ({ name, was })),
    dropped: dataSchema.droppedKinds,
  });
  const kinds = matches.map(({ storedName, source }, kindIndex): KindLayout => {
    const kindLayout = { ...NEW_KIND, ...source, hidden: undefined, ...storedName };
    const kindSchema = dataSchema.kinds[kindIndex];
    return kindSchema ? { ...kindLayout, ...renameProps(kindLayout, kindSchema) } : kindLayout;
  });
  return { kinds, kindBindings: bindings };
}

function renameProps(
  { props, propBindings }: KindLayout,
  { kind, schemaKey }: KindSchema,
): { props: StoredName[]; propBindings: Bindings } {
  const { matches, bindings } = matchNames(props, propBindings, {
    schemaKey,
    names: Array.from(kind.props, ([name, type]) => ({
      name,
      was: type.was,
      default: type.default,
    })),
    dropped: kind.dropped,
  });
  return { props: matches.map(({ storedName }) => storedName), propBindings: bindings };
}

export function findById<T extends StoredName>(items: readonly T[], id: number): T | undefined {
  return items.find((item) => item.id === id);
}

/** Returns `kindLayout` with the tables of `storedKind`, which is the same kind under other names. */
export function renameKindData(storedKind: KindData | undefined, kindLayout: KindLayout): KindData {
  if (storedKind === undefined) return { ...kindLayout, tables: EMPTY_TABLES };
  const propNames = mapPropNames(storedKind.props, kindLayout.props);
  const hasRenames = [...propNames].some(([oldName, newName]) => oldName !== newName);
  const renameTable = (rows: readonly Row[]): readonly Row[] =>
    hasRenames ? rows.map((row) => renameCells(row, propNames)) : rows;
  return {
    ...kindLayout,
    overrides: storedKind.overrides.map((override) => ({
      ...override,
      prop: override.prop && propNames.get(override.prop),
    })),
    tables: Object.fromEntries(
      TABLE_NAMES.map((name) => [name, renameTable(storedKind.tables[name])]),
    ) as Record<TableName, readonly Row[]>,
  };
}

/** Returns a function that translates edits to the names of `target`, without what that hides. */
export function createEditRenamer(source: Layout, target: Layout): (edits: EditSet) => EditSet {
  const editRenamers = new Map<string, (edit: Edit) => Edit>();
  for (const sourceKind of source.kinds) {
    const kind = findById(target.kinds, sourceKind.id);
    if (kind === undefined || kind.hidden) continue;
    const propNames = mapPropNames(
      sourceKind.props,
      kind.props.filter(({ hidden }) => !hidden),
    );
    editRenamers.set(sourceKind.name, ({ id, before, after }) => ({
      kind: kind.name,
      id,
      before: before && renameCells(before, propNames),
      after: after && renameCells(after, propNames),
    }));
  }
  return (edits) => edits.flatMap((edit) => editRenamers.get(edit.kind)?.(edit) ?? []);
}

function mapPropNames(
  sourceProps: readonly StoredName[],
  targetProps: readonly StoredName[],
): Map<string, string> {
  const propNames = new Map<string, string>();
  for (const { id, name } of sourceProps) {
    const targetProp = findById(targetProps, id);
    if (targetProp) propNames.set(name, targetProp.name);
  }
  return propNames;
}

/** Drops the cells that `propNames` does not list. */
function renameCells(row: Row, propNames: ReadonlyMap<string, string>): Row {
  const renamedRow: Record<string, Json> & Row = { id: row.id };
  for (const [name, value] of Object.entries(row)) {
    const newName = propNames.get(name);
    if (newName !== undefined) renamedRow[newName] = value;
  }
  return renamedRow;
}

/** Returns `pastLayout` with each kind and prop hidden whose name `layout` gives to another one. */
export function hideReusedNames(pastLayout: Layout, layout: Layout): Layout {
  const hideIfReused = <T extends StoredName>(item: T, items: readonly StoredName[] = []): T =>
    items.some(({ id, name }) => name === item.name && id !== item.id)
      ? { ...item, hidden: true }
      : item;
  const kinds = pastLayout.kinds.map((kind) => ({
    ...hideIfReused(kind, layout.kinds),
    props: kind.props.map((prop) => hideIfReused(prop, findById(layout.kinds, kind.id)?.props)),
  }));
  return { ...pastLayout, kinds };
}
