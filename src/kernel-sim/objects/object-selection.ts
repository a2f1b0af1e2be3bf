import {
  isList,
  isObject,
  getOwnProperty,
  formatValueForError,
  isJsonEqual,
  type Json,
  type JsonObject,
} from "../json";
import { Halt, suggestName } from "../problem";
import type { Kind } from "../schema/definitions";
import type { Row } from "../store/edit-set";
import type { VersionedObject } from "../store/versioned-object";
import { createNoSuchMemberError, type AuthorizedReader } from "./authorized-reader";
import { normalizeOperand, COMPARISONS, compareValues } from "./comparisons";

type ObjectPredicate = (object: VersionedObject) => boolean;

const OPTION_NAMES = ["where", "orderBy", "limit", "offset", "include"];

/**
 * Implements the SDK's `where`, `orderBy`, `limit`, `offset` and `include` options for one kind.
 */
export class ObjectSelection {
  readonly #options: JsonObject;

  constructor(
    private readonly reader: AuthorizedReader,
    private readonly kind: Kind,
    options: unknown,
  ) {
    this.#options = this.#requireObject("`options`", options ?? {});
    const unknownOption = Object.keys(this.#options).find((key) => !OPTION_NAMES.includes(key));
    if (unknownOption !== undefined)
      throw this.#createBadArgumentError(
        `unknown option \`${unknownOption}\``,
        suggestName(unknownOption, OPTION_NAMES),
      );
  }

  /** Returns the objects that match `where`, in stored order. */
  findMatches(): readonly VersionedObject[] {
    const whereClause = this.#requireObject("where", this.#options.where ?? {});
    const predicate = this.#compileWhere(whereClause);
    const indexedProp = Object.keys(whereClause).find(
      (name) => (name === "id" || this.#isScalar(name)) && !isObject(whereClause[name]),
    );
    const { name } = this.kind;
    if (indexedProp === undefined) {
      const allObjects = this.reader.listAll(name);
      return Object.keys(whereClause).length === 0 ? allObjects : allObjects.filter(predicate);
    }
    const key = normalizeOperand(this.kind, indexedProp, whereClause[indexedProp] ?? null);
    return this.reader.listByProp(name, indexedProp, key).filter(predicate);
  }

  sortObjects(objects: readonly VersionedObject[]): readonly VersionedObject[] {
    const sortEntries = Object.entries(this.#requireObject("orderBy", this.#options.orderBy ?? {}));
    if (sortEntries.length === 0) return objects;
    const columns = sortEntries.map(([name, direction]) => {
      if (direction !== "asc" && direction !== "desc")
        throw this.#createBadArgumentError(`orderBy.${name} must be "asc" or "desc"`);
      return {
        keys: objects.map(this.#createPropGetter(name)),
        sign: direction === "asc" ? 1 : -1,
      };
    });
    const compareIndexes = (a: number, b: number): number => {
      for (const { keys, sign } of columns) {
        const order = compareValues(keys[a] ?? null, keys[b] ?? null);
        if (order !== 0) return order * sign;
      }
      return 0;
    };
    return [...objects.keys()]
      .sort(compareIndexes)
      .map((index) => objects[index] as VersionedObject);
  }

  slicePage(objects: readonly VersionedObject[]): readonly VersionedObject[] {
    const [offset = 0, limit = Infinity] = [
      this.#getCountOption("offset"),
      this.#getCountOption("limit"),
    ];
    return offset === 0 && limit >= objects.length
      ? objects
      : objects.slice(offset, offset + limit);
  }

  /** Returns a function that converts an object to a row, with the members that `include` lists. */
  createProjection(): (object: VersionedObject) => Row {
    const { reader, kind } = this;
    const includedNames = this.#options.include ?? [];
    if (!isList(includedNames))
      throw this.#createBadArgumentError("include must be a list of names");
    if (includedNames.length === 0) return (object) => reader.getRow(object);
    const includeGetters = includedNames.map((name) => {
      if (typeof name !== "string")
        throw this.#createBadArgumentError("include must be a list of names");
      return [
        name,
        kind.links.has(name) ? this.#createLinkGetter(name) : this.#createPropGetter(name),
      ] as const;
    });
    return (object) => {
      const row = reader.copyRow(object);
      for (const [name, getValue] of includeGetters) row[name] = getValue(object);
      return row;
    };
  }

  #createLinkGetter(name: string): (object: VersionedObject) => Json {
    const { reader } = this;
    reader.getReadPolicy(this.kind.links.get(name)?.kind ?? "");
    return (object) => {
      const target = reader.getLink(object, name);
      if (target === null) return null;
      return "length" in target
        ? target.map((linkedObject) => reader.getRow(linkedObject))
        : reader.getRow(target);
    };
  }

  #createPropGetter(name: string): (object: VersionedObject) => Json {
    const { reader, kind } = this;
    if (name === "id") return (object) => object.id;
    if (!kind.props.has(name) && !kind.derived.has(name)) {
      const readPolicy = reader.getReadPolicy(kind.name);
      const knownProps = [...kind.props.keys(), ...kind.derived.keys()];
      throw createNoSuchMemberError(
        kind.name,
        name,
        knownProps.filter((propName) => readPolicy.canReferenceProp(propName)),
      );
    }
    reader.assertCanReferenceProp(kind.name, name);
    if (kind.props.has(name)) return (object) => reader.getProp(object, name);
    return (object) => reader.getDerived(object, name);
  }

  #compileWhere(whereClause: JsonObject): ObjectPredicate {
    const predicates = Object.entries(whereClause).map(([name, condition]): ObjectPredicate => {
      if (name !== "or" || this.kind.props.has(name) || this.kind.derived.has(name))
        return this.#compileCondition(name, condition);
      if (!isList(condition))
        throw this.#createBadArgumentError("where.or must be a list of conditions");
      const alternatives = condition.map((alternative) =>
        this.#compileWhere(this.#requireObject("each item of where.or", alternative)),
      );
      return (object) => alternatives.some((predicate) => predicate(object));
    });
    return (object) => predicates.every((predicate) => predicate(object));
  }

