import type { Seam } from "../authority/seam";
import {
  isObject,
  getOwnProperty,
  formatValueForError,
  isJsonEqual,
  estimateJsonBytes,
  type Json,
  type JsonObject,
} from "../json";
import { createLimitError } from "../limits";
import { Halt, suggestName } from "../problem";
import { conformValue, conformFields } from "../schema/conform";
import type { Kind } from "../schema/definitions";
import type { Edit, Row } from "../store/edit-set";
import type { VersionedObject } from "../store/versioned-object";
import type { Table } from "../store/table";
import { getGrantConditions, type GrantConditions } from "./grant-conditions";
import { createNoSuchObjectError } from "./authorized-reader";
import type { EvaluationContext } from "./evaluation-context";

/** Performs every write of one Act, from a Function, a recipe, a table cell or a revert. */
export class AuthorizedWriter {
  #stagedBytes = 0;

  constructor(
    private readonly context: EvaluationContext,
    private readonly generateId: () => string,
    private readonly onEdit?: (edit: Edit) => void,
  ) {}

  create(seam: Seam, kindName: string, rawProps: unknown): string {
    const conditions = this.#acquireConditions(seam, `${kindName}.create`);
    const kind = this.context.getKind(kindName);
    const objectLabel = `The new ${kindName}`;
    const { id: requestedId, ...fields } = omitIncludedMembers(kind, rawProps ?? {}, objectLabel);
    const props = conformFields(kind.props, fields, { subject: objectLabel, outcome: "refused" });

    const table = this.context.view.store.getTable(kindName);
    const id = this.#resolveId(kind, table, props, requestedId);
    const isIdTaken = this.context.view.find(table, id) !== undefined;
    const self = this.#stageRow(table, id, null, { id, ...props });
    // Check the grant first, so that a denied create does not reveal which ids exist.
    conditions?.assertSatisfied({ self }, `this new ${kindName}`);
    if (isIdTaken)
      throw createRefusedError(
        "duplicate-id",
        `There is already a ${kindName} with the id ${formatValueForError(id)}.`,
        kind.keyProps[0] ?? "id",
      );
    return id;
  }

  update(seam: Seam, kindName: string, id: unknown, patch: unknown): void {
    const conditions = this.#acquireConditions(seam, `${kindName}.update`);
    const { table, object, row: before } = this.#getExistingObject(kindName, id);
    const kind = this.context.getKind(kindName);
    const values = validatePatch(patch, kind, before);
    const after = { ...before, ...values };
    const stageUpdate = (): void => void this.#stageRow(table, object.id, before, after);
    if (conditions === undefined) return stageUpdate();
    const patchProps = Object.keys(values).filter((prop) => !kind.keyProps.includes(prop));
    conditions.authorizeUpdate(object, { before, after, patchProps }, stageUpdate);
  }

  delete(seam: Seam, kindName: string, id: unknown): void {
    const conditions = this.#acquireConditions(seam, `${kindName}.delete`);
    const { table, object, row } = this.#getExistingObject(kindName, id);
    conditions?.assertSatisfied({ self: object }, `${kindName} ${object.id}`);
    this.#stageRow(table, object.id, row, null);
  }

