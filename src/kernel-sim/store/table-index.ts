import type { Json } from "../json";
import type { Row } from "./edit-set";
import {
  compareByOrder,
  type DerivedCell,
  type VersionedObject,
  type DependencyNode,
} from "./versioned-object";

export type IndexKeyExtractor = (row: Row) => readonly Json[];

/** The objects that have had one key at any position. A view filters them by its own position. */
export class IndexBucket implements DependencyNode {
  readers: Set<DerivedCell> | undefined = undefined;
  #objects: VersionedObject[] = [];
  #isSorted = true;

  add(object: VersionedObject): void {
    const lastObject = this.#objects.at(-1);
    if (lastObject === object) return;
    if (lastObject !== undefined && lastObject.order > object.order) this.#isSorted = false;
    this.#objects.push(object);
  }

  get objects(): readonly VersionedObject[] {
    if (!this.#isSorted) this.#objects = [...new Set(this.#objects)].sort(compareByOrder);
    this.#isSorted = true;
    return this.#objects;
  }
}

/** An append-only index, so that it is valid for every position. */
export class TableIndex {
  readonly buckets = new Map<Json, IndexBucket>();

  constructor(readonly getKeys: IndexKeyExtractor) {}

  getOrCreateBucket(key: Json): IndexBucket {
    let bucket = this.buckets.get(key);
    if (bucket === undefined) this.buckets.set(key, (bucket = new IndexBucket()));
    return bucket;
  }

  add(object: VersionedObject, row: Row): void {
    for (const key of this.getKeys(row)) this.getOrCreateBucket(key).add(object);
  }

  /** Returns the keys of both rows if they differ, and none otherwise. */
  getChangedKeys(before: Row | null, after: Row | null): readonly Json[] {
    const [oldKeys, newKeys] = [
      before ? this.getKeys(before) : [],
      after ? this.getKeys(after) : [],
    ];
    const isUnchanged =
      oldKeys.length === newKeys.length && oldKeys.every((key, index) => key === newKeys[index]);
    return isUnchanged ? [] : [...oldKeys, ...newKeys];
  }
}
