import type { Kind } from "../schema/definitions";
import type { Type } from "../schema/type";

/** The type of an expression: a declared type, or one with objects or `null` in it. */
export type ValueType =
  | Type
  | ({ readonly optional?: boolean } & (
      | { readonly type: "null" }
      | { readonly type: "object"; readonly kind: string }
      | { readonly type: "list"; readonly of: ValueType }
      | { readonly type: "props"; readonly props: ReadonlyMap<string, ValueType> }
    ));

/**
 * The names that an expression can use. A ref with `as` in a `props` type also exposes its object.
 */
export interface ExpressionScope {
  readonly kinds: ReadonlyMap<string, Kind>;
  readonly names: ReadonlyMap<string, ValueType>;
}

/** The names that are in scope in every Act. */
export const ACT_NAMES: ReadonlyMap<string, Type> = new Map<string, Type>([
  [
    "principal",
    {
      type: "props",
      props: new Map<string, Type>([
        ["name", { type: "string" }],
        ["role", { type: "string" }],
        ["attrs", { type: "json" }],
      ]),
    },
  ],
  ["now", { type: "datetime" }],
  ["today", { type: "date" }],
]);
