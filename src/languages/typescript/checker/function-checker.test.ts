import ts from "typescript";
import { describe, expect, test } from "vitest";
import { loadWorkspace } from "../../../workspace";
import { TYPESCRIPT_LANGUAGE } from "../..";
import { ABSENT_GLOBALS, createCompiler } from "..";
import { readLib } from "../read-lib";

const compiler = createCompiler(ts, readLib);

const BASE_MANIFEST = `
format: 1
name: Test
kinds:
  Customer:
    description: "Ends a comment */ const x: never = 1; /*"
    props: { name: string, tier: { enum: [gold, 'si"lver'], default: gold }, notes: json? }
  Order:
    props:
      customerId: { ref: Customer, as: customer, inverse: orders }
      amount: { type: decimal, scale: 2 }
      shipped: date?
      tags: { list: string, default: [] }
    derived:
      double: { type: number, expr: self.amount * 2 }
  Promise:
    props: { or: string, new: string }
drivers:
  mail:
    ops:
      send: { input: { to: string }, output: { props: { ok: boolean } }, mock: { ok: true } }
      new: { output: string, mock: hi }
`;

function createProject(sources: Record<string, string>, declarations: Record<string, string>) {
  const declarationLines = Object.entries(declarations).map(
    ([name, text]) => `  ${name}: { ${text} }\n`,
  );
  const files = new Map(
    Object.entries(sources).map(([name, text]) => [`functions/${name}.ts`, text]),
  );
  files.set("ringside.yaml", `${BASE_MANIFEST}functions:\n${declarationLines.join("")}`);
  const { definitions, fatal } = loadWorkspace(files);
  expect(fatal).toEqual([]);
  return TYPESCRIPT_LANGUAGE.buildProject(definitions, files);
}

function checkSource(source: string, declaration = "", otherSources: Record<string, string> = {}) {
  return compiler
    .checkFunctions(createProject({ f: source, ...otherSources }, { f: declaration }), ["f"])
    .get("f")!;
}

const SDK_IMPORT = `import { sys, fixed, CallError, type Caps, type Fn, type Row } from "ringside:sdk";`;
/** The body starts on line 2. */
const wrapInFunction = (body: string) =>
  `${SDK_IMPORT} const f: Fn<"f"> = async (input, caps) => {\n${body}\n}; export default f;`;
const getProblems = (body: string, caps = '"*"') =>
  checkSource(wrapInFunction(body), `caps: [${caps}]`).problems;

describe("the SDK", () => {
  test.each([
    `const order: Row<"Order"> = sys.Order.get(caps, "1"); const n: number = order.amount;`,
    `const name: string = sys.Order.get(caps, "1", { include: ["customer", "double"] }).customer.name;`,
    `sys.Order.list(caps, { where: { shipped: null, or: [{ double: { gt: 1 } }, { id: { in: ["1"] } }] }, orderBy: { double: "desc" }, limit: 1 }).sort();`,
    `const id: string = sys.Order.create(caps, { customerId: "1", amount: 1.5 });`,
    `sys.Order.update(caps, "1", { ...sys.Order.get(caps, "1"), shipped: undefined, tags: ["a"] as const });`,
    `interface Note { a: number } const note: Note = { a: 1 }; sys.Customer.create(caps, { name: "", notes: note, tier: 'si"lver' });`,
    `sys.Promise.list(caps, { where: { or: "text" }, orderBy: { or: "asc" } }); const s: string = await sys.mail.new(caps);`,
    `try { await sys.mail.send(caps, { to: fixed(1, 2) }); } catch (e) { if (e instanceof CallError) console.log(e.status + 1, e.body); }`,
    `[3, 1].toSorted().findLast(Boolean); structuredClone(new URL("a:b").searchParams.size); crypto.randomUUID(); btoa(new TextDecoder().decode(new TextEncoder().encode("")));`,
  ])("accepts %s", (body) => expect(getProblems(body)).toEqual([]));

  test.each([
    `sys.Order.get(caps, "1").customer;`,
    `const { customer } = sys.Order.get(caps, "1");`,
    `sys.Order.find(caps, "1").amount;`,
    `sys.Order.list(caps, { where: { amout: 1 } });`,
    `sys.Order.list(caps, { orderBy: { or: "asc" } });`,
    `sys.Order.create(caps, { amount: 1 });`,
    `sys.Order.update(caps, "1", { amount: null });`,
    `sys.Order.update(caps, "1", { double: 1 });`,
    `sys.Order.delete({ "Order.delete": {} }, "1");`,
    `await sys.mail.send(caps);`,
    `RegExp.$1;`,
    `Object.groupBy([], String);`,
  ])("rejects %s", (body) =>
    expect(getProblems(body)).toMatchObject([{ code: "type-error", line: 2 }]),
  );
});

