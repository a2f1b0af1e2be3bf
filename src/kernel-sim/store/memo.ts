import type { Json } from "../json";
import { Halt } from "../problem";
import { createDerivedCycleProblem } from "../schema/check-definitions";
import type { DerivedValueCache } from "./derived-value-cache";
import {
  DerivedCell,
  findCell,
  type DerivedColumn,
  type VersionedObject,
  type DependencyNode,
} from "./versioned-object";
import type { Table } from "./table";

/** The maximum nesting depth of derived props, and of pure Functions within that depth. */
export const MAX_DERIVED_DEPTH = 200;
export const MAX_PURE_DEPTH = 8;

/** Defines the computation of one derived prop. */
export interface Derivation {
  readonly name: string;
  /** The prop's index among its kind's derived props. */
  readonly propIndex: number;
  /** The share of `MAX_DERIVED_DEPTH` that one level of this prop uses. */
  readonly depthCost: number;
  computeValue(object: VersionedObject): Json;
}

/**
 * One view's derived values, each cached until one of its dependencies changes. Until the view
 * stages an edit, it reads and writes the store's shared cells. After that, it reads only the
 * shared cells that no staged edit affects, and computes the others into local cells.
 */
export class DerivedValueMemo {
  readonly #computeStack: { cell: DerivedCell; name: string }[] = [];
  #currentCell: DerivedCell | undefined;
  #depth = 0;
  /** The generation of the shared cache that is valid for this view, or -1 if none is. */
  #generation: number;
  /**
   * `cache.computedCount` at the first staged edit. Later shared cells were not checked against
   * that edit.
   */
  #countAtFirstEdit = Infinity;
  readonly #invalidatedSharedCells = new Set<DerivedCell>();
  readonly #localCells = new Map<VersionedObject, DerivedCell>();
  readonly #localReaders = new Map<DependencyNode, Set<DerivedCell>>();

  constructor(
    private readonly cache: DerivedValueCache,
    usesSharedCache: boolean,
  ) {
    this.#generation = usesSharedCache ? cache.generation : -1;
  }

  get isComputing(): boolean {
    return this.#currentCell !== undefined;
  }

  /** Registers `dependency` for the value being computed, if there is one. */
  trackRead(dependency: DependencyNode): void {
    const cell = this.#currentCell;
    if (cell === undefined || dependency === cell.object) return;
    if (this.#canWriteSharedCache()) (dependency.readers ??= new Set()).add(cell);
    else
      this.#localReaders.set(
        dependency,
        (this.#localReaders.get(dependency) ?? new Set<DerivedCell>()).add(cell),
      );
  }

  getValue(object: VersionedObject, derivation: Derivation): Json {
    const cell = this.#resolveCell(object, derivation.propIndex);
    if (cell.value === undefined) cell.value = this.#computeCell(cell, derivation);
    const readingCell = this.#currentCell;
    if (readingCell !== undefined) {
      if (this.#depth + cell.height > MAX_DERIVED_DEPTH)
        throw createTooDeepError(object, derivation);
      readingCell.height = Math.max(readingCell.height, cell.height);
      this.trackRead(cell);
    }
    return cell.value;
  }

  /** Returns the value of `derivation` for each of `objects`, which all belong to `table`. */
  getValues(
    table: Table,
    objects: readonly VersionedObject[],
    derivation: Derivation,
  ): readonly Json[] {
    this.#detachIfStale();
    if (this.isComputing || !this.#canWriteSharedCache() || objects !== table.currentObjects) {
      return objects.map((object) => this.getValue(object, derivation));
    }
    const { values, staleCells } = (table.columns[derivation.propIndex] ??= this.#buildColumn(
      objects,
      derivation,
    ));
    for (const cell of staleCells) {
      values[cell.index] = this.getValue(cell.object, derivation);
      staleCells.delete(cell);
    }
    return values.slice();
  }

  #buildColumn(objects: readonly VersionedObject[], derivation: Derivation): DerivedColumn {
    const column: DerivedColumn = { values: [], staleCells: new Set() };
    for (const object of objects) {
      const cell = this.#resolveCell(object, derivation.propIndex);
      cell.column = column;
      cell.index = column.values.push(this.getValue(object, derivation)) - 1;
    }
    return column;
  }

