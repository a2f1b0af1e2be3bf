import type { Json } from "../json";

interface TypeOptions {
  readonly optional?: boolean;
  readonly default?: Json;
  readonly description?: string;
  /** The data file's column, if its header differs from the prop's name. */
  readonly column?: string;
  /** Names that this prop had when earlier Acts were applied. */
  readonly was?: readonly string[];
}

interface NumericRange {
  readonly min?: number;
  readonly max?: number;
}

/** A declared type, normalized to the long form. */
export type Type = TypeOptions &
  (
    | { readonly type: "boolean" | "json" | "date" | "datetime" }
    | { readonly type: "string"; readonly pattern?: string }
    | ({ readonly type: "number" | "integer" } & NumericRange)
    | ({ readonly type: "decimal"; readonly scale: number } & NumericRange)
    | { readonly type: "enum"; readonly values: readonly string[] }
    | { readonly type: "list"; readonly of: Type }
    | { readonly type: "props"; readonly props: Fields }
    | {
        readonly type: "ref";
        readonly kind: string;
        readonly as?: string;
        readonly inverse?: string;
      }
  );

/** Types by name, in declaration order. */
export type Fields = ReadonlyMap<string, Type>;

/** A short name for a type, for messages and labels: `list of Order ids`, `date?`. */
export function describeType(type: Type): string {
  return describeBaseType(type) + (type.optional ? "?" : "");
}

function describeBaseType(type: Type): string {
  switch (type.type) {
    case "enum":
      return type.values.join(" | ");
    case "list":
      return `list of ${describeType(type.of)}`;
    case "props":
      return `{ ${[...type.props.keys()].join(", ")} }`;
    case "ref":
      return `${type.kind} id`;
    default:
      return type.type;
  }
}
