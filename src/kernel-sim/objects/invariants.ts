import { formatValueForError, isJsonEqual } from "../json";
import type { Problem } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import type { Definitions, Kind, Validation } from "../schema/definitions";
import { listRefKinds, collectRefs } from "../schema/refs";
import type { Type } from "../schema/type";
import type { Row } from "../store/edit-set";
import type { VersionedObject } from "../store/versioned-object";
import type { EvaluationContext } from "./evaluation-context";

const MAX_PROBLEMS = 100;

/** Runs one of a kind's validations on an object. */
export type ObjectValidator = (
  kind: Kind,
  validation: Validation,
  self: VersionedObject,
) => readonly Problem[];

interface RefProp {
  readonly kind: string;
  readonly prop: string;
  readonly type: Type;
  readonly targetKinds: readonly string[];
}

const refPropCache = new WeakMap<Definitions, ReadonlyMap<string, readonly RefProp[]>>();

function getRefProps(definitions: Definitions): ReadonlyMap<string, readonly RefProp[]> {
  const listKindRefProps = ({ name, props }: Kind): RefProp[] =>
    Array.from(props, ([prop, type]) => ({
      kind: name,
      prop,
      type,
      targetKinds: listRefKinds(type),
    })).filter(({ targetKinds }) => targetKinds.length > 0);
  return getOrInsertComputed(
    refPropCache,
    definitions,
    () => new Map(Array.from(definitions.kinds, ([name, kind]) => [name, listKindRefProps(kind)])),
  );
}

/**
 * Checks the invariants that every object must satisfy when an Act ends: refs, `unique` and
 * `validate`.
 */
export class InvariantChecker {
  readonly #refPropsByKind: ReadonlyMap<string, readonly RefProp[]>;
  readonly #referrersByKind = new Map<string, readonly RefProp[]>();

  constructor(
    private readonly context: EvaluationContext,
    private readonly validateObject: ObjectValidator,
  ) {
    this.#refPropsByKind = getRefProps(context.definitions);
  }

  /** Checks the staged objects. Validations follow refs, so they run only if all refs are valid. */
  checkStagedEdits(): Problem[] {
    const { stagedRows, position } = this.context.view;
    const refProblems = collectProblems(stagedRows, ([object, after]) => {
      const before = object.getRowAt(position);
      if (after !== null) return this.#checkDanglingRefs(object, before, after);
      return this.#checkIncomingRefs(object);
    });
    if (refProblems.length > 0) return refProblems;
    return collectProblems([...stagedRows], ([object, after]) =>
      after ? this.checkObject(object, after, object.getRowAt(position)) : NO_PROBLEMS,
    );
  }

  checkObject(
    object: VersionedObject,
    row: Row,
    previousRow: Row | null = null,
  ): readonly Problem[] {
    const kind = this.context.getKind(object.kind);
    if (kind.unique.length === 0 && kind.validate.length === 0) return NO_PROBLEMS;
    if (isJsonEqual(previousRow, row)) return NO_PROBLEMS;
    return [
      ...kind.unique.flatMap((props) => this.#checkUnique(object, row, previousRow, props)),
      ...kind.validate.flatMap((validation) => this.validateObject(kind, validation, object)),
    ];
  }

  #checkDanglingRefs(object: VersionedObject, before: Row | null, after: Row): readonly Problem[] {
    const { view } = this.context;
    let problems = NO_PROBLEMS;
    for (const { prop, type } of this.#refPropsByKind.get(object.kind) ?? []) {
      if (before?.[prop] === after[prop]) continue;
      for (const { kind, id } of collectRefs(type, after[prop])) {
        if (view.find(view.store.getTable(kind), id) !== undefined) continue;
        const message = `${object.kind} ${object.id}: ${prop} refers to ${kind} ${formatValueForError(id)}, which does not exist.`;
        problems = [
          ...problems.slice(0, MAX_PROBLEMS),
          { code: "dangling-ref", message, field: prop },
        ];
      }
    }
    return problems;
  }

  #checkIncomingRefs({ kind: targetKind, id }: VersionedObject): readonly Problem[] {
    const { view } = this.context;
    const referringProps = getOrInsertComputed(this.#referrersByKind, targetKind, () =>
      [...this.#refPropsByKind.values()]
        .flat()
        .filter(({ targetKinds }) => targetKinds.includes(targetKind)),
    );
    for (const { kind, prop } of referringProps) {
      const table = view.store.getTable(kind);
      const [referrer] = view.findByKey(table, table.getRefIndex(prop, targetKind), id);
      if (referrer === undefined) continue;
      const message = `${targetKind} ${id} cannot be deleted, as ${this.#getVisibleLabel(referrer, [prop]) ?? "another object"} still refers to it.`;
      return [
        {
          code: "still-referred-to",
          message,
          fix: "Delete or update the referring objects in the same Act.",
        },
      ];
    }
    return NO_PROBLEMS;
  }

  #checkUnique(
    object: VersionedObject,
    row: Row,
    previousRow: Row | null,
    props: readonly string[],
  ): Problem[] {
    // A duplicate from the data file is reported by `checkObjects`, and does not block other edits.
    if (previousRow !== null && props.every((prop) => isJsonEqual(previousRow[prop], row[prop])))
      return [];
    const { view } = this.context;
    const table = view.store.getTable(object.kind);
    const index = table.getCompositeIndex(props);
    const [key] = index.getKeys(row);
    const duplicateObject =
      key === undefined
        ? undefined
        : view.findByKey(table, index, key).find((indexedObject) => indexedObject !== object);
    if (duplicateObject === undefined) return [];
    const valuesText = this.#getVisibleLabel(object, props)
      ? ` ${props.map((prop) => formatValueForError(row[prop])).join(", ")}`
      : "";
    const duplicateLabel =
      this.#getVisibleLabel(duplicateObject, props) ?? `another ${object.kind}`;
    const message = `${props.join(" with ")} must be unique, but ${duplicateLabel} has the same${valuesText && `:${valuesText}`}.`;
    return [{ code: "not-unique", message, field: props.at(-1) }];
  }

  /** Returns `Kind id` for a message, if the caller may read `object` and its `props`. */
  #getVisibleLabel(object: VersionedObject, props: readonly string[]): string | undefined {
    const isVisible = this.context.getCallerReadPolicy(object.kind).canReadProps(object, props);
    return isVisible ? `${object.kind} ${object.id}` : undefined;
  }
}

const NO_PROBLEMS: readonly Problem[] = [];

/** Collects the problems that `checkItem` returns, stopping once there are `MAX_PROBLEMS`. */
export function collectProblems<T>(
  items: Iterable<T>,
  checkItem: (item: T) => readonly Problem[],
): Problem[] {
  const problems: Problem[] = [];
  for (const item of items) {
    const itemProblems = checkItem(item);
    if (itemProblems.length > 0 && problems.push(...itemProblems) >= MAX_PROBLEMS) break;
  }
  return problems;
}
