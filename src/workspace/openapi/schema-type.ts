import type { Json, Type } from "../../kernel-sim";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";
import {
  toNode,
  toNodeList,
  requireResolvedNode,
  toNonEmptyString,
  type OpenApiNode,
} from "./document";

/**
 * Beyond these limits a value has type `json`, so that shared schemas cannot expand exponentially.
 */
const MAX_DEPTH = 5;
const MAX_SCHEMAS = 300;

const JSON_TYPE: Type = { type: "json" };

/** Converts a JSON Schema to a type. Falls back to `json` if no type matches exactly. */
export function convertSchemaToType(schema: unknown, direction: "input" | "output"): Type {
  let remainingSchemas = MAX_SCHEMAS;

  /** Merges `allOf`, and a `oneOf` or `anyOf` of one schema and null, into a single schema. */
  const flattenSchema = (rawSchema: unknown): OpenApiNode => {
    const ownSchema = requireResolvedNode(rawSchema);
    if (--remainingSchemas < 0) return {};
    const variants = toNodeList(ownSchema.oneOf ?? ownSchema.anyOf);
    const nonNullChoices = variants.filter((variant) => variant.type !== "null");
    if (nonNullChoices.length > 1) return {};
    const subschemas = [
      ...[...toNodeList(ownSchema.allOf), ...nonNullChoices].map(flattenSchema),
      ownSchema,
    ];
    if (subschemas.length === 1) return ownSchema;
    return {
      ...Object.fromEntries(subschemas.flatMap((subschema) => Object.entries(subschema))),
      ...(nonNullChoices.length < variants.length && { nullable: true }),
      properties: Object.fromEntries(
        subschemas.flatMap((subschema) => Object.entries(toNode(subschema.properties))),
      ),
      required: subschemas.flatMap((subschema) => subschema.required ?? []),
    };
  };

  const convertSchema = (rawSchema: unknown, ancestors: readonly unknown[]): Type => {
    const flatSchema = flattenSchema(rawSchema);
    const typeNames = [flatSchema.type].flat();
    const [name, ...otherTypeNames] = typeNames.filter((typeName) => typeName !== "null");
    const type =
      otherTypeNames.length > 0 ? JSON_TYPE : convertNonNullSchema(name, flatSchema, ancestors);
    return flatSchema.nullable === true || typeNames.includes("null")
      ? { ...type, optional: true }
      : type;
  };

  const convertNonNullSchema = (
    name: unknown,
    flatSchema: OpenApiNode,
    ancestors: readonly unknown[],
  ): Type => {
    if (name === "string") return convertStringSchema(flatSchema, direction);
    if (name === "integer" || name === "number" || name === "boolean") return { type: name };
    const childSchemas = flatSchema.properties ?? flatSchema.items;
    if (ancestors.length >= MAX_DEPTH || ancestors.includes(childSchemas)) return JSON_TYPE;
    if (name === "array")
      return { type: "list", of: convertSchema(flatSchema.items, [...ancestors, childSchemas]) };

    const propertyEntries = Object.entries(toNode(flatSchema.properties));
    const hasValidPropNames = propertyEntries.every(([prop]) =>
      NAME_PATTERNS.any.pattern.test(prop),
    );
    if (propertyEntries.length === 0 || !hasValidPropNames) return JSON_TYPE;
    const requiredProps = new Set([flatSchema.required].flat());
    const props = propertyEntries
      .filter(
        ([, value]) => toNode(value)[direction === "input" ? "readOnly" : "writeOnly"] !== true,
      )
      .map(([prop, value]): [string, Type] => {
        const type = convertSchema(value, [...ancestors, childSchemas]);
        return [prop, requiredProps.has(prop) ? type : { ...type, optional: true }];
      });
    return { type: "props", props: new Map(props) };
  };

  return convertSchema(schema, []);
}

function convertStringSchema(schema: OpenApiNode, direction: "input" | "output"): Type {
  const values = [schema.enum].flat().filter((value) => typeof value === "string");
  if (values.length > 0) return { type: "enum", values: [...new Set(values)] };
  if (schema.format === "date") return { type: "date" };
  // A response may have any UTC offset, which a datetime cannot store.
  return { type: schema.format === "date-time" && direction === "input" ? "datetime" : "string" };
}

/** Builds a mock result of `type`, using the schema's examples where they match. */
export function buildMockValue(type: Type, rawSchema: unknown, name = "text"): Json {
  const schema = toNode(rawSchema);
  const example: unknown = [schema.examples, schema.example, schema.default].flat().find(Boolean);
  switch (type.type) {
    case "string":
      // In a mock, a leading = starts an expression, and == escapes it.
      return (toNonEmptyString(example) ?? name).replace(/^=/, "==");
    case "integer":
    case "number":
      return Number.isSafeInteger(example) ? (example as number) : 1;
    case "boolean":
      return true;
    case "date":
      return "=today";
    case "enum":
      return (type.values[0] ?? "").replace(/^=/, "==");
    case "list":
      return [buildMockValue(type.of, schema.items, name)];
    case "props": {
      const properties = toNode(schema.properties);
      const props = [...type.props].map(([prop, propType]) => [
        prop,
        buildMockValue(propType, properties[prop], prop),
      ]);
      return Object.fromEntries(props) as Json;
    }
    default:
      return {};
  }
}
