import type { Seam } from "../authority/seam";
import type { ObjectHandle, ObjectReader } from "../expression";
import { isObject, type Json } from "../json";
import { Halt, suggestName } from "../problem";
import type { Link } from "../schema/definitions";
import { collectRefIds } from "../schema/refs";
import type { Row } from "../store/edit-set";
import type { VersionedObject } from "../store/versioned-object";
import { createReadPolicy, type EvaluationContext } from "./evaluation-context";
import type { ReadPolicy } from "./read-policy";

/** Performs the reads of an expression, a Function or a table, as authorized by one seam. */
export class AuthorizedReader implements ObjectReader {
  readonly #readPolicies = new Map<string, ReadPolicy>();
  /** Set once a kind with hidden props is read. Until then, per-prop checks are skipped. */
  #hasMaskedKind = false;
  /** The props omitted from each returned row, as `Vendor.iban`. */
  #hiddenPropsByRow: WeakMap<object, readonly string[]> | undefined;

  constructor(
    protected readonly context: EvaluationContext,
    private readonly seam: Seam,
  ) {}

  getReadPolicy(kind: string): ReadPolicy {
    let readPolicy = this.#readPolicies.get(kind);
    if (readPolicy === undefined) {
      readPolicy = createReadPolicy(this.context, kind, this.seam.acquire(`${kind}.read`));
      this.#hasMaskedKind ||= !readPolicy.allowsAllProps;
      this.#readPolicies.set(kind, readPolicy);
    }
    return readPolicy;
  }

  listAll(kind: string): readonly VersionedObject[] {
    const readPolicy = this.getReadPolicy(kind);
    const { view } = this.context;
    return filterVisibleObjects(readPolicy, view.listObjects(view.store.getTable(kind)));
  }

