import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadWorkspace } from "../../src/workspace";
import { importOpenApi } from "../../src/workspace/openapi";

const readPetstoreFile = (name: string) => readFileSync(`../shared/data/petstore/${name}`, "utf8");

test("imports 19 ops from the Petstore document, and reports the one unsupported request body", () => {
  const serverUrl = "https://petstore.example/v3";
  const result = importOpenApi("format: 1\n", "openapi.yaml", readPetstoreFile("openapi.yaml"), {
    server: serverUrl,
  });
  const { definitions, problems } = loadWorkspace(new Map([["ringside.yaml", result.manifest]]));

  expect(problems).toEqual([]);
  expect(definitions.ops.size).toBe(19);
  for (const { operationId, method, path } of JSON.parse(readPetstoreFile("answers.json"))
    .operations) {
    const { http } = definitions.ops.get(`petstore.${operationId}`);
    expect(http).toMatchObject({ method, url: serverUrl + path });
  }
  expect(result.notes.map((note) => note.message)).toEqual([
    "uploadFile (POST /pet/{petId}/uploadImage) is imported without its application/octet-stream body.",
  ]);
});
