import type { Kind } from "../schema/definitions";
import { collectRefIds } from "../schema/refs";
import type { Row } from "./edit-set";
import { TableIndex, type IndexKeyExtractor } from "./table-index";
import {
  VersionedObject,
  type DerivedCell,
  type DerivedColumn,
  type DependencyNode,
} from "./versioned-object";

/** The objects of one kind. As a dependency, it changes when an object is created or deleted. */
export class Table implements DependencyNode {
  readers: Set<DerivedCell> | undefined = undefined;
  /** In data file order, then creation order. Includes deleted objects. */
  readonly objects: VersionedObject[];
  #objectsById: Map<string, VersionedObject> | undefined;
  /** Indexed by `propIndex`. Each column is aligned with `currentObjects`. */
  columns: (DerivedColumn | undefined)[] = [];
  #currentObjects: readonly VersionedObject[] | undefined;
  readonly #indexes = new Map<string, TableIndex>();

  constructor(
    readonly kind: Kind,
    rows: readonly Row[],
  ) {
    this.objects = rows.map(
      (row, rowIndex) => new VersionedObject(kind.name, row.id, rowIndex, row, 0),
    );
  }

  /** The objects at the latest position. */
  get currentObjects(): readonly VersionedObject[] {
    return (this.#currentObjects ??= this.objects.filter((object) => object.row !== null));
  }

  find(id: string, position: number): VersionedObject | undefined {
    let object = this.#getIdMap().get(id);
    while (object !== undefined && object.getRowAt(position) === null) object = object.predecessor;
    return object;
  }

  /** Adds an object that has no row yet. */
  createObject(id: string): VersionedObject {
    const object = new VersionedObject(
      this.kind.name,
      id,
      this.objects.length,
      null,
      0,
      this.#getIdMap().get(id),
    );
    this.objects.push(object);
    this.#getIdMap().set(id, object);
    return object;
  }

  putRow(object: VersionedObject, row: Row | null, position: number): void {
    if (object.row === null || row === null) this.#invalidateCurrentObjects();
    if (row !== null) {
      for (const index of this.#indexes.values()) {
        if (index.getChangedKeys(object.row, row).length > 0) index.add(object, row);
      }
    }
    object.setRow(row, position);
  }

  undoLastChange(object: VersionedObject): void {
    if (object.row === null || !object.previousVersion?.row) this.#invalidateCurrentObjects();
    object.undoLastChange();
  }

  /** Visits each dependency that is affected when `object` changes from `before` to `after`. */
  forEachAffected(
    object: VersionedObject,
    before: Row | null,
    after: Row | null,
    visitDependency: (dependency: DependencyNode) => void,
  ): void {
    visitDependency(object);
    if (before === null || after === null) visitDependency(this);
    for (const index of this.#indexes.values()) {
      for (const key of index.getChangedKeys(before, after)) {
        const bucket = index.buckets.get(key);
        if (bucket !== undefined) visitDependency(bucket);
      }
    }
  }

  clearReaders(): void {
    this.readers = undefined;
    this.columns = [];
    for (const object of this.objects) object.firstCell = object.readers = undefined;
    for (const { buckets } of this.#indexes.values()) {
      for (const bucket of buckets.values()) bucket.readers = undefined;
    }
  }

  getPropIndex(prop: string): TableIndex {
    return this.#indexes.get(prop) ?? this.#buildIndex(prop, (row) => [row[prop] ?? null]);
  }

  /** Returns the index on the ids of `targetKind` objects at any depth in `prop`. */
  getRefIndex(prop: string, targetKind: string): TableIndex {
    const type = this.kind.props.get(prop);
    if (type === undefined || type.type === "ref") return this.getPropIndex(prop);
    const name = `${prop} → ${targetKind}`;
    return (
      this.#indexes.get(name) ??
      this.#buildIndex(name, (row) => collectRefIds(type, row[prop], targetKind))
    );
  }

  /**
   * Returns the index on all `props`. A row with `null` in any of them has no key, so it is never a
   * duplicate.
   */
  getCompositeIndex(props: readonly string[]): TableIndex {
    const name = `[${props.join()}]`;
    const getKeys: IndexKeyExtractor = (row) => {
      const values = props.map((prop) => row[prop] ?? null);
      return values.includes(null) ? [] : [JSON.stringify(values)];
    };
    return this.#indexes.get(name) ?? this.#buildIndex(name, getKeys);
  }

  #invalidateCurrentObjects(): void {
    this.#currentObjects = undefined;
    this.columns = [];
  }

  #buildIndex(name: string, getKeys: IndexKeyExtractor): TableIndex {
    const index = new TableIndex(getKeys);
    for (const object of this.objects) {
      if (object.previousVersion !== undefined)
        for (const row of object.iterateRows()) index.add(object, row);
      else if (object.row !== null) index.add(object, object.row);
    }
    this.#indexes.set(name, index);
    return index;
  }

  #getIdMap(): Map<string, VersionedObject> {
    if (this.#objectsById === undefined) {
      this.#objectsById = new Map();
      for (const object of this.objects) this.#objectsById.set(object.id, object);
    }
    return this.#objectsById;
  }
}
