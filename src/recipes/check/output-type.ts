import type { Type, ValueType } from "../../kernel-sim";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";

/** Inferred types share subtrees, so a fully expanded type can be exponentially large. */
const MAX_TYPE_NODES = 500;

/**
 * Returns a declarable type that contains every value of `inferredType`. A ref becomes `string`, as
 * the Act may have deleted its object. An object becomes `json`, as roles see different props of
 * it, and so does a map with a key that cannot be declared.
 */
export function toOutputType(inferredType: ValueType): Type {
  let nodeCount = 0;
  const toDeclaredType = (type: ValueType): Type => ({
    ...toRequiredType(type),
    ...(type.optional && { optional: true }),
  });
  const toRequiredType = (type: ValueType): Type => {
    if (++nodeCount > MAX_TYPE_NODES) return { type: "json" };
    switch (type.type) {
      case "null":
      case "object":
        return { type: "json" };
      case "ref":
        return { type: "string" };
      case "enum":
        return { type: "enum", values: type.values };
      case "decimal":
        return { type: "decimal", scale: type.scale };
      case "list":
        return { type: "list", of: toDeclaredType(type.of) };
      case "props":
        if (![...type.props.keys()].every((key) => NAME_PATTERNS.any.pattern.test(key)))
          return { type: "json" };
        return {
          type: "props",
          props: new Map([...type.props].map(([key, propType]) => [key, toDeclaredType(propType)])),
        };
      default:
        return { type: type.type };
    }
  };
  return toDeclaredType(inferredType);
}