  /**
   * Invalidates the values that a staged edit affects. `forEachAffected` visits each changed
   * dependency.
   */
  handleStagedEdit(
    object: VersionedObject,
    forEachAffected: (visitDependency: (dependency: DependencyNode) => void) => void,
  ): void {
    this.#countAtFirstEdit = Math.min(this.#countAtFirstEdit, this.cache.computedCount);
    if (this.cache.computedCount === 0 && this.#localCells.size === 0) return;
    this.#detachIfStale();
    for (let cell = object.firstCell; cell; cell = cell.nextCell) this.#invalidateSharedCell(cell);
    for (let cell = this.#localCells.get(object); cell; cell = cell.nextCell)
      this.#invalidateLocalCell(cell);
    forEachAffected(this.#propagateInvalidation);
  }

  readonly #propagateInvalidation = (dependency: DependencyNode): void => {
    for (const cell of dependency.readers ?? []) this.#invalidateSharedCell(cell);
    const localReaders = this.#localReaders.get(dependency);
    if (localReaders === undefined) return;
    this.#localReaders.delete(dependency);
    for (const cell of localReaders) this.#invalidateLocalCell(cell);
  };

  #invalidateSharedCell(sharedCell: DerivedCell): void {
    if (sharedCell.value === undefined || this.#invalidatedSharedCells.has(sharedCell)) return;
    this.#invalidatedSharedCells.add(sharedCell);
    this.#propagateInvalidation(sharedCell);
  }

  #invalidateLocalCell(localCell: DerivedCell): void {
    localCell.value = undefined;
    this.#propagateInvalidation(localCell);
  }

  #canWriteSharedCache(): boolean {
    return this.#generation !== -1 && this.#countAtFirstEdit === Infinity;
  }

  /**
   * Once the shared cache's generation changes, clears the local cells, as they may depend on
   * shared ones.
   */
  #detachIfStale(): void {
    if (this.#generation === -1 || this.#generation === this.cache.generation) return;
    this.#generation = -1;
    this.#localCells.clear();
    this.#localReaders.clear();
  }

  #resolveCell(object: VersionedObject, propIndex: number): DerivedCell {
    this.#detachIfStale();
    const sharedCell = this.#generation === -1 ? undefined : findCell(object.firstCell, propIndex);
    if (this.#canWriteSharedCache())
      return (
        sharedCell ?? (object.firstCell = new DerivedCell(object, propIndex, object.firstCell))
      );
    if (
      sharedCell?.value !== undefined &&
      sharedCell.sequenceNumber <= this.#countAtFirstEdit &&
      !this.#invalidatedSharedCells.has(sharedCell)
    ) {
      return sharedCell;
    }
    const firstCell = this.#localCells.get(object);
    let localCell = findCell(firstCell, propIndex);
    if (localCell === undefined)
      this.#localCells.set(object, (localCell = new DerivedCell(object, propIndex, firstCell)));
    return localCell;
  }

  #computeCell(cell: DerivedCell, derivation: Derivation): Json {
    const stack = this.#computeStack;
    const cycleStart =
      this.#currentCell === undefined ? -1 : stack.findIndex((frame) => frame.cell === cell);
    if (cycleStart !== -1) {
      const cycle = [...stack.slice(cycleStart), { cell, name: derivation.name }];
      throw new Halt(
        "invalid",
        createDerivedCycleProblem(cycle.map((frame) => `${frame.cell.object.kind}.${frame.name}`)),
      );
    }
    if (this.#depth + derivation.depthCost > MAX_DERIVED_DEPTH)
      throw createTooDeepError(cell.object, derivation);

    const outerCell = this.#currentCell;
    stack.push({ cell, name: derivation.name });
    this.#currentCell = cell;
    this.#depth += derivation.depthCost;
    cell.height = 0;
    // Count before computing, because even a failed computation registers its cell as a reader.
    if (this.#canWriteSharedCache()) cell.sequenceNumber = ++this.cache.computedCount;
    try {
      return derivation.computeValue(cell.object);
    } finally {
      cell.height += derivation.depthCost;
      this.#depth -= derivation.depthCost;
      this.#currentCell = outerCell;
      stack.pop();
    }
  }
}

function createTooDeepError(object: VersionedObject, { name }: Derivation): Halt {
  return new Halt("limit", {
    code: "derived-too-deep",
    message: `${object.kind}.${name} nests derived props too deeply: the limit is ${MAX_DERIVED_DEPTH} expressions or ${MAX_PURE_DEPTH - 1} Functions.`,
    fix: "Traverse the chain with a loop in one Function, or store the value.",
  });
}
