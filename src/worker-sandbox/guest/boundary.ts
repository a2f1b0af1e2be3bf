import { Halt, createLimitError, MAX_NESTING, type Json, type Limits } from "../../kernel-sim";

export const LIST_MARKER = Symbol("list");
export const OBJECT_MARKER = Symbol("object");

/**
 * A value that JSON cannot represent. `name` is its class or type, such as `Date` or `function`.
 */
export class NonJsonValue {
  constructor(readonly name: string) {}
}

export type PeekResult =
  | null
  | undefined
  | boolean
  | number
  | string
  | typeof LIST_MARKER
  | typeof OBJECT_MARKER
  | NonJsonValue;

/**
 * Classifies an object by its `getClassName` result. Only `Object` and `Array` can leave the guest.
 */
export function classifyObject(name: string): PeekResult {
  return name === "Object"
    ? OBJECT_MARKER
    : name === "Array"
      ? LIST_MARKER
      : new NonJsonValue(name);
}

/** Reads the values of one engine. Two `V`s are equal if they refer to the same guest value. */
export interface GuestValueReader<V> {
  peek(value: V): PeekResult;
  getLength(guestArray: V): number;
  getItem(guestArray: V, index: number): V;
  /** Visits the own enumerable props of `object`, in order. */
  forEachProp(object: V, visitProp: (key: string, value: V) => void): void;
  /** Releases a value obtained from `getItem` or `forEachProp`. */
  release(value: V): void;
}

const FIXES_BY_TYPE: Readonly<Record<string, string>> = {
  Date: "Use date.toISOString().",
  Map: "Use Object.fromEntries(map).",
  Set: "Use [...set].",
  bigint: "Use String(value), or Number(value) if it is small.",
  Promise: "Await it first. A pure Function cannot be async.",
};

/**
 * Copies a value out of a guest as JSON, or throws a `not-json` Halt with the path of the invalid
 * part.
 */
export class JsonExporter<V> {
  /** A lower bound on the length of the JSON text copied so far. */
  size = 0;
  readonly #reader: GuestValueReader<V>;
  readonly #limits: Limits;
  readonly #path: (string | number)[];
  readonly #parents: V[] = [];

  constructor(reader: GuestValueReader<V>, rootName: string, limits: Limits) {
    this.#reader = reader;
    this.#limits = limits;
    this.#path = [rootName];
  }

  copy(value: V): Json | undefined {
    const peekResult = this.#reader.peek(value);
    this.size += typeof peekResult === "string" ? peekResult.length + 2 : 1;
    if (this.size > this.#limits.output) throw createLimitError("output", this.#limits);
    if (typeof peekResult === "number") return this.#copyNumber(peekResult);
    if (peekResult instanceof NonJsonValue) {
      const article = /^[aeio]/i.test(peekResult.name) ? "an" : "a";
      const fix = Object.hasOwn(FIXES_BY_TYPE, peekResult.name)
        ? FIXES_BY_TYPE[peekResult.name]
        : undefined;
      throw this.#createNotJsonError(
        `is ${article} ${peekResult.name}, which JSON cannot hold`,
        fix,
      );
    }
    if (typeof peekResult !== "symbol") return peekResult;

    if (this.#parents.includes(value))
      throw this.#createNotJsonError("contains itself", "Refer to it by id.");
    if (this.#parents.push(value) > MAX_NESTING) {
      this.#path.length = 4;
      throw this.#createNotJsonError(
        `nests more than ${MAX_NESTING} deep`,
        "Flatten it into a list.",
      );
    }
    const copiedValue =
      peekResult === LIST_MARKER ? this.#copyList(value) : this.#copyObject(value);
    this.#parents.pop();
    return copiedValue;
  }

  #copyNumber(value: number): number {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value === 0 ? 0 : value;
    if (Number.isFinite(value)) {
      throw this.#createNotJsonError(
        `is ${value}, too large to be exact`,
        "Use a string for a number of this size.",
      );
    }
    throw this.#createNotJsonError(
      `is ${value}, which JSON cannot hold`,
      "Check the arithmetic, or use null.",
    );
  }

  #copyList(guestArray: V): Json {
    const copiedItems: Json[] = [];
    for (
      let index = 0, itemCount = this.#reader.getLength(guestArray);
      index < itemCount;
      index++
    ) {
      const item = this.#copyMember(index, this.#reader.getItem(guestArray, index));
      if (item === undefined) {
        this.#path.push(index);
        throw this.#createNotJsonError(
          "is undefined, which a list cannot hold",
          "Use null, or omit the item.",
        );
      }
      copiedItems.push(item);
    }
    return copiedItems;
  }

  #copyObject(object: V): Json {
    let copiedObject: Record<string, Json> = {};
    this.#reader.forEachProp(object, (key, value) => {
      const copiedMember = this.#copyMember(key, value);
      if (copiedMember === undefined) return;
      this.size += key.length + 3;
      // Assigning to `__proto__` would set the prototype; a computed key defines a prop.
      if (key === "__proto__") copiedObject = { ...copiedObject, [key]: copiedMember };
      else copiedObject[key] = copiedMember;
    });
    return copiedObject;
  }

  #copyMember(key: string | number, value: V): Json | undefined {
    this.#path.push(key);
    const copiedValue = this.copy(value);
    this.#path.pop();
    this.#reader.release(value);
    return copiedValue;
  }

  #createNotJsonError(
    reason: string,
    fix = "Use plain objects, arrays, strings, numbers, booleans and null.",
  ): Halt {
    const pathSegments = this.#path.map((key) =>
      typeof key === "number" ? `[${key}]` : `.${key}`,
    );
    const path = pathSegments.join("").slice(1, 200);
    return new Halt("failed", { code: "not-json", message: `${path} ${reason}.`, fix });
  }
}

export function createUnreadableValueError(): Halt {
  return new Halt("failed", {
    code: "not-json",
    message: "A getter or a proxy threw while a value was being read.",
    fix: "Pass plain data.",
  });
}
