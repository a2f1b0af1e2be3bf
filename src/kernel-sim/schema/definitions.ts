import type { Json, JsonObject } from "../json";
import type { Limits } from "../limits";
import type { SourceLocation } from "../problem";
import type { Fields, Type } from "./type";

/** A workspace's declarations. Plain data only, so that it can be sent to a worker. */
export interface Definitions {
  readonly name: string;
  readonly description?: string;
  readonly kinds: ReadonlyMap<string, Kind>;
  readonly functions: ReadonlyMap<string, FunctionDefinition>;
  readonly actions: ReadonlyMap<string, Action>;
  readonly drivers: ReadonlyMap<string, Driver>;
  /** Every driver's ops, by capability name: `carrier.book`. */
  readonly ops: ReadonlyMap<string, Op>;
  readonly roles: ReadonlyMap<string, Role>;
  /** The declared principals, excluding the built-in `owner`. */
  readonly principals: ReadonlyMap<string, Principal>;
  readonly limits: Partial<Limits>;
  /** Removed kinds, whose applied edits are ignored. */
  readonly dropped?: readonly string[];
}

interface NamedDefinition {
  readonly name: string;
  readonly description?: string;
  readonly location?: SourceLocation;
}

/** The text of an expression. `location` is that of its first character. */
export interface ExpressionSource {
  readonly text: string;
  readonly location?: SourceLocation;
  /**
   * The file's text from `location` on, if it differs from `text` through folded lines or escapes.
   */
  readonly rawText?: string;
}

/** A value in which each string that starts with `=` is an expression. */
export interface Template {
  readonly value: Json;
  readonly location?: SourceLocation;
  /**
   * The location of each string's first character, keyed by its dot-joined path; `""` is the root.
   */
  readonly locations?: ReadonlyMap<string, SourceLocation>;
  /** Like `ExpressionSource.rawText`, with the same keys as `locations`. */
  readonly rawTexts?: ReadonlyMap<string, string>;
}

export interface Kind extends NamedDefinition {
  /** The stored props, excluding `id`. */
  readonly props: Fields;
  readonly derived: ReadonlyMap<string, DerivedProp>;
  readonly links: ReadonlyMap<string, Link>;
  /**
   * The props whose values, joined with "/", form the id. Empty unless every key column is a prop.
   */
  readonly keyProps: readonly string[];
  readonly unique: readonly (readonly string[])[];
  readonly validate: readonly Validation[];
  readonly was: readonly string[];
  readonly dropped: readonly string[];
  readonly data?: DataSource;
}

export interface DataSource {
  readonly file: string;
  readonly key: readonly string[];
  readonly dateOrder?: "dmy" | "mdy";
  readonly decimalMark?: "." | ",";
}

export type DerivedProp = NamedDefinition & { readonly type: Type } & (
    { readonly expr: ExpressionSource } | { readonly function: string }
  );

/**
 * A relation from one object to others: along its own ref (`as`), or back along theirs (`inverse`).
 */
export interface Link {
  readonly name: string;
  /** The target kind. */
  readonly kind: string;
  /** The ref prop: on this kind, or on the target kind if `inverse` is true. */
  readonly prop: string;
  readonly inverse: boolean;
  /** Whether following the link returns a list: an inverse, or `as` on a list of refs. */
  readonly many: boolean;
  readonly optional: boolean;
}

export type Validation =
  | { readonly require: ExpressionSource; readonly else?: Template; readonly field?: string }
  | { readonly function: string; readonly location?: SourceLocation };

export interface FunctionDefinition extends NamedDefinition {
  /** The module whose default export is the Function: `functions/NAME.ts`. */
  readonly file: string;
  /** The module's text, for a shell block, which has no workspace file. */
  readonly source?: string;
  readonly input: Fields;
  readonly output?: Type;
  /** With patterns expanded. */
  readonly caps: readonly string[];
  readonly pure: boolean;
}

export interface Action extends NamedDefinition {
  readonly body: { readonly function: string } | { readonly recipe: string };
  /** The input of the Function or the recipe. */
  readonly input: Fields;
  readonly output?: Type;
  /** The capabilities that the Function declares, or those inferred from the recipe. */
  readonly caps: readonly string[];
  /** Every Function that the body and the validations can run, including through other Actions. */
  readonly functions: readonly string[];
  readonly validate: readonly Validation[];
  readonly versioned: boolean;
}

export interface Driver extends NamedDefinition {
  /**
   * OAuth 2 client credentials. `clientId` and `clientSecret` may have `{secret.NAME}`
   * placeholders.
   */
  readonly oauth?: {
    readonly tokenUrl: string;
    readonly clientId: string;
    readonly clientSecret: string;
    readonly scope?: string;
  };
}

/** One operation of a driver; its name is its capability. */
export interface Op extends NamedDefinition {
  readonly driver: string;
  readonly effect: "read" | "write";
  readonly input: Fields;
  readonly output?: Type;
  readonly http?: HttpBinding;
  readonly mock?: Template;
  /**
   * Evaluates to `{ status, message, body, when }`. The mock fails with it unless `when` is false.
   */
  readonly mockError?: Template;
  readonly idempotencyKey?: string;
  readonly retry?: {
    readonly on: readonly number[];
    readonly times: number;
    readonly delay: number;
  };
  readonly concurrency?: number;
}

export interface HttpBinding {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly url: string;
  /** Values may have `{input}` and `{secret.NAME}` placeholders. */
  readonly headers: ReadonlyMap<string, string>;
  /** Inputs that are sent in the query string even though the method has a body. */
  readonly query?: readonly string[];
  /** The input that is sent as the whole body. */
  readonly body?: string;
  /** Maps an output prop's name to the response header that supplies it. */
  readonly responseHeaders?: ReadonlyMap<string, string>;
  /** The output prop that receives the whole response body, for a list that comes with headers. */
  readonly responseBody?: string;
}

export interface Role extends NamedDefinition {
  /** Action names, capabilities and unexpanded patterns. */
  readonly exports: readonly string[];
  readonly grants: readonly Grant[];
  readonly mocks: ReadonlyMap<string, Template>;
}

export interface Grant {
  /** A capability or a pattern. */
  readonly allow: string;
  readonly where?: ExpressionSource;
  readonly props?: readonly string[];
  readonly else?: Template;
  readonly location?: SourceLocation;
}

export interface Principal extends NamedDefinition {
  readonly role: string;
  readonly attrs: JsonObject;
}
