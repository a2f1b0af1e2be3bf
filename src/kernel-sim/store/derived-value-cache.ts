import type { Row } from "./edit-set";
import type { DerivedCell, VersionedObject, DependencyNode } from "./versioned-object";
import type { Table } from "./table";

/** The derived values at a store's latest position, shared by all views of that position. */
export class DerivedValueCache {
  /**
   * Incremented when cached values may be invalidated. Older views then use only their local cells.
   */
  generation = 0;
  /** The number of values computed so far. */
  computedCount = 0;
  readonly dateDependency: DependencyNode = { readers: undefined };
  #today = "";
  #engine: object | undefined;

  incrementGeneration(): void {
    this.generation++;
  }

  /**
   * Invalidates values that were computed by a different `engine`, or that read a date other than
   * `today`.
   */
  invalidateIfOutdated(engine: object, today: string, tables: Iterable<Table>): void {
    if (engine !== this.#engine && this.computedCount > 0) {
      this.incrementGeneration();
      for (const table of tables) table.clearReaders();
      this.dateDependency.readers = undefined;
    }
    if (today !== this.#today) {
      this.incrementGeneration();
      invalidateReaders(this.dateDependency);
    }
    this.#engine = engine;
    this.#today = today;
  }

  invalidateObject(table: Table, object: VersionedObject, row: Row | null): void {
    if (this.computedCount === 0) return;
    for (let cell = object.firstCell; cell !== undefined; cell = cell.nextCell) {
      invalidateCell(cell);
    }
    table.forEachAffected(object, object.row, row, invalidateReaders);
  }
}

function invalidateReaders(dependency: DependencyNode): void {
  const readers: Set<DerivedCell> | undefined = dependency.readers;
  if (readers === undefined) return;
  dependency.readers = undefined;
  for (const cell of readers) invalidateCell(cell);
}

function invalidateCell(cell: DerivedCell): void {
  cell.value = undefined;
  cell.column?.staleCells.add(cell);
  invalidateReaders(cell);
}
