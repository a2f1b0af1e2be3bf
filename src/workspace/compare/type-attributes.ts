import { describeType, type Fields, type Json, type Type } from "../../kernel-sim";
import { toOpaqueValue, type Attributes } from "./attributes";
import type { NameMapping } from "./renames";

/** The keys of a `Type` that are not options: its label shows them, or they hold nested types. */
const STRUCTURAL_KEYS = new Set(["type", "optional", "values", "kind", "of", "props"]);

/**
 * Flattens `type`, so that a message names the option that changed.
 * @param path Locates a nested type or an input: `input.orderId`. Empty for a prop's own type.
 */
export function getTypeAttributes(
  type: Type | undefined,
  mapping: NameMapping,
  path = "",
): Attributes {
  if (type === undefined) return {};
  const options = Object.entries(type)
    .filter(([key]) => !STRUCTURAL_KEYS.has(key))
    .map(([key, value]: [string, Json]) => [
      path === "" ? key : `${key} of ${path}`,
      key === "description" || key === "was" ? toOpaqueValue(value) : value,
    ]);
  return {
    [path || "type"]: describeType(normalizeType(type, mapping)),
    ...Object.fromEntries(options),
    ...(type.type === "list" && getTypeAttributes(type.of, mapping, `${path || "type"}[]`)),
    ...(type.type === "props" && getFieldAttributes(type.props, mapping, path || "props")),
    // The label joins the values with " | ", which a value can contain.
    ...(type.type === "enum" &&
      type.values.some((value) => /[|?]/.test(value)) && {
        [`values of ${path || "type"}`]: type.values,
      }),
  };
}

export function getFieldAttributes(fields: Fields, mapping: NameMapping, path: string): Attributes {
  return Object.fromEntries(
    [...fields].flatMap(([name, type]) =>
      Object.entries(getTypeAttributes(type, mapping, `${path}.${name}`)),
    ),
  );
}

/** Returns `type` as its label needs it: with mapped kind names, and nested props sorted. */
function normalizeType(type: Type, mapping: NameMapping): Type {
  if (type.type === "ref") return { ...type, kind: mapping.mapKind(type.kind) };
  if (type.type === "list") return { ...type, of: normalizeType(type.of, mapping) };
  if (type.type !== "props") return type;
  return { ...type, props: new Map([...type.props].sort(([a], [b]) => (a < b ? -1 : 1))) };
}