  listByProp(kind: string, prop: string, value: Json): readonly VersionedObject[] {
    const { view } = this.context;
    if (prop === "id") {
      const matchingObject = this.find(kind, typeof value === "string" ? value : "");
      return matchingObject === null ? [] : [matchingObject];
    }
    this.assertCanReferenceProp(kind, prop);
    const table = view.store.getTable(kind);
    return this.#filterByVisibleProp(
      kind,
      prop,
      view.findByKey(table, table.getPropIndex(prop), value),
    );
  }

  find(kind: string, id: string): VersionedObject | null {
    const readPolicy = this.getReadPolicy(kind);
    const object = this.#findUnchecked(kind, id);
    return object !== undefined && readPolicy.canReadObject(object) ? object : null;
  }

  get(kind: string, id: string): VersionedObject {
    const object = this.find(kind, id);
    if (object === null) throw createNoSuchObjectError(kind, id);
    return object;
  }

  followRef(kind: string, id: string): VersionedObject {
    const readPolicy = this.getReadPolicy(kind);
    const object = this.#findUnchecked(kind, id);
    if (object === undefined) throw createNoSuchObjectError(kind, id);
    if (readPolicy.canReadObject(object)) return object;
    throw this.#createDeniedError(`follow a ref to this ${kind}`, kind);
  }

  getProp(handle: ObjectHandle, name: string): Json {
    if (this.#hasMaskedKind) this.#assertPropVisible(handle as VersionedObject, name);
    return this.#getRow(handle as VersionedObject)[name] ?? null;
  }

  getDerived(handle: ObjectHandle, name: string): Json {
    if (this.#hasMaskedKind) this.#assertPropVisible(handle as VersionedObject, name);
    return this.context.getDerivedValue(handle as VersionedObject, name);
  }

  getDerivedColumn(kind: string, name: string): readonly Json[] {
    const objects = this.listAll(kind);
    if (this.#hasMaskedKind || objects.length === 0)
      return objects.map((object) => this.getDerived(object, name));
    return this.context.getDerivedValues(kind, objects, name);
  }

  getLink(handle: ObjectHandle, name: string): VersionedObject | null | readonly VersionedObject[] {
    const kind = this.context.getKind(handle.kind);
    const link = kind.links.get(name);
    if (link === undefined) throw createNoSuchMemberError(kind.name, name, kind.links.keys());
    if (link.inverse) return this.#listReferrers(handle, link);

    const value = this.getProp(handle, link.prop);
    if (!link.many) return typeof value === "string" ? this.followRef(link.kind, value) : null;
    const type = kind.props.get(link.prop);
    return (type ? collectRefIds(type, value, link.kind) : []).map((id) =>
      this.followRef(link.kind, id),
    );
  }

  getRow(handle: ObjectHandle): Row {
    const object = handle as VersionedObject;
    const row = this.#getRow(object);
    if (!this.#hasMaskedKind) return row;
    const readPolicy = this.getReadPolicy(object.kind);
    const hiddenProps = Object.keys(row).filter((name) => !readPolicy.canReadProp(object, name));
    if (hiddenProps.length === 0) return row;
    const visibleRow = Object.fromEntries(
      Object.entries(row).filter(([name]) => !hiddenProps.includes(name)),
    );
    (this.#hiddenPropsByRow ??= new WeakMap()).set(
      visibleRow,
      hiddenProps.map((name) => `${object.kind}.${name}`),
    );
    return visibleRow as Row;
  }

  /** Returns the object's visible props in a row that the caller may mutate. */
  copyRow(handle: ObjectHandle): Record<string, Json> & Row {
    const row = this.getRow(handle);
    return this.getHiddenProps(row) ? row : { ...row };
  }

  get hasHiddenProps(): boolean {
    return this.#hiddenPropsByRow !== undefined;
  }

  getHiddenProps(row: Json): readonly string[] | undefined {
    return isObject(row) ? this.#hiddenPropsByRow?.get(row) : undefined;
  }

  denyHiddenProp(prop: string): never {
    throw this.#createDeniedError(`read ${prop}`, prop.split(".")[0] ?? "");
  }

  now(): string {
    return this.context.getCurrentTime();
  }

  today(): string {
    return this.context.getCurrentDate();
  }

  /**
   * Denies a hidden prop before any object is read, so that the denial does not depend on the data.
   */
  assertCanReferenceProp(kind: string, prop: string): void {
    if (!this.getReadPolicy(kind).canReferenceProp(prop)) this.denyHiddenProp(`${kind}.${prop}`);
  }

  #listReferrers(handle: ObjectHandle, { kind, prop }: Link): readonly VersionedObject[] {
    this.assertCanReferenceProp(kind, prop);
    const { view } = this.context;
    const table = view.store.getTable(kind);
    return this.#filterByVisibleProp(
      kind,
      prop,
      view.findByKey(table, table.getRefIndex(prop, handle.kind), handle.id),
    );
  }

  /** Excludes objects whose `prop` is hidden, so that a lookup cannot reveal its value. */
  #filterByVisibleProp(
    kind: string,
    prop: string,
    objects: readonly VersionedObject[],
  ): readonly VersionedObject[] {
    const readPolicy = this.getReadPolicy(kind);
    const visibleObjects = filterVisibleObjects(readPolicy, objects);
    return readPolicy.allowsAllProps
      ? visibleObjects
      : visibleObjects.filter((object) => readPolicy.canReadProp(object, prop));
  }

  #findUnchecked(kind: string, id: string): VersionedObject | undefined {
    const { view } = this.context;
    return view.find(view.store.getTable(kind), id);
  }

  #getRow(object: VersionedObject): Row {
    const row = this.context.view.getRow(object);
    if (row !== null) return row;
    const message = `${object.kind} ${object.id} has been deleted by this Act.`;
    throw new Halt("failed", {
      code: "no-such-object",
      message,
      fix: "Read it before deleting it.",
    });
  }

  #assertPropVisible(object: VersionedObject, prop: string): void {
    if (!this.getReadPolicy(object.kind).canReadProp(object, prop))
      this.denyHiddenProp(`${object.kind}.${prop}`);
  }

  #createDeniedError(operation: string, kind: string): Halt {
    const { name, role } = this.context.caller.authority.principal;
    return new Halt("denied", {
      code: "grant-does-not-cover",
      message: `${name} may not ${operation}.`,
      fix: `Run as another principal, or widen the grant of ${kind}.read in the role ${role}.`,
    });
  }
}

function filterVisibleObjects(
  readPolicy: ReadPolicy,
  objects: readonly VersionedObject[],
): readonly VersionedObject[] {
  return readPolicy.allowsAllObjects
    ? objects
    : objects.filter((object) => readPolicy.canReadObject(object));
}

export function createNoSuchObjectError(kind: string, id: string): Halt {
  const message = `There is no ${kind} with the id ${JSON.stringify(id.slice(0, 200))}.`;
  return new Halt("failed", { code: "no-such-object", message });
}

export function createNoSuchMemberError(
  kind: string,
  name: string,
  knownNames: Iterable<string>,
): Halt {
  const message = `${kind} has no member \`${name.slice(0, 200)}\`.`;
  return new Halt("failed", { code: "unknown-name", message, fix: suggestName(name, knownNames) });
}
