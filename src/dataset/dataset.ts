import { applyPatch, getOrInsertComputed, getOwnProperty } from "../kernel-sim";
import type { EditSet, Json, Row } from "../kernel-sim";

/**
 * All the objects at one position, with what a three-way merge of changed data files needs. Kinds
 * and props that the deployed version does not declare are retained as hidden.
 */
export interface Dataset {
  readonly kinds: readonly KindData[];
  /** Those of the deployed `DataSchema`. */
  readonly schemaKey: string;
  readonly dataKey: string;
  /** The schema keys and file hashes of earlier deployments, newest last. */
  readonly earlierKeys: readonly string[];
  readonly kindBindings: Bindings;
}

export const EMPTY_DATASET: Dataset = {
  kinds: [],
  schemaKey: "",
  dataKey: "",
  earlierKeys: [],
  kindBindings: [],
};

/** A kind or a prop. None is ever removed, so that its `id` is never used again. */
export interface StoredName {
  /** Its identity through all renames, among the kinds or among one kind's props. */
  readonly id: number;
  /** A hidden one has the suffix `#ID` while another has its name. */
  readonly name: string;
  /** The other names that it has had. */
  readonly aliases: readonly string[];
  readonly hidden?: true;
  /** A prop's last declared default. */
  readonly default?: Json;
}

/** For each recent schema key, the ids that its declarations stood for, in order. Newest last. */
export type Bindings = readonly (readonly [schemaKey: string, ids: readonly number[]])[];

/** The name of a kind in the Acts after `position`, until the next span. */
export interface NameSpan {
  readonly name: string;
  readonly position: number;
}

export interface KindLayout extends StoredName {
  /** The declared props in order, then the hidden ones. */
  readonly props: readonly StoredName[];
  readonly propBindings: Bindings;
  readonly nameSpans: readonly NameSpan[];
  /** Whether the table `preExportRows` is in use. */
  readonly hasPreExportRows?: boolean;
  /** Those of the deployed `KindSchema`. */
  readonly schemaKey?: string;
  readonly file?: DataFile;
  /** A sample of the changes in the data file that an Act's result overrides. */
  readonly overrides: readonly Override[];
}

export interface DataFile {
  readonly path: string;
  readonly hash: string;
}

/** Without `prop`, the file changed the row of an object that an Act had deleted. */
export interface Override {
  readonly id: string;
  readonly prop?: string;
  readonly fileValue?: Json;
}

export const TABLE_NAMES = [
  "rows",
  "fileRows",
  "preExportRows",
  "adoptedCells",
  "removedIds",
] as const;
export type TableName = (typeof TABLE_NAMES)[number];

/** A row lacks a prop that was hidden when the row was added. */
export interface KindTables extends Record<TableName, readonly Row[]> {
  /** The objects, in list order. */
  readonly rows: readonly Row[];
  /** The data file as last deployed: the base of the next merge. */
  readonly fileRows: readonly Row[];
  /** The data file that the last export overwrote, which a checkout can bring back. */
  readonly preExportRows: readonly Row[];
  /** `true` for each cell whose value the data file copied from an Act, as an export does. */
  readonly adoptedCells: readonly Row[];
  /** The ids whose rows left the data file, if an Act's result made the removal an exception. */
  readonly removedIds: readonly Row[];
}

export interface KindData extends KindLayout {
  readonly tables: KindTables;
}

export const EMPTY_TABLES: KindTables = {
  rows: [],
  fileRows: [],
  preExportRows: [],
  adoptedCells: [],
  removedIds: [],
};

export type RowsByKind = ReadonlyMap<string, readonly Row[]>;

export function indexById(rows: readonly Row[]): Map<string, Row> {
  const rowsById = new Map<string, Row>();
  for (const row of rows) rowsById.set(row.id, row);
  return rowsById;
}

/** Returns the objects of the declared kinds, with only their declared props. */
export function getDeclaredRows({ kinds }: Dataset): RowsByKind {
  const declaredKinds = kinds.filter(({ hidden }) => !hidden);
  return new Map(
    declaredKinds.map(({ name, props, tables: { rows } }) => {
      const propNames = props.filter(({ hidden }) => !hidden).map((prop) => prop.name);
      const hasHiddenProps = propNames.length < props.length;
      return [name, hasHiddenProps ? rows.map((row) => pickProps(row, propNames)) : rows];
    }),
  );
}

function pickProps(row: Row, propNames: Iterable<string>): Row {
  const pickedRow: Record<string, Json> & Row = { id: row.id };
  for (const name of propNames) pickedRow[name] = getOwnProperty(row, name) ?? null;
  return pickedRow;
}

/** Applies Acts to a dataset, in memory proportional to its objects. */
export class DatasetBuilder {
  readonly #rowsByKind = new Map<string, Map<string, Row>>();

  constructor(private readonly initialDataset: Dataset) {}

  applyPatches(patches: EditSet): void {
    for (const patch of patches) {
      const rowsById = this.#getRowsById(patch.kind);
      const row = applyPatch(rowsById.get(patch.id), patch);
      if (row === null) rowsById.delete(patch.id);
      else rowsById.set(patch.id, row);
    }
  }

  hasObject(kind: string, id: string): boolean {
    return this.#getRowsById(kind).has(id);
  }

  build(): Dataset {
    const kinds = this.initialDataset.kinds.map((kindData) => {
      const rowsById = this.#rowsByKind.get(kindData.name);
      if (rowsById === undefined) return kindData;
      return { ...kindData, tables: { ...kindData.tables, rows: [...rowsById.values()] } };
    });
    return { ...this.initialDataset, kinds };
  }

  #getRowsById(kind: string): Map<string, Row> {
    return getOrInsertComputed(this.#rowsByKind, kind, () =>
      indexById(this.initialDataset.kinds.find(({ name }) => name === kind)?.tables.rows ?? []),
    );
  }
}
