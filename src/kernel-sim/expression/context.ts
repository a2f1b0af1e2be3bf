import type { Json } from "../json";
import type { Limits } from "../limits";
import type { Row } from "../store/edit-set";

/** A reference to an object. It holds no props, so reads through it see all staged edits. */
export abstract class ObjectHandle {
  abstract readonly kind: string;
  abstract readonly id: string;
}

/** The result of an expression: JSON, with object handles at any depth. */
export type ExpressionValue =
  Json | ObjectHandle | readonly ExpressionValue[] | { readonly [key: string]: ExpressionValue };

/**
 * Reads objects with one caller's authority. Each method passes the seam and may throw a `Halt`.
 */
export interface ObjectReader {
  listAll(kind: string): readonly ObjectHandle[];
  /** Returns the objects whose stored `prop` equals `value`, using an index. */
  listByProp(
    kind: string,
    prop: string,
    value: string | number | boolean | null,
  ): readonly ObjectHandle[];
  /** Returns `null` if the object is missing or hidden; `get` throws instead. */
  find(kind: string, id: string): ObjectHandle | null;
  get(kind: string, id: string): ObjectHandle;
  /** Returns the target of a ref, such as an input's `as`. A hidden target is `denied`. */
  followRef(kind: string, id: string): ObjectHandle;
  getProp(object: ObjectHandle, name: string): Json;
  getDerived(object: ObjectHandle, name: string): Json;
  /**
   * Returns the derived prop `name` of each object of `listAll(kind)`. It is fast when few objects
   * have changed since the last call.
   */
  getDerivedColumn(kind: string, name: string): readonly Json[];
  getLink(object: ObjectHandle, name: string): ObjectHandle | null | readonly ObjectHandle[];
  /** Returns the object's id and the stored props that the caller may read. */
  getRow(object: ObjectHandle): Row;
  /** Called when an expression reads `today`, so that a cached value is valid only for that day. */
  today(): string;
  /** Called when an expression reads `now`; denied where there is no clock. */
  now(): string;
}

export interface ExpressionContext {
  readonly objects: ObjectReader;
  readonly limits: Limits;
}
