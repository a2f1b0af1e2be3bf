import { expect, test } from "vitest";
import { describeBundleData, assertNoSecrets, stripData } from ".";
import { loadWorkspace, readData } from "..";
import { EXAMPLES, FIRST_EXAMPLE } from "../examples";

test.each(EXAMPLES)("$name is still a valid workspace with its data removed", async ({ load }) => {
  const files = stripData((await load()).files);
  const { definitions, problems } = loadWorkspace(files);
  expect([...problems, ...readData(definitions, files).problems]).toEqual([]);
  expect(describeBundleData({ files })).toEqual([]);
});

test("the shared data is listed, including earlier versions of files", async () => {
  const { files } = await FIRST_EXAMPLE.load();
  const journal = {
    format: 1,
    applied: [{ id: "a" }],
    attempts: [],
    versions: {},
    files: { 0: "old" },
  };
  const lines = describeBundleData({ files, journal }).join("\n");
  expect(lines).toMatch(/data\/customers.csv.*\n1 Act, .*\n1 earlier version .*\n\d+ tests/);
});

test("RULE-18: a secret in a file or an input prevents sharing", () => {
  const secrets = [["TOKEN", 'sk-"123456']] as const;
  const files = new Map([["ringside.yaml", "format: 1"]]);
  expect(() => assertNoSecrets({ files }, secrets)).not.toThrow();
  expect(() =>
    assertNoSecrets({ files, opening: { input: { key: secrets[0][1] } } }, secrets),
  ).toThrow("TOKEN");
  files.set("functions/a.ts", `// ${secrets[0][1]}`);
  expect(() => assertNoSecrets({ files }, secrets)).toThrow("TOKEN appears in functions/a.ts");
  expect(() => assertNoSecrets({ files }, [["PASTED", `${secrets[0][1]} `]])).toThrow("PASTED");
  files.set("functions/a.ts", `// ?key=${encodeURIComponent(secrets[0][1])}`);
  expect(() => assertNoSecrets({ files }, secrets)).toThrow("TOKEN appears in functions/a.ts");
});

test("a hard-coded key in a header or a URL is listed as shared data", () => {
  const httpBinding = {
    method: "GET",
    url: "https://a.example/?v=2&api_key=k2&token={secret.B}",
    headers: { "X-Api-Key": "k1", Authorization: "{secret.A}" },
  };
  const manifest = JSON.stringify({
    format: 1,
    drivers: { bank: { ops: { get: { http: httpBinding } } } },
  });
  expect(describeBundleData({ files: new Map([["ringside.yaml", manifest]]) })).toEqual([
    "The X-Api-Key of bank, which is hard-coded in ringside.yaml",
    "The api_key of bank, which is hard-coded in ringside.yaml",
  ]);
});
