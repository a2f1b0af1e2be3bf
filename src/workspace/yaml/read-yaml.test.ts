import { expect, test } from "vitest";
import { MAX_YAML_LENGTH, readYaml } from "./read-yaml";

const getProblemCode = (text: string) => readYaml("a.yaml", text).problems[0]?.code;

test("parses YAML 1.2, and keys are verbatim strings", () => {
  const { data } = readYaml("a.yaml", "\uFEFFa: no\r\nb: 2026-07-05\r\n007: &x [1]\r\nc: *x\r\n");
  expect(data).toEqual({ a: "no", b: "2026-07-05", "007": [1], c: [1] });
});

test("__proto__ is an ordinary key", () => {
  const { data } = readYaml("a.yaml", "__proto__: { polluted: true }");
  expect(Object.keys(data)).toEqual(["__proto__"]);
  expect(data.polluted).toBeUndefined();
});

test("RULE-15: size, nesting and aliases are bounded", () => {
  const aliasLines = Array.from(
    { length: 30 },
    (_, levelIndex) => `l${levelIndex + 1}: &l${levelIndex + 1} [*l${levelIndex}, *l${levelIndex}]`,
  );
  expect(getProblemCode(["l0: &l0 x", ...aliasLines].join("\n"))).toBe("too-many-aliases");
  expect(getProblemCode("a: &a [*a]")).toBe("too-deep");
  expect(getProblemCode("[".repeat(200) + "]".repeat(200))).toBe("too-deep");
  expect(getProblemCode("[".repeat(50_000) + "]".repeat(50_000))).toBe("too-deep");
  expect(getProblemCode("- ".repeat(50_000))).toBe("too-deep");
  expect(getProblemCode("#".repeat(MAX_YAML_LENGTH + 1))).toBe("file-too-large");
});

test.each(["a: .nan", "a: -.inf", "a: 9007199254740993"])("%s is rejected, not rounded", (text) => {
  expect(getProblemCode(text)).toBe("bad-value");
});

test("a string's text location starts after its quote or block header", () => {
  const { locate } = readYaml("a.yaml", 'a: x\nb: ["y"]\nc: >-\n  z\n');
  expect(locate(["a"], "text")).toMatchObject({ line: 1, column: 4 });
  expect(locate(["b", 0], "text")).toMatchObject({ line: 2, column: 6 });
  expect(locate(["c"], "text")).toMatchObject({ line: 4, column: 3 });
  expect(locate(["b", 5, "missing"])).toMatchObject({ line: 2, column: 1 });
});

test.each([
  "where: ! self.secret",
  "a: { text: Dear Sir, hello }",
  "a: &a { x: 1 }\nb: { <<: *a }",
])("%j is rejected, not misinterpreted", (text) => {
  expect(getProblemCode(text)).toBe("yaml-syntax");
});

test("quoted !, comma and << are literal text", () => {
  const { data } = readYaml("a.yaml", '{ a: "! x", b: "y, z", "<<": 1, c: }');
  expect(data).toEqual({ a: "! x", b: "y, z", "<<": 1, c: null });
});
