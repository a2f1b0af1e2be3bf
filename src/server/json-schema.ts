import type { Fields, Type } from "../kernel-sim";

export type JsonSchemaObject = Readonly<Record<string, unknown>>;

/** Converts a declared type to JSON Schema 2020-12. */
export function toJsonSchema(type: Type): JsonSchemaObject {
  const schema = buildNonNullSchema(type);
  const { description = schema.description } = type;
  return {
    ...(type.optional ? { anyOf: [schema, { type: "null" }] } : schema),
    description,
    default: type.default,
  };
}

export function buildObjectSchema(fields: Fields): JsonSchemaObject {
  const entries = [...fields];
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, type]) => [name, toJsonSchema(type)])),
    required: entries.flatMap(([name, type]) =>
      type.optional || type.default !== undefined ? [] : [name],
    ),
    additionalProperties: false,
  };
}

function buildNonNullSchema(type: Type): JsonSchemaObject {
  switch (type.type) {
    case "json":
      return {};
    case "boolean":
      return { type: "boolean" };
    case "string":
      return { type: "string", pattern: type.pattern };
    case "date":
      return { type: "string", format: "date" };
    case "datetime":
      return { type: "string", format: "date-time" };
    case "number":
    case "integer":
      return { type: type.type, minimum: type.min, maximum: type.max };
    case "decimal":
      // `multipleOf` is not used: floating-point error makes validators reject 0.07 for a step of
      // 0.01.
      return {
        type: "number",
        minimum: type.min,
        maximum: type.max,
        description: `At most ${type.scale} decimal places.`,
      };
    case "enum":
      return { type: "string", enum: type.values };
    case "list":
      return { type: "array", items: toJsonSchema(type.of) };
    case "props":
      return buildObjectSchema(type.props);
    case "ref":
      return { type: "string", description: `The id of one ${type.kind}.` };
  }
}
