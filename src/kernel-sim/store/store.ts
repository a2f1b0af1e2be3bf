import { Halt, type Problem } from "../problem";
import type { Definitions } from "../schema/definitions";
import { listRefKinds, collectRefs } from "../schema/refs";
import type { EditSet, Row } from "./edit-set";
import { DerivedValueCache } from "./derived-value-cache";
import type { VersionedObject } from "./versioned-object";
import { Table } from "./table";

const MAX_PROBLEMS = 50;

/**
 * The objects at a range of positions: the initial rows, then each applied edit-set. It depends
 * only on the kinds' stored props, so it stays valid when Functions, recipes and derived props change.
 */
export class Store {
  position: number;
  readonly derivedCache = new DerivedValueCache();
  readonly #tables = new Map<string, Table>();
  /** One entry for each change, oldest first. */
  readonly #changeLog: VersionedObject[] = [];

  constructor(
    { kinds }: Pick<Definitions, "kinds">,
    rows: ReadonlyMap<string, readonly Row[]>,
    /** The position of `rows`, and the first that can be viewed. */
    readonly oldestPosition = 0,
  ) {
    this.position = oldestPosition;
    for (const [name, kind] of kinds) {
      this.#tables.set(name, new Table(kind, rows.get(name) ?? []));
    }
  }

  get tables(): Iterable<Table> {
    return this.#tables.values();
  }

  getTable(kind: string): Table {
    const table = this.#tables.get(kind);
    if (table !== undefined) return table;
    throw new Halt("invalid", { code: "unknown-name", message: `There is no kind ${kind}.` });
  }

  /** Appends the next applied edit-set. Each `after` must be a whole row. */
  commit(edits: EditSet): void {
    this.position++;
    if (edits.length > 0) this.derivedCache.incrementGeneration();
    for (const { kind, id, after } of edits) this.#putRow(this.getTable(kind), id, after);
  }

  /** Undoes the commits after `position`, when the journal did not accept them. */
  rewind(position: number): void {
    this.derivedCache.incrementGeneration();
    for (
      let object = this.#changeLog.at(-1);
      object && object.sincePosition > position;
      object = this.#changeLog.at(-1)
    ) {
      const table = this.getTable(object.kind);
      this.derivedCache.invalidateObject(table, object, object.previousVersion?.row ?? null);
      table.undoLastChange(object);
      this.#changeLog.pop();
    }
    this.position = position;
  }

  findDanglingRefs(): Problem[] {
    const problems: Problem[] = [];
    for (const { kind, currentObjects } of this.tables) {
      for (const [prop, type] of kind.props) {
        if (listRefKinds(type).length === 0) continue;
        for (const object of currentObjects) {
          for (const ref of collectRefs(type, object.row?.[prop])) {
            if (this.getTable(ref.kind).find(ref.id, this.position) !== undefined) continue;
            problems.push({
              code: "dangling-ref",
              message: `${kind.name} ${object.id}: ${prop} refers to ${ref.kind} ${ref.id}, which does not exist.`,
              fix: `Add that ${ref.kind}, or correct ${prop}.`,
              field: prop,
              object: { kind: kind.name, id: object.id },
              ...(kind.data ? { file: kind.data.file } : kind.location),
            });
            if (problems.length === MAX_PROBLEMS) return problems;
          }
        }
      }
    }
    return problems;
  }

  #putRow(table: Table, id: string, row: Row | null): void {
    const existingObject = table.find(id, this.position);
    if (existingObject === undefined && row === null) return;
    const object = existingObject ?? table.createObject(id);
    this.derivedCache.invalidateObject(table, object, row);
    table.putRow(object, row, this.position);
    this.#changeLog.push(object);
  }
}