describe("RULE-2: use of an undeclared capability does not compile", () => {
  test("reports a missing capability at the token argument", () => {
    expect(getProblems(`sys.Order.update(caps, "1", {});`, "Order.read")).toEqual([
      {
        code: "capability-not-declared",
        message: "sys.Order.update requires Order.update, which f does not declare.",
        fix: "Add Order.update to its caps in ringside.yaml.",
        capability: "Order.update",
        file: "functions/f.ts",
        line: 2,
        column: 18,
        endLine: 2,
        endColumn: 22,
      },
    ]);
  });

  test.each([
    [`sys.Order.list(caps, { include: ["customer"] });`, "Order.read", ["Customer.read"]],
    [`sys.Order.get(caps, "1", { include: ["customer"] });`, "", ["Customer.read", "Order.read"]],
    [`await sys.mail.send(caps, { to: "" });`, "", ["mail.send"]],
    [
      `((token: Caps<"Order.read" | "Order.delete">) => token)(caps);`,
      "Order.read",
      ["Order.delete"],
    ],
  ])("%s", (body, caps, missingCapabilities) => {
    expect(
      getProblems(body, caps)
        .map((problem) => String(problem.capability))
        .sort(),
    ).toEqual(missingCapabilities);
  });

  test("reports a helper whose token type is too narrow, without a quick fix", () => {
    const body = `((token: Caps<"Order.read">) => sys.Order.delete(token, "1"))(caps);`;
    const [problem] = getProblems(body);
    expect(problem).toMatchObject({ code: "capability-not-passed" });
    expect(problem).not.toHaveProperty("capability");
  });

  test("a cast or @ts-ignore compiles, leaving enforcement to the seam", () => {
    expect(
      getProblems(
        `sys.Order.delete(caps as never, "1");\n// @ts-ignore\nsys.Order.delete(caps, "1");`,
        "",
      ),
    ).toEqual([]);
  });

  test("a Function is blocked only by errors in the files that it imports", () => {
    const sources = {
      good: "export default () => {};",
      bad: `import { x } from "./lib/broken.ts"; export default () => void x;`,
      "lib/broken": "\nexport const x: string = 1;",
      widens: "declare global { function fetch(): void } export default () => fetch();",
      fetches: "export default () => { fetch(); };",
    };
    const names = ["good", "bad", "widens", "fetches"];
    const results = compiler.checkFunctions(
      createProject(sources, Object.fromEntries(names.map((name) => [name, ""]))),
      names,
    );
    expect(names.map((name) => results.get(name)?.problems)).toMatchObject([
      [],
      [{ file: "functions/lib/broken.ts", line: 2 }],
      [],
      [{ code: "not-available" }],
    ]);
  });
});

test("reports capabilities that no call requires as unused, including calls in helpers", () => {
  const helperSource = `${SDK_IMPORT} export const drop = (caps: Caps<"Order.delete">) => sys.Order.delete(caps, "1");`;
  const source = `import { drop } from "./lib"; ${wrapInFunction(`drop(caps); sys.Order.list(caps, { include: ["customer"] });`)}`;
  expect(
    checkSource(source, "caps: [Order.*, Customer.read]", { "lib/index": helperSource }),
  ).toEqual({
    problems: [],
    unusedCaps: ["Order.create", "Order.update"],
  });
});

test.each([
  ["() => {\nreturn 'a'; }", "", "f returns string, but declares no output.", 2],
  ["async () =>\n({ n: 1 })", "", "f returns { n: number; }, but declares no output.", 2],
  [
    "async () => { if (Date.now()) return 1;\nreturn 'a'; }",
    "output: number",
    "f returns string, but declares the output number.",
    2,
  ],
  [
    "() => { if (Date.now()) return 1; }",
    "output: number",
    "f can end without a value, but declares the output number.",
    1,
  ],
  [
    "async () => { return 1; }",
    "output: number, pure: true",
    "f is declared pure, so it cannot be async.",
    1,
  ],
])("reports a return type mismatch at its line: %s", (mainSource, declaration, message, line) => {
  const source = `import type { Fn } from "ringside:sdk"; const f: Fn<"f"> = ${mainSource}; export default f;`;
  expect(checkSource(source, declaration).problems).toMatchObject([{ message, line }]);
});

