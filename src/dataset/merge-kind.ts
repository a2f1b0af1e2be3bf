import { getOwnProperty, isJsonEqual } from "../kernel-sim";
import type { Edit, Json, Kind, Row } from "../kernel-sim";
import * as conflicts from "./conflicts";
import { conformRow } from "./conform-row";
import { indexById, type KindData, type KindTables, type Override } from "./dataset";

/** How a data file relates to the one that was last deployed. */
export type FileOrigin =
  /** A new text that was made from the deployed one. */
  | "edit"
  /** A text that was deployed before, as in a rollback or a checkout. */
  | "earlier"
  /** A copy of the objects, as they were when it was exported. It changes nothing. */
  | "export"
  /** Another path, or a text that was made from the one that an export overwrote. */
  | "unrelated";

export interface KindMergeInput {
  readonly kind: Kind;
  /** The stored kind, under the names of `kind`. */
  readonly stored: KindData;
  readonly fileRows: readonly Row[];
  readonly origin: FileOrigin;
  /** The ids that Acts have ever deleted. */
  readonly deletedIds: ReadonlySet<string>;
  /** Objects that must stay even if the file no longer has them, each with a ref to it. */
  readonly references: ReadonlyMap<string, conflicts.Reference>;
  readonly report: conflicts.ConflictReport;
}

export interface KindMergeResult {
  readonly tables: KindTables;
  readonly overrides: readonly Override[];
  readonly edits: readonly Edit[];
}

type MutableRow = Record<string, Json> & Row;

/**
 * RULE-21: the three-way merge of one kind's data file. The base is the file as last deployed; the
 * two sides are the new file and the current objects. An Act's result always wins.
 */
export function mergeKind(input: KindMergeInput): KindMergeResult {
  const { kind, stored, fileRows, deletedIds, origin } = input;
  const isNewKind =
    stored.tables.rows.length + stored.tables.fileRows.length + deletedIds.size === 0;
  if (!isNewKind || origin === "export") return new KindMerge(input).run();
  return {
    tables: { ...stored.tables, rows: fileRows, fileRows },
    overrides: [],
    edits: fileRows.map((after) => ({ kind: kind.name, id: after.id, before: null, after })),
  };
}

class KindMerge {
  /** The objects that the new file has not matched yet. */
  readonly #unmatchedRows: Map<string, Row>;
  readonly #baseRows: ReadonlyMap<string, Row>;
  readonly #adoptedCells: Map<string, Row>;
  readonly #removedIds: Map<string, Row>;
  /** The keys of the overrides that are already reported. */
  readonly #earlierOverrides: ReadonlySet<string>;
  readonly #hiddenProps: readonly string[];
  readonly #rows: Row[] = [];
  readonly #nextBaseRows: Row[] = [];
  readonly #overrides: Override[] = [];
  readonly #edits: Edit[] = [];

  constructor(private readonly input: KindMergeInput) {
    const { tables, overrides, props } = input.stored;
    this.#unmatchedRows = indexById(tables.rows);
    this.#baseRows = indexById(tables.fileRows);
    this.#adoptedCells = indexById(tables.adoptedCells);
    this.#removedIds = indexById(tables.removedIds);
    this.#earlierOverrides = new Set(overrides.map(getOverrideKey));
    this.#hiddenProps = props.filter(({ hidden }) => hidden).map(({ name }) => name);
  }

