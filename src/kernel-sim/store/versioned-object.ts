import { ObjectHandle } from "../expression";
import type { Json } from "../json";
import type { Row } from "./edit-set";

/**
 * Something that a derived value can depend on: an object, a set of objects or another derived
 * value.
 */
export interface DependencyNode {
  readers: Set<DerivedCell> | undefined;
}

/** The cached value of one derived prop of one object. */
export class DerivedCell implements DependencyNode {
  readers: Set<DerivedCell> | undefined = undefined;
  /** `undefined` while it is stale. */
  value: Json | undefined = undefined;
  /** The cache's `computedCount` when this cell was computed. */
  sequenceNumber = 0;
  /**
   * The nesting depth of its computation, so that the depth limit also applies to cached values.
   */
  height = 0;
  /** The column that holds a copy of `value`, at `index`. */
  column: DerivedColumn | undefined = undefined;
  index = 0;

  constructor(
    readonly object: VersionedObject,
    /** The prop's index among the kind's derived props. */
    readonly propIndex: number,
    /**
     * An object's cells form a linked list, because an array per object doubles the cost of a scan.
     */
    readonly nextCell: DerivedCell | undefined,
  ) {}
}

/** One derived prop for all of a table's objects, so that a scan recomputes only `staleCells`. */
export interface DerivedColumn {
  readonly values: Json[];
  readonly staleCells: Set<DerivedCell>;
}

export function findCell(
  firstCell: DerivedCell | undefined,
  propIndex: number,
): DerivedCell | undefined {
  let cell = firstCell;
  while (cell !== undefined && cell.propIndex !== propIndex) cell = cell.nextCell;
  return cell;
}

interface RowVersion {
  readonly row: Row | null;
  readonly sincePosition: number;
  readonly previous: RowVersion | undefined;
}

/** One object, from its creation to its deletion, with its row at every position. */
export class VersionedObject extends ObjectHandle implements DependencyNode {
  readers: Set<DerivedCell> | undefined = undefined;
  /**
   * The head of its list of cells. Each depends on this object implicitly, without being in
   * `readers`.
   */
  firstCell: DerivedCell | undefined = undefined;
  previousVersion: RowVersion | undefined = undefined;

  constructor(
    readonly kind: string,
    readonly id: string,
    /** Its sort key in lists. */
    readonly order: number,
    public row: Row | null,
    public sincePosition: number,
    /** The deleted object that previously had this id. */
    readonly predecessor?: VersionedObject,
  ) {
    super();
  }

  getRowAt(position: number): Row | null {
    if (this.sincePosition <= position) return this.row;
    let { previousVersion } = this;
    while (previousVersion !== undefined && previousVersion.sincePosition > position)
      previousVersion = previousVersion.previous;
    return previousVersion?.row ?? null;
  }

  setRow(row: Row | null, position: number): void {
    this.previousVersion = {
      row: this.row,
      sincePosition: this.sincePosition,
      previous: this.previousVersion,
    };
    this.row = row;
    this.sincePosition = position;
  }

  undoLastChange(): void {
    this.row = this.previousVersion?.row ?? null;
    this.sincePosition = this.previousVersion?.sincePosition ?? 0;
    this.previousVersion = this.previousVersion?.previous;
  }

  *iterateRows(): Iterable<Row> {
    if (this.row !== null) yield this.row;
    for (
      let { previousVersion } = this;
      previousVersion !== undefined;
      previousVersion = previousVersion.previous
    )
      if (previousVersion.row) yield previousVersion.row;
  }
}

export function compareByOrder(a: VersionedObject, b: VersionedObject): number {
  return a.order - b.order;
}