  #compileCondition(name: string, condition: Json): ObjectPredicate {
    const getValue = this.#createPropGetter(name);
    const isComparison = (key: string): boolean => getOwnProperty(COMPARISONS, key) !== undefined;
    if (
      !isObject(condition) ||
      (this.#isObjectTyped(name) && !Object.keys(condition).some(isComparison))
    ) {
      const value = normalizeOperand(this.kind, name, condition);
      return (object) => isJsonEqual(getValue(object), value);
    }
    const valuePredicates = Object.entries(condition).map(([key, operand]) => {
      const createPredicate = getOwnProperty(COMPARISONS, key);
      if (createPredicate === undefined) {
        throw this.#createBadArgumentError(
          `where.${name} has no comparison ${key}`,
          suggestName(key, Object.keys(COMPARISONS)),
        );
      }
      if (key === "in" && !isList(operand))
        throw this.#createBadArgumentError(`where.${name}.in must be a list`);
      return createPredicate(normalizeOperand(this.kind, name, operand));
    });
    return (object) => {
      const value = getValue(object);
      return valuePredicates.every((valuePredicate) => valuePredicate(value));
    };
  }

  #isObjectTyped(name: string): boolean {
    const type = this.kind.props.get(name) ?? this.kind.derived.get(name)?.type;
    return type?.type === "json" || type?.type === "props";
  }

  #isScalar(name: string): boolean {
    const type = this.kind.props.get(name)?.type;
    return type !== undefined && type !== "list" && !this.#isObjectTyped(name);
  }

  #getCountOption(name: string): number | undefined {
    const value = this.#options[name];
    if (value === undefined || (typeof value === "number" && Number.isInteger(value) && value >= 0))
      return value;
    throw this.#createBadArgumentError(
      `${name} must be a non-negative integer, but is ${formatValueForError(value)}`,
    );
  }

  #requireObject(label: string, value: unknown): JsonObject {
    if (isObject(value)) return value;
    throw this.#createBadArgumentError(`${label} must be an object`);
  }

  #createBadArgumentError(reason: string, fix?: string): Halt {
    const message = `Cannot read ${this.kind.name}: ${reason}.`;
    return new Halt("failed", { code: "bad-argument", message, ...(fix && { fix }) });
  }
}
