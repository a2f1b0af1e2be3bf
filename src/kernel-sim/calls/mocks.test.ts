import { expect, test } from "vitest";
import { loadWorkspace } from "../../workspace";
import { callAndWait, RUN_ACTION_YAML, createTestWorkspace } from "../testing/test-workspace";

const buildDriverYaml = (opYaml: string) => `
drivers:
  net:
    ops:
      get: { input: { bad: "boolean?" }, output: { props: { text: string } }, ${opYaml} }
`;

const loadManifest = (manifest: string) =>
  loadWorkspace(new Map([["ringside.yaml", `format: 1\n${manifest}`]]));

test.each([
  ["503", { error: { status: 503 } }],
  ["{ message: busy, body: [1] }", { error: { status: 500, message: "busy", body: [1] } }],
  [`"=input.bad == null ? {'status': 429} : null"`, { error: { status: 429 } }],
  ["{ status: 503, when: =input.bad }", { output: { text: "fine" } }],
])("mockError: %s", async (mockErrorYaml, expectedResult) => {
  const { preview } = createTestWorkspace(
    buildDriverYaml(`mock: { text: fine }, mockError: ${mockErrorYaml}`) + RUN_ACTION_YAML,
  );
  expect((await preview((sys) => callAndWait(sys, "net.get"))).value).toMatchObject(expectedResult);
});

test.each([
  ["busy", "type-mismatch"],
  ["{ code: 503 }", "unknown-field"],
  ["{ status: 5030 }", "value-does-not-fit"],
  ["{ when: input.bad == true }", "type-mismatch"],
])("mockError: %s is an error, and is not ignored", (mockErrorYaml, code) => {
  expect(loadManifest(buildDriverYaml(`mockError: ${mockErrorYaml}`)).fatal).toMatchObject([
    { code, line: 6 },
  ]);
});

test("a mock that does not match its op's output type is reported, but is not fatal", () => {
  const roleYaml = "roles: { r: { mocks: { net.get: { txt: a } } } }";
  const { problems, fatal } = loadManifest(
    buildDriverYaml("mock: { text: 5, extra: 1 }") + roleYaml,
  );
  expect(problems.map(({ message }) => message)).toEqual([
    "The mock of net.get: 5 has type integer, but string is expected.",
    "The mock of net.get: Required field `text` is missing.",
  ]);
  expect(fatal).toEqual([]);
});
