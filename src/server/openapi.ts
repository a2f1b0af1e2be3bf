import { buildExportedDefinitions } from "../host/shell";
import { OUTCOMES, type Action, type Definitions } from "../kernel-sim";
import { buildObjectSchema, toJsonSchema, type JsonSchemaObject } from "./json-schema";
import { PROTOCOL_VERSION } from "./protocol";

const STRING_SCHEMA = { type: "string" };
const buildSchemaRef = (name: string): JsonSchemaObject => ({
  $ref: `#/components/schemas/${name}`,
});
const buildArraySchema = (items: JsonSchemaObject): JsonSchemaObject => ({ type: "array", items });
const buildJsonContent = (schema: JsonSchemaObject): JsonSchemaObject => ({
  "application/json": { schema },
});
const buildPropertiesSchema = (
  properties: Record<string, JsonSchemaObject>,
  requiredNames = Object.keys(properties),
): JsonSchemaObject => ({
  type: "object",
  properties,
  required: requiredNames,
});

const OUTCOME_SCHEMA = { type: "string", enum: OUTCOMES };
const ROW_SCHEMA = { type: ["object", "null"] };
const ID_PARAMETER = { name: "id", in: "path", required: true, schema: STRING_SCHEMA };

/** These names contain a dot, so they cannot collide with a kind name. */
const SYSTEM_SCHEMAS = {
  "sys.Problem": buildPropertiesSchema(
    {
      code: STRING_SCHEMA,
      message: STRING_SCHEMA,
      fix: STRING_SCHEMA,
      field: STRING_SCHEMA,
      file: STRING_SCHEMA,
      line: { type: "integer" },
      column: { type: "integer" },
    },
    ["code", "message"],
  ),
  "sys.Failure": buildPropertiesSchema({
    outcome: OUTCOME_SCHEMA,
    errors: buildArraySchema(buildSchemaRef("sys.Problem")),
  }),
  "sys.Record": buildPropertiesSchema({
    id: STRING_SCHEMA,
    action: STRING_SCHEMA,
    input: {},
    principal: STRING_SCHEMA,
    time: { type: "string", format: "date-time" },
    outcome: OUTCOME_SCHEMA,
    applied: { type: "boolean" },
    value: {},
    calls: buildArraySchema(
      buildPropertiesSchema({ op: STRING_SCHEMA, input: {}, output: {}, mode: STRING_SCHEMA }, [
        "op",
        "input",
        "mode",
      ]),
    ),
    edits: buildArraySchema(
      buildPropertiesSchema({
        kind: STRING_SCHEMA,
        id: STRING_SCHEMA,
        before: ROW_SCHEMA,
        after: ROW_SCHEMA,
      }),
    ),
    logs: buildArraySchema(buildPropertiesSchema({ level: STRING_SCHEMA, text: STRING_SCHEMA })),
  }),
};

const SHARED_PATHS = {
  "/sys/apply/{id}": {
    post: {
      operationId: "sys.apply",
      summary:
        "Commits a preview without repeating its Calls. Applying it twice returns the first commit.",
      parameters: [ID_PARAMETER],
      responses: buildResponses("The applied record.", buildSchemaRef("sys.Record")),
    },
  },
  "/sys/query": {
    post: {
      operationId: "sys.query",
      summary: "Evaluates a CEL expression over the kinds that you can read.",
      requestBody: {
        required: true,
        content: buildJsonContent(
          buildPropertiesSchema(
            { expression: STRING_SCHEMA, at: { type: ["string", "integer"] } },
            ["expression"],
          ),
        ),
      },
      responses: buildResponses(
        "The value of the expression.",
        buildPropertiesSchema({ value: {} }),
      ),
    },
  },
  "/sys/records": {
    get: {
      operationId: "sys.records",
      summary: "Your own Acts, newest first. Pass `next` as `after` for the following page.",
      parameters: [
        { name: "limit", in: "query", schema: { type: "integer", minimum: 1, maximum: 1000 } },
        { name: "after", in: "query", schema: STRING_SCHEMA },
        { name: "action", in: "query", schema: STRING_SCHEMA },
      ],
      responses: buildResponses(
        "One page of records.",
        buildPropertiesSchema(
          {
            records: buildArraySchema(
              buildPropertiesSchema({
                id: STRING_SCHEMA,
                action: STRING_SCHEMA,
                time: STRING_SCHEMA,
                outcome: OUTCOME_SCHEMA,
              }),
            ),
            next: STRING_SCHEMA,
          },
          ["records"],
        ),
      ),
    },
  },
  "/sys/records/{id}": {
    get: {
      operationId: "sys.record",
      summary: "One record, with data that you may not read redacted.",
      parameters: [ID_PARAMETER],
      responses: buildResponses("The record.", buildSchemaRef("sys.Record")),
    },
  },
};

/** Builds the OpenAPI document for `principal`. It describes only that principal's exports. */
export function buildOpenApiDocument(
  definitions: Definitions,
  principal: string,
): JsonSchemaObject {
  const { actions, kinds, capabilities } = buildExportedDefinitions(definitions, principal);
  const kindSchemas = [...kinds.values()]
    .filter(({ name }) => capabilities.has(`${name}.read`))
    .map(({ name, description, props }) => [
      name,
      { ...buildObjectSchema(new Map([["id", { type: "string" }], ...props])), description },
    ]);
  return {
    openapi: "3.1.0",
    info: {
      title: definitions.name,
      description: definitions.description,
      version: String(PROTOCOL_VERSION),
    },
    security: [{ token: [] }],
    paths: {
      ...Object.fromEntries(
        actions.map((action) => [
          `/sys/act/${action.name}`,
          { post: buildActionOperation(action) },
        ]),
      ),
      ...SHARED_PATHS,
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { ...SYSTEM_SCHEMAS, ...Object.fromEntries(kindSchemas) },
    },
  };
}

function buildActionOperation({ name, description, input, output }: Action): JsonSchemaObject {
  const value = output ? toJsonSchema(output) : {};
  return {
    operationId: name,
    summary: description,
    parameters: [
      {
        name: "apply",
        in: "query",
        description: "Commit immediately instead of previewing.",
        schema: { type: "boolean", default: false },
      },
      {
        name: "Idempotency-Key",
        in: "header",
        description:
          "Required with apply=true. A retry with the same key returns the first commit.",
        schema: { type: "string", maxLength: 255 },
      },
    ],
    requestBody: { content: buildJsonContent(buildObjectSchema(input)) },
    responses: buildResponses("The Act's record.", {
      allOf: [buildSchemaRef("sys.Record"), buildPropertiesSchema({ value })],
    }),
  };
}

function buildResponses(description: string, schema: JsonSchemaObject): JsonSchemaObject {
  return {
    200: { description, content: buildJsonContent(schema) },
    default: {
      description: "Any other outcome, with its errors.",
      content: buildJsonContent(buildSchemaRef("sys.Failure")),
    },
  };
}