test.each([
  ["export default (input: { n: string }) => {};", "input: { n: integer }", "declaration-mismatch"],
  ["export default function () { return 1; }", "output: string", "declaration-mismatch"],
  ["export default () => 1;", "pure: true", "declaration-mismatch"],
  ["export default async () => 1;", "output: number, pure: true", "declaration-mismatch"],
  ["// @ts-nocheck\nexport default 5;", "", "declaration-mismatch"],
  [
    `${SDK_IMPORT} export default (_: {}, caps: Caps<"Order.read">) => {};`,
    "",
    "capability-not-declared",
  ],
  ["export const f = () => {};", "", "no-default-export"],
])("a default export must match its declaration: %s", (source, declaration, code) => {
  expect(checkSource(source, declaration).problems).toMatchObject([
    { code, file: "functions/f.ts" },
  ]);
});

test.each([
  ...ABSENT_GLOBALS.keys(),
  "(1).toLocaleString()",
  "[1n].toLocaleString()",
  "new Date().toLocaleDateString()",
  '"a".localeCompare("b")',
  "new Error().stack",
])("%s does not compile, and the problem has a fix", (text) => {
  expect(getProblems(`${text};`)).toMatchObject([
    { code: "not-available", fix: expect.any(String) },
  ]);
});

test.each([
  ['import "lodash";', "unknown-module"],
  ['import x from "../../outside"; x;', "unknown-module"],
  ['void import("./f");', "unsupported-syntax"],
  ["await 1;", "unsupported-syntax"],
  ["namespace N { export const n = 1; }", "unsupported-syntax"],
  ["const a = ;", "syntax-error"],
  [`const a = ${"(".repeat(20_000)}1${")".repeat(20_000)};`, "too-deep"],
])("code that the guest cannot run does not compile (%#)", (text, code) => {
  expect(checkSource(`${text} export default () => {};`).problems).toMatchObject([{ code }]);
  expect(checkSource("export default () => {};").problems).toEqual([]);
});

test("a cached result is invalidated only by a change to an imported file", () => {
  const source = `import { n } from "./n"; export default () => n;`;
  const firstResult = checkSource(source, "output: number", {
    n: "export const n = 1;",
    other: "1",
  });
  expect(firstResult.problems).toEqual([]);
  expect(checkSource(source, "output: number", { n: "export const n = 1;", other: "2" })).toBe(
    firstResult,
  );
  expect(
    checkSource(source, "output: number", { n: "export const n = '1';" }).problems,
  ).toHaveLength(1);
});

test("the cache key depends on the code and declarations, but not on file order", () => {
  const key = TYPESCRIPT_LANGUAGE.getTypeCheckCacheKey(
    createProject({ f: "a", g: "b" }, { f: "" }),
  );
  expect(
    TYPESCRIPT_LANGUAGE.getTypeCheckCacheKey(createProject({ g: "b", f: "a" }, { f: "" })),
  ).toBe(key);
  expect(
    TYPESCRIPT_LANGUAGE.getTypeCheckCacheKey(createProject({ f: "a", g: "c" }, { f: "" })),
  ).not.toBe(key);
  expect(
    TYPESCRIPT_LANGUAGE.getTypeCheckCacheKey(
      createProject({ f: "a", g: "b" }, { f: "caps: [Order.read]" }),
    ),
  ).not.toBe(key);
});

test.each(["now", "today", "whoami"])(
  "RULE-12: sys.%s() does not compile in a pure Function",
  (name) => {
    const buildSource = (callee: string) =>
      `${SDK_IMPORT} const own = { ${name}() {} };\nexport default () => { ${callee}.${name}(); };`;
    expect(checkSource(buildSource("sys"), "pure: true").problems).toMatchObject([
      { code: "not-pure", line: 2 },
    ]);
    expect(checkSource(buildSource("own"), "pure: true").problems).toEqual([]);
    expect(checkSource(buildSource("sys")).problems).toEqual([]);
  },
);
