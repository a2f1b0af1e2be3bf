import fc from "fast-check";
import { expect, test } from "vitest";
import { importOpenApi } from ".";
import { loadWorkspace } from "..";
import { Halt } from "../../kernel-sim";
import { getYamlValue } from "../../recipes/edits";

const MANIFEST_YAML = "format: 1\nname: Mine # stays\n";
const createJsonContent = (schema: unknown) => ({ content: { "application/json": { schema } } });
const createSchemaRef = (name: string) => ({ $ref: `#/components/schemas/${name}` });

function importDocument(paths: object, overrides: object = {}, options = {}) {
  const servers = [
    { url: "https://{region}.parcels.example/v1/", variables: { region: { default: "eu" } } },
  ];
  const document = {
    openapi: "3.0.3",
    info: { title: "Pärcels API" },
    servers,
    paths,
    ...overrides,
  };
  const result = importOpenApi(MANIFEST_YAML, "api.json", JSON.stringify(document), options);
  expect(loadWorkspace(new Map([["ringside.yaml", result.manifest]])).problems).toEqual([]);
  return { ...result, driver: getYamlValue(result.manifest, ["drivers", result.name]) };
}

test("an operation's parameters, body, response and API key become one op", () => {
  const { driver, manifest, secrets } = importDocument(
    {
      "/parcels/{parcel-id}": {
        parameters: [{ name: "parcel-id", in: "path", schema: { type: "string" } }],
        put: {
          operationId: "update_parcel",
          parameters: [{ name: "notify", in: "query", schema: { type: "boolean" } }],
          requestBody: createJsonContent(createSchemaRef("Parcel")),
          responses: { 200: createJsonContent(createSchemaRef("Parcel")) },
        },
      },
    },
    {
      security: [{ key: [] }],
      components: {
        securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } },
        schemas: {
          Parcel: {
            required: ["grams", "label"],
            properties: {
              label: { type: "string", readOnly: true, example: "=A1" },
              grams: { type: "integer", nullable: true },
              inside: createSchemaRef("Parcel"),
            },
          },
        },
      },
    },
  );
  expect(driver.ops.updateParcel).toEqual({
    effect: "write",
    input: { parcelId: "string", notify: "boolean?", grams: "integer?", inside: "json?" },
    output: { props: { label: "string", grams: "integer?", inside: "json?" } },
    http: {
      method: "PUT",
      url: "https://eu.parcels.example/v1/parcels/{parcelId}",
      headers: { "X-Key": "{secret.PARCELS_KEY}" },
      query: ["notify"],
    },
    mock: { label: "==A1", grams: 1, inside: {} },
  });
  expect(secrets).toEqual(["PARCELS_KEY"]);
  expect(manifest).toContain("# stays");
});

test("unsupported operations are reported, and external refs are not resolved", () => {
  const formBody = { content: { "multipart/form-data": {} } };
  const { ops, notes } = importDocument({
    "/a": {
      get: {},
      head: {},
      post: { requestBody: formBody },
      put: { requestBody: { ...formBody, required: true } },
    },
    "/b": { get: { responses: { 200: createJsonContent({ $ref: "./other.yaml#/Thing" }) } } },
    "/c": { $ref: "./c.yaml" },
    "/d": { get: { responses: { 200: { content: { "text/csv": {} } } } } },
  });
  expect(ops).toEqual(["getA", "postA", "getD"]);
  expect(notes.map((note) => note.message)).toEqual([
    "/c is skipped: it refers to ./c.yaml, which is not in this file.",
    "headA (HEAD /a) is skipped: a driver cannot send HEAD.",
    "postA (POST /a) is imported without its multipart/form-data body.",
    "putA (PUT /a) is skipped: a driver cannot send its multipart/form-data body.",
    "getB (GET /b) is skipped: it refers to ./other.yaml#/Thing, which is in another file.",
    "getD (GET /d) is imported without its text/csv response.",
  ]);
});

test("client credentials become the driver's oauth", () => {
  const oauthFlows = { clientCredentials: { tokenUrl: "/token", scopes: { ship: "" } } };
  const overrides = {
    security: [{ in: [] }],
    components: { securitySchemes: { in: { type: "oauth2", flows: oauthFlows } } },
  };
  const otherServerPathItem = { servers: [{ url: "https://other.example" }], get: {} };
  const { driver, notes } = importDocument(
    { "/a": { get: {} }, "/b": otherServerPathItem },
    overrides,
  );
  expect(notes).toMatchObject([{ message: expect.stringMatching(/^getB .*token URL differs/) }]);
  expect(driver.oauth).toEqual({
    tokenUrl: "https://eu.parcels.example/token",
    clientId: "{secret.PARCELS_CLIENT_ID}",
    clientSecret: "{secret.PARCELS_CLIENT_SECRET}",
    scope: "ship",
  });
});

test("a relative server URL requires the server option", () => {
  const overrides = { servers: [{ url: "/v2" }] };
  expect(() => importDocument({ "/a": { get: {} } }, overrides)).toThrow(
    "/v2 is not a valid absolute server URL.",
  );
  const { driver } = importDocument({ "/a": { get: {} } }, overrides, {
    server: "https://my.example/v2",
  });
  expect(driver.ops.getA.http.url).toBe("https://my.example/v2/a");
});

test("shared schemas do not expand exponentially", () => {
  const createLevelSchema = (depth: number) => ({
    allOf: [createSchemaRef(`L${depth + 1}`), createSchemaRef(`L${depth + 1}`)],
    properties: Object.fromEntries(
      "abcdefghij".split("").map((key) => [key, createSchemaRef(`L${depth + 1}`)]),
    ),
  });
  const schemas = Object.fromEntries(
    Array.from({ length: 40 }, (_, depth) => [`L${depth}`, createLevelSchema(depth)]),
  );
  const paths = { "/a": { get: { responses: { 200: createJsonContent(createSchemaRef("L0")) } } } };
  const { manifest } = importDocument(paths, {
    components: { schemas: { ...schemas, L40: createSchemaRef("L0") } },
  });
  expect(manifest.length).toBeLessThan(100_000);
});

test("any document yields a driver that loads, or a problem", () => {
  const keys =
    "type properties items allOf oneOf enum required name in schema content application/json 200 $ref __proto__";
  const values = [
    "string",
    "array",
    "object",
    "null",
    "query",
    "path",
    "header",
    "#/paths",
    "{x}",
    true,
    1,
    null,
  ];
  const arbitraryNode = fc.anything({
    key: fc.constantFrom(...keys.split(" ")),
    values: [fc.constantFrom(...values)],
    maxDepth: 4,
  });
  const operationArbitrary = fc.record({
    parameters: fc.array(arbitraryNode),
    requestBody: arbitraryNode.map(createJsonContent),
    responses: arbitraryNode,
  });
  fc.assert(
    fc.property(operationArbitrary, (postOperation) => {
      try {
        importDocument({ "/a": { post: postOperation } });
      } catch (error) {
        if (!(error instanceof Halt)) throw error;
      }
    }),
    { numRuns: 200 },
  );
});

test("a title that is a reserved name gets a suffix", () => {
  expect(importDocument({ "/a": { get: {} } }, { info: { title: "History API" } }).name).toBe(
    "historyApi",
  );
});