  run(): KindMergeResult {
    for (const fileRow of this.input.fileRows) {
      const { id } = fileRow;
      const [row, baseRow] = [this.#unmatchedRows.get(id), this.#baseRows.get(id)];
      if (row === undefined) this.#mergeRowWithoutObject(fileRow, baseRow);
      else this.#mergeCells(row, fileRow, baseRow);
      this.#nextBaseRows.push(this.#withHiddenCells(fileRow, baseRow));
      this.#unmatchedRows.delete(id);
      this.#removedIds.delete(id);
    }
    for (const row of this.#unmatchedRows.values())
      this.#mergeObjectWithoutRow(row, this.#baseRows.get(row.id));
    const tables = {
      ...this.input.stored.tables,
      rows: this.#rows,
      fileRows: this.#nextBaseRows,
      adoptedCells: this.#rows.flatMap(({ id }) => this.#adoptedCells.get(id) ?? []),
      removedIds: [...this.#removedIds.values()],
    };
    return { tables, overrides: this.#overrides, edits: this.#edits };
  }

  #mergeRowWithoutObject(fileRow: Row, baseRow: Row | undefined): void {
    const { kind, origin, deletedIds, report } = this.input;
    const { id } = fileRow;
    if (origin === "export") return;
    if (baseRow !== undefined) {
      this.#addOverride({ id }, this.#findDifferentProp(baseRow, fileRow) !== undefined);
    } else if (deletedIds.has(id) && !this.#removedIds.has(id)) {
      const problem = conflicts.createDeletedIdProblem(kind, id);
      report.addResolved(problem, "It stays deleted.", origin === "earlier");
    } else {
      this.#rows.push(fileRow);
      this.#edits.push({ kind: kind.name, id, before: null, after: fileRow });
    }
  }

  #mergeCells(row: Row, fileRow: Row, baseRow: Row | undefined): void {
    const { kind, origin, report } = this.input;
    const { id } = row;
    const takenProp =
      baseRow || origin === "export" ? undefined : this.#findDifferentProp(row, fileRow);
    if (takenProp !== undefined) {
      const problem = conflicts.createIdTakenProblem(kind, row, fileRow, takenProp);
      report.addResolved(problem, "The object keeps its values.", origin === "earlier");
    }

    const mergedRow: MutableRow = { ...fileRow };
    let adoptedCells: MutableRow | undefined = this.#adoptedCells.get(id);
    let [keepsValue, takesValue] = [false, false];
    for (const prop of kind.props.keys()) {
      const value = getOwnProperty<Json>(row, prop);
      if (value === undefined) continue;
      const [fileValue, baseValue] = [fileRow[prop], baseRow && getOwnProperty(baseRow, prop)];
      const isChangedInFile = !isJsonEqual(fileValue, baseValue);
      if (isJsonEqual(value, fileValue)) {
        if (isChangedInFile) adoptedCells = { ...adoptedCells, id, [prop]: true };
      } else if (this.#canOverwrite(id, prop) && isJsonEqual(value, baseValue)) {
        takesValue = true;
        if (adoptedCells) adoptedCells = { ...adoptedCells, [prop]: false };
      } else {
        keepsValue = true;
        mergedRow[prop] = value;
        if (origin === "export") adoptedCells = { ...adoptedCells, id, [prop]: true };
        else if (baseRow) this.#addOverride({ id, prop, fileValue }, isChangedInFile);
      }
    }
    if (adoptedCells) this.#adoptedCells.set(id, adoptedCells);
    const after = keepsValue ? conformRow(kind, mergedRow, report.addError) : fileRow;
    this.#rows.push(this.#withHiddenCells(after, row));
    if (takesValue)
      this.#edits.push({
        kind: kind.name,
        id,
        before: conformRow(kind, { ...after, ...row }),
        after,
      });
  }

  #mergeObjectWithoutRow(row: Row, baseRow: Row | undefined): void {
    const { kind, origin, deletedIds, references, report } = this.input;
    const { id } = row;
    if (baseRow !== undefined && origin !== "export" && !this.#removedIds.has(id)) {
      const isAdopted = origin !== "edit" && this.#adoptedCells.has(id);
      const isActResult = isAdopted || !isEqualToBase(row, baseRow);
      const reference = references.get(id);
      const problem = isActResult
        ? conflicts.createRemovedRowProblem(kind, id)
        : reference && conflicts.createReferencedRowProblem(kind, id, reference);
      if (problem === undefined) {
        // An earlier deletion by an Act must not prevent the file from adding this id again.
        if (deletedIds.has(id)) this.#removedIds.set(id, { id });
        this.#edits.push({ kind: kind.name, id, before: conformRow(kind, row), after: null });
        return;
      }
      report.addResolved(problem, `${kind.name} ${id} is kept.`, isAdopted || origin === "earlier");
      this.#removedIds.set(id, { id });
    }
    if (baseRow !== undefined && this.#removedIds.has(id)) this.#nextBaseRows.push(baseRow);
    this.#rows.push(this.#withHiddenCells(conformRow(kind, row, report.addError), row));
  }

  /** Only an edit of the file that adopted an Act's value shows an intent to replace it. */
  #canOverwrite(id: string, prop: string): boolean {
    const { origin } = this.input;
    if (origin === "edit" || origin === "export") return origin === "edit";
    return getOwnProperty<Json>(this.#adoptedCells.get(id) ?? {}, prop) !== true;
  }

  #findDifferentProp(row: Row, fileRow: Row): string | undefined {
    return [...this.input.kind.props.keys()].find(
      (prop) => Object.hasOwn(row, prop) && !isJsonEqual(row[prop], fileRow[prop]),
    );
  }

  #withHiddenCells(declaredRow: Row, storedRow: Row | undefined): Row {
    if (storedRow === undefined || this.#hiddenProps.length === 0) return declaredRow;
    const row: MutableRow = { ...declaredRow };
    for (const prop of this.#hiddenProps)
      if (Object.hasOwn(storedRow, prop)) row[prop] = storedRow[prop] ?? null;
    return row;
  }

  /** An override stays listed for as long as the file and the object differ. */
  #addOverride(override: Override, isNew: boolean): void {
    if (this.#overrides.length >= conflicts.MAX_REPORTED_CONFLICTS) return;
    if (isNew || this.#earlierOverrides.has(getOverrideKey(override)))
      this.#overrides.push(override);
  }
}

/** Whether no Act has changed `row`, in a declared or a hidden prop. */
export function isEqualToBase(row: Row, baseRow: Row): boolean {
  return Object.entries(row).every(([prop, value]) =>
    isJsonEqual(value, getOwnProperty(baseRow, prop) ?? null),
  );
}

function getOverrideKey({ id, prop = "" }: Override): string {
  return `${prop} ${id}`;
}
