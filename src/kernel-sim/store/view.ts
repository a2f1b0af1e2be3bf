import { isJsonEqual, type Json } from "../json";
import { Halt } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import type { Edit, EditSet, Row } from "./edit-set";
import { TableIndex } from "./table-index";
import { DerivedValueMemo } from "./memo";
import { compareByOrder, VersionedObject } from "./versioned-object";
import type { Store } from "./store";
import type { Table } from "./table";

/** Sorts staged objects after all stored ones, even if the store grows in the meantime. */
const STAGED_ORDER_OFFSET = 2 ** 30;

export interface StoreViewOptions {
  /** The engine that computes derived values, and the date that they are computed for. */
  readonly engine: object;
  readonly today: string;
  readonly at?: number;
  /** Record every stored object that is read, for `getDependencies`. */
  readonly trackReads?: boolean;
}

/** The objects at one position, with staged edits on top. Later commits are not visible in it. */
export class StoreView {
  readonly position: number;
  readonly memo: DerivedValueMemo;
  /** In order of first write. */
  readonly stagedRows = new Map<VersionedObject, Row | null>();
  readonly #createdObjects = new Map<Table, Map<string, VersionedObject>>();
  /** The tables in which an object has been created or deleted. */
  readonly #resizedTables = new Set<Table>();
  /** For each store index that has been used, the equivalent index over the staged rows. */
  readonly #stagedIndexes = new Map<Table, Map<TableIndex, TableIndex>>();
  readonly #readObjects: Set<VersionedObject> | undefined;

  constructor(
    readonly store: Store,
    { engine, today, at: position = store.position, trackReads = false }: StoreViewOptions,
  ) {
    if (
      !Number.isInteger(position) ||
      position < store.oldestPosition ||
      position > store.position
    ) {
      const message = `There is no position ${position}: the available positions are ${store.oldestPosition} to ${store.position}.`;
      throw new Halt("invalid", { code: "unknown-position", message });
    }
    // A cached value would hide its dependencies from `trackReads`.
    const usesSharedCache = position === store.position && !trackReads;
    if (usesSharedCache) store.derivedCache.invalidateIfOutdated(engine, today, store.tables);
    this.position = position;
    this.memo = new DerivedValueMemo(store.derivedCache, usesSharedCache);
    this.#readObjects = trackReads ? new Set() : undefined;
  }

  /** Returns `null` if `object` is deleted. */
  getRow(object: VersionedObject): Row | null {
    this.memo.trackRead(object);
    return this.#peekRow(object);
  }

  find(table: Table, id: string): VersionedObject | undefined {
    const object = this.#findObject(table, id);
    if (object !== undefined && this.getRow(object) !== null) return object;
    this.memo.trackRead(table);
    return undefined;
  }

  listObjects(table: Table): readonly VersionedObject[] {
    this.memo.trackRead(table);
    const matchesStore = this.position === this.store.position && !this.#resizedTables.has(table);
    if (matchesStore && this.#readObjects === undefined) return table.currentObjects;
    const createdObjects = this.#createdObjects.get(table)?.values() ?? [];
    return [...table.objects, ...createdObjects].filter((object) => this.#peekRow(object) !== null);
  }

  findByKey(table: Table, index: TableIndex, key: Json): readonly VersionedObject[] {
    // A derived value must be invalidated when the first object gets `key`, so it needs a bucket.
    const bucket = this.memo.isComputing ? index.getOrCreateBucket(key) : index.buckets.get(key);
    if (bucket !== undefined) this.memo.trackRead(bucket);
    const storedObjects = bucket?.objects ?? [];
    const stagedBucket =
      this.stagedRows.size > 0 ? this.#getStagedIndex(table, index).buckets.get(key) : undefined;
    const indexedObjects = stagedBucket
      ? [...new Set([...storedObjects, ...stagedBucket.objects])].sort(compareByOrder)
      : storedObjects;
    return indexedObjects.filter((object) => {
      const row = this.#peekRow(object);
      return row !== null && index.getKeys(row).includes(key);
    });
  }

  /** Stages `row` as the object's new state. A deleted object that is recreated keeps its order. */
  stageRow(table: Table, id: string, row: Row | null): VersionedObject {
    const object = this.#findObject(table, id) ?? this.#createObject(table, id);
    const previousRow = this.#peekRow(object);
    this.stagedRows.set(object, row);
    if (previousRow === null || row === null) this.#resizedTables.add(table);
    this.memo.handleStagedEdit(object, (visitDependency) =>
      table.forEachAffected(object, previousRow, row, visitDependency),
    );
    for (const index of this.#stagedIndexes.get(table)?.values() ?? []) {
      if (row !== null) index.add(object, row);
    }
    return object;
  }

  getEditSet(): EditSet {
    const edits: Edit[] = [];
    for (const [object, after] of this.stagedRows) {
      const before = object.getRowAt(this.position);
      if (!isJsonEqual(before, after))
        edits.push({ kind: object.kind, id: object.id, before, after });
    }
    return edits;
  }

  /**
   * Returns the stored objects that were read, in order. A store with only these gives the same
   * results.
   */
  getDependencies(): Map<string, Row[]> {
    const rows = new Map<string, Row[]>();
    for (const object of [...(this.#readObjects ?? [])].sort(compareByOrder)) {
      const row = object.getRowAt(this.position);
      // A grant's `before` is also read as an object, but is in no table.
      const isStored = this.store.getTable(object.kind).find(object.id, this.position) === object;
      if (row !== null && isStored) getOrInsertComputed(rows, object.kind, () => []).push(row);
    }
    return rows;
  }

  #peekRow(object: VersionedObject): Row | null {
    this.#readObjects?.add(object);
    const stagedRow = this.stagedRows.size > 0 ? this.stagedRows.get(object) : undefined;
    return stagedRow === undefined ? object.getRowAt(this.position) : stagedRow;
  }

  #findObject(table: Table, id: string): VersionedObject | undefined {
    return table.find(id, this.position) ?? this.#createdObjects.get(table)?.get(id);
  }

  #createObject(table: Table, id: string): VersionedObject {
    const createdObjects = this.#createdObjects.get(table) ?? new Map<string, VersionedObject>();
    const object = new VersionedObject(
      table.kind.name,
      id,
      STAGED_ORDER_OFFSET + createdObjects.size,
      null,
      0,
    );
    this.#createdObjects.set(table, createdObjects.set(id, object));
    return object;
  }

  #getStagedIndex(table: Table, storedIndex: TableIndex): TableIndex {
    const indexes = getOrInsertComputed(this.#stagedIndexes, table, () => new Map());
    return getOrInsertComputed(indexes, storedIndex, () => {
      const index = new TableIndex(storedIndex.getKeys);
      for (const [object, row] of this.stagedRows) {
        if (row !== null && object.kind === table.kind.name) index.add(object, row);
      }
      return index;
    });
  }
}