  #acquireConditions(seam: Seam, capability: string): GrantConditions | undefined {
    return getGrantConditions(this.context, capability, seam.acquire(capability));
  }

  #getExistingObject(
    kind: string,
    id: unknown,
  ): { table: Table; object: VersionedObject; row: Row } {
    const { view } = this.context;
    const table = view.store.getTable(kind);
    const object = view.find(table, requireStringId(kind, id));
    const row = object && view.getRow(object);
    if (!object || !row) throw createNoSuchObjectError(kind, requireStringId(kind, id));
    return { table, object, row };
  }

  #resolveId(kind: Kind, table: Table, props: JsonObject, requestedId: Json | undefined): string {
    if (kind.keyProps.length > 0) {
      const id = buildIdFromKey(kind, props);
      if (requestedId === undefined || requestedId === id) return id;
      const keyDescription = kind.keyProps.join(" and ");
      throw createRefusedError(
        "id-is-fixed",
        `The id of a ${kind.name} comes from ${keyDescription}: it is ${formatValueForError(id)}, not ${formatValueForError(requestedId)}.`,
        "id",
      );
    }
    if (requestedId === "")
      throw createRefusedError(
        "value-does-not-fit",
        `The id of a ${kind.name} cannot be empty.`,
        "id",
      );
    if (requestedId !== undefined && requestedId !== null)
      return requireStringId(kind.name, requestedId);
    let id = this.generateId();
    // Two Acts with the same seed generate the same ids.
    while (this.context.view.find(table, id) !== undefined) id = this.generateId();
    return id;
  }

  #stageRow(table: Table, id: string, before: Row | null, after: Row | null): VersionedObject {
    const { view, limits } = this.context;
    const previousCount = view.stagedRows.size;
    const object = view.stageRow(table, id, after);
    const replacedBytes =
      view.stagedRows.size === previousCount && before !== null ? estimateJsonBytes(before) : 0;
    this.#stagedBytes += estimateJsonBytes(after) - replacedBytes;
    if (view.stagedRows.size > limits.edits) throw createLimitError("edits", limits);
    if (this.#stagedBytes > limits.writeBytes) throw createLimitError("writeBytes", limits);
    this.onEdit?.({ kind: object.kind, id, before, after });
    return object;
  }
}

export function requireStringId(kind: string, id: unknown): string {
  if (typeof id === "string") return id;
  const message = `The id of a ${kind} must be a string, but is ${formatValueForError(id as Json | undefined)}.`;
  throw new Halt("failed", { code: "bad-argument", message, fix: "Put it in quotes." });
}

function buildIdFromKey(kind: Kind, props: JsonObject): string {
  const keySegments = kind.keyProps.map((prop) => {
    const value = props[prop] ?? "";
    if (value === "")
      throw createRefusedError(
        "value-does-not-fit",
        `The new ${kind.name}: ${prop} is part of its id, so it cannot be empty.`,
        prop,
      );
    return typeof value === "string" ? value : JSON.stringify(value);
  });
  return keySegments.join("/");
}

/** Removes what `include` added, so that an object that was read can be spread into a write. */
function omitIncludedMembers(kind: Kind, rawProps: unknown, objectLabel: string): JsonObject {
  if (!isObject(rawProps))
    throw createRefusedError("value-does-not-fit", `${objectLabel} must be an object.`);
  const isIncludedMember = (name: string): boolean =>
    kind.derived.has(name) || kind.links.has(name);
  return Object.fromEntries(Object.entries(rawProps).filter(([name]) => !isIncludedMember(name)));
}

/** Returns the stored props that `patch` sets, in their stored form. */
function validatePatch(patch: unknown, kind: Kind, currentRow: Row): JsonObject {
  const objectLabel = `${kind.name} ${currentRow.id}`;
  if (!isObject(patch))
    throw createRefusedError(
      "value-does-not-fit",
      `The changes to ${objectLabel} must be an object.`,
    );
  const values: Record<string, Json> = {};
  for (const name of Object.keys(patch)) {
    const value = patch[name];
    const type = kind.props.get(name);
    if (value === undefined) continue;
    if (type !== undefined) {
      values[name] = conformValue(type, value, { subject: objectLabel, outcome: "refused" }, name);
      if (kind.keyProps.includes(name) && !isJsonEqual(values[name], currentRow[name])) {
        throw createRefusedError(
          "id-is-fixed",
          `${objectLabel}: ${name} is part of its id, which cannot change.`,
          name,
        );
      }
    } else if (name === "id") {
      if (value !== currentRow.id)
        throw createRefusedError(
          "id-is-fixed",
          `${objectLabel}: its id cannot change to ${formatValueForError(value)}.`,
          name,
        );
    } else if (!(
      getOwnProperty(patch, "id") !== undefined &&
      (kind.derived.has(name) || kind.links.has(name))
    )) {
      const message = `${objectLabel}: ${name.slice(0, 80)} is not a stored prop.`;
      throw new Halt("refused", {
        code: "value-does-not-fit",
        message,
        fix: suggestName(name, kind.props.keys()),
        field: name,
      });
    }
  }
  return values;
}

function createRefusedError(code: string, message: string, field?: string): Halt {
  return new Halt("refused", { code, message, ...(field && { field }) });
}
