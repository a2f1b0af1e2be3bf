import { afterAll, describe, expect, test } from "vitest";
import { openSession } from "../node";
import { Shell, type ShellOptions } from ".";

const MANIFEST_YAML = `
format: 1
name: Test
kinds:
  Team:
    from: data/teams.csv
    props: { name: string }
  Person:
    from: data/people.csv
    props:
      name: string
      salary: integer
      teamId: { ref: Team, as: team, inverse: people }
  Map:
    props: { scale: integer }
functions:
  give-raise:
    description: Adds one.
    input: { personId: { ref: Person } }
    output: integer
    caps: [Person.read, Person.update]
  broken: {}
actions:
  give-raise: { function: give-raise }
  broken: { function: broken }
  raise-1: { function: broken }
  raise1: { function: give-raise }
drivers:
  import:
    ops:
      new-file: { output: string, mock: made }
  dice:
    ops:
      roll: { input: { sides: integer }, output: integer, mock: =input.sides }
roles:
  viewer:
    exports: [Person.read, give-raise]
    grants: [{ allow: Person.read, props: [name, teamId] }]
  manager:
    exports: [give-raise]
    grants: [Person.*]
principals:
  viewer: { role: viewer }
  manager: { role: manager }
`;

const WORKSPACE_FILES = new Map([
  ["ringside.yaml", MANIFEST_YAML],
  ["data/teams.csv", "id,name\nt,Tools\n"],
  ["data/people.csv", "id,name,salary,teamId\na,First,10,t\nb,Second,20,t\nc,Third,30,t\n"],
  ["functions/broken.ts", "export default () => { const n: number = 'no'; };"],
  [
    "functions/give-raise.ts",
    `import { sys, type Fn } from "ringside:sdk";
    const raise: Fn<"give-raise"> = ({ personId }, caps) => {
      const salary = sys.Person.get(caps, personId).salary + 1;
      sys.Person.update(caps, personId, { salary });
      return salary;
    };
    export default raise;`,
  ],
]);

const SLOW_TO_CHECK = `type D = 0|1|2|3|4|5|6|7|8|9; ${Array.from({ length: 10_000 }, (_, index) => `type T${index} = \`${index}\${D}\${D}\${D}\${D}\`;`).join("")}`;

const session = await openSession({ files: WORKSPACE_FILES });
afterAll(() => session.close());

const createShell = (options?: ShellOptions) => new Shell(session, options);

/** Submits `entries` in order, expects all but the last to succeed, and returns the last reply. */
async function submitEntries(entries: string[], shell = createShell()) {
  for (const entry of entries.slice(0, -1))
    expect((await shell.submitEntry(entry)).errors).toBeUndefined();
  return shell.submitEntry(entries.at(-1)!);
}

describe("the result", () => {
  test.each<[string, unknown]>([
    ["1 + 1", 2],
    ["const a = 1", undefined],
    ["null", null],
    ["{ a: 1 }", { a: 1 }],
    ["{ const a = 1; }", undefined],
    ["(1 + 1) * 2; // doubled", 4],
    ["// only a comment", undefined],
    ["await (dice.roll({ sides: 6 }))", 6],
    ["dice.roll({ sides: 4 })", 4],
    ['Person.list({ limit: 1, include: ["team"] })[0].team.name', "Tools"],
    ["Map.count()", 0],
    ["await import_.newFile()", "made"],
    ['act.raise1({ personId: "a" })', 11],
    ["[whoami().name, fixed(1, 2)]", ["owner", "1.00"]],
  ])("of %s", async (source, value) => {
    const reply = await submitEntries([source]);
    expect(reply.errors).toBeUndefined();
    expect(reply.value).toEqual(value);
  });

  test("that is not JSON is rejected, not coerced", async () => {
    expect((await submitEntries(["[new Date(0)]"])).errors?.[0].message).toMatch(
      /^result\[0\] is a Date/,
    );
  });
});

describe("bindings", () => {
  test.each<[string, string[], unknown]>([
    ["keep values", ["const { a, b: [c] } = { a: 1, b: [2] }", "a + c"], 3],
    ["keep changes", ["let n = 1; const xs = [1]", "n++; xs.push(2)", "[n, xs]"], [2, [1, 2]]],
    [
      "keep what a function changes",
      ["let n = 0; function next() { return ++n }", "next()", "next()"],
      2,
    ],
    [
      "keep lexical scope when a name is rebound",
      ["const n = 1", "const f = () => n", 'const n = "two"', "[f(), n]"],
      [1, "two"],
    ],
    ["may be bound again by var", ["const v = 1; const f = () => v", "var v = 2; v + f()"], 3],
    [
      "may shadow a name in scope",
      ["const f = () => round(1.4, 0)", "const round = 5", "f() + round"],
      6,
    ],
    [
      "keep types, classes and enums",
      [
        "interface P { x: number } class A { x = 1 } class B extends A {} enum E { One = 1 }",
        "const p: P = new B(); p.x + E.One",
      ],
      2,
    ],
    [
      "keep non-JSON values",
      [
        "const v = [new Set([1n]), new Date(5), /a/g, undefined, NaN] as const",
        "[v[0].has(1n), +v[1], v[2].flags, v.length, `${v[4]}`]",
      ],
      [true, 5, "g", 5, "NaN"],
    ],
    [
      "keep __proto__ as a key",
      [`const o = JSON.parse('{"__proto__": {"x": 1}}')`, "[Object.keys(o), o.x ?? null]"],
      [["__proto__"], null],
    ],
    [
      "keep strings with special characters",
      ['const s = "`${1}\\u2028\\n*/"', "s"],
      "`${1}\u2028\n*/",
    ],
  ])("%s", async (_, entries, value) => {
    const reply = await submitEntries(entries);
    expect(reply.errors).toBeUndefined();
    expect(reply.value).toEqual(value);
  });

  test("a value is captured once, and a function runs each time", async () => {
    const shell = createShell();
    await submitEntries(
      ["const n = await dice.roll({ sides: 6 }); const roll = () => dice.roll({ sides: 8 })"],
      shell,
    );
    expect((await shell.submitEntry("n + n")).record?.calls).toEqual([]);
    expect((await shell.submitEntry("await roll() + await roll()")).record?.calls).toHaveLength(2);
    expect((await shell.submitEntry(":type [n, roll] as const")).text).toBe(
      "readonly [number, () => Promise<number>]",
    );
    expect(await shell.submitEntry("n.length")).toMatchObject({ outcome: "invalid" });
    expect(await shell.submitEntry("n = 2")).toMatchObject({ outcome: "invalid" });
  });

  test(
    "a chain of bindings takes linear space, and its depth is limited",
    { tags: ["soak"] },
    async () => {
      const shell = createShell({ limits: { output: 200_000 } });
      const chainedDeclarations = Array.from(
        { length: 200 },
        (_, index) => `const a${index + 1} = a${index} + 1`,
      );
      expect(
        await submitEntries(["const a0 = 0", ...chainedDeclarations, ":type a200"], shell),
      ).toMatchObject({
        text: "number",
      });
      expect(await shell.submitEntry("const more = a200")).toMatchObject({ outcome: "limit" });
      expect(await shell.submitEntry("a200")).toMatchObject({ value: 200 });
      expect((await shell.getCompletions("a20")).names).toEqual(["a20", "a200"]);
      expect((await shell.submitEntry("Persn")).errors).toMatchObject([
        { fix: "Did you mean Person?" },
      ]);
    },
  );

  test("a failed block binds nothing and changes nothing", async () => {
    const shell = createShell();
    await shell.submitEntry("let n = 1");
    expect(await shell.submitEntry("n = 2; const m = 1; refuse('no')")).toMatchObject({
      outcome: "refused",
    });
    expect(await shell.submitEntry("n")).toMatchObject({ value: 1 });
    expect(await shell.submitEntry("m")).toMatchObject({ errors: [{ code: "not-in-scope" }] });
  });

  test("a value that cannot be captured is discarded, with the bindings that use it", async () => {
    const shell = createShell();
    const reply = await shell.submitEntry(
      "const p = Promise.resolve(1); const f = () => p; const ok = 1; await f()",
    );
    expect(reply).toMatchObject({
      value: 1,
      warnings: [{ code: "binding-not-kept" }, { code: "binding-not-kept" }],
    });
    expect(await shell.submitEntry(":bindings")).toMatchObject({ text: "ok" });
  });

  test("are limited in size, individually and in total, and the block still returns its result", async () => {
    const shell = createShell({ limits: { output: 20_000 } });
    await shell.submitEntry("const a = 'a'.repeat(3000)");
    for (const stringLength of [3000, 100_000]) {
      const reply = await shell.submitEntry(`const b = 'b'.repeat(${stringLength}); b.length`);
      expect(reply).toMatchObject({
        value: stringLength,
        warnings: [{ code: "binding-not-kept" }],
      });
      expect(await shell.submitEntry(":bindings")).toMatchObject({ text: "a" });
    }
  });

  test("RULE-10: a block that uses them replays from its record alone", async () => {
    const { record } = await submitEntries([
      "const n = await dice.roll({ sides: 6 })",
      "const f = () => dice.roll({ sides: n })",
      "await f()",
    ]);
    expect(await session.replay(record!)).toMatchObject({ outcome: "ok" });
  });
});

describe("RULE-2: only exports can be named", () => {
  const createViewerShell = () => createShell({ principal: "viewer" });

  test.each([
    ['Person.update("a", { name: "x" })', "not-in-scope"],
    ["Team.list()", "not-in-scope"],
    ["await dice.roll({ sides: 6 })", "not-in-scope"],
    ["await act.broken()", "not-in-scope"],
    ['Person.get("a").salary', "type-error"],
    ["Person.list({ where: { salary: 10 } })", "type-error"],
    ['Person.list({ include: ["team"] })', "type-error"],
    ['import { sys } from "ringside:sdk"', "unsupported-syntax"],
    ["fetch", "not-available"],
    ["[1,", "syntax-error"],
  ])("%s", async (source, code) => {
    const reply = await createViewerShell().submitEntry(`console.log("ran");\n${source}`);
    expect(reply).toMatchObject({
      outcome: "invalid",
      errors: [{ code, file: "block 1", line: 2 }],
    });
    expect(reply.record).toBeUndefined();
  });

  test(":commands and completion list only exported names", async () => {
    const { text } = await createViewerShell().submitEntry(":commands");
    expect(text).toContain(
      "// Adds one.\nact.giveRaise(input: { personId: string }): Promise<number>",
    );
    expect(text).toContain("PersonRow = { id: string; name: string; teamId: string }");
    expect(text).not.toMatch(/salary|Team|dice|update|broken/);
    expect((await createViewerShell().getCompletions("Person.")).names.toSorted()).toEqual([
      "count",
      "find",
      "get",
      "list",
    ]);
    expect(await createViewerShell().getCompletions('Person.get("a").n')).toEqual({
      typed: "n",
      names: ["name"],
    });
  });

  test("an Action whose Function does not compile does not run in a block either", async () => {
    expect(await submitEntries(["await act.broken()"])).toMatchObject({
      outcome: "invalid",
      errors: [{ file: "functions/broken.ts" }],
    });
  });

  test("RULE-3: bypassing the type checker grants no authority", async () => {
    const source =
      '// @ts-ignore\ntry { $sdk.sys.Person.update($caps, "a", { salary: 99 }) } catch {}';
    expect(await createShell({ principal: "manager" }).submitEntry(source)).toMatchObject({
      outcome: "denied",
    });
    expect(
      await createViewerShell().submitEntry("Person.list({ where: { salary: 10 } as never })"),
    ).toMatchObject({
      outcome: "denied",
    });
    expect(await createShell({ caps: ["Team.read"] }).submitEntry("Person.list()")).toMatchObject({
      outcome: "denied",
    });
  });
});

describe("edits", () => {
  test("stay pending until :apply, across read-only blocks", async () => {
    const shell = createShell();
    expect(await shell.submitEntry('await act.giveRaise({ personId: "b" })')).toMatchObject({
      value: 21,
      unapplied: true,
    });
    expect(await shell.submitEntry('Person.get("b").salary')).toMatchObject({
      value: 20,
      unapplied: true,
    });
    expect(await shell.submitEntry(":apply")).toMatchObject({
      record: { applied: true },
      unapplied: false,
    });
    expect(await shell.submitEntry('Person.get("b").salary')).toMatchObject({ value: 21 });
    expect(await shell.submitEntry(":apply")).toMatchObject({
      errors: [{ code: "nothing-to-apply" }],
    });
  });

  test("get new ids in each block of a seeded session, and the same ones in the next", async () => {
    const createIds = async () => {
      const shell = createShell({ seed: "s" });
      return [
        (await shell.submitEntry("Map.create({ scale: 1 })")).value,
        (await shell.submitEntry("Map.create({ scale: 1 })")).value,
      ];
    };
    const firstIds = await createIds();
    expect(firstIds[0]).not.toBe(firstIds[1]);
    expect(await createIds()).toEqual(firstIds);
  });

  test("are never dropped without a warning", async () => {
    const reply = await submitEntries(["Map.create({ scale: 1 })", "Map.create({ scale: 2 })"]);
    expect(reply.warnings).toMatchObject([{ code: "edits-dropped" }]);
  });

  test("RULE-11: are a conflict once another Act has changed their object", async () => {
    const [slowReplies, fastReply] = [
      createShell({ principal: "manager" }),
      createShell({ principal: "manager", apply: true }),
    ];
    await slowReplies.submitEntry('await act.giveRaise({ personId: "c" })');
    expect(await fastReply.submitEntry('await act.giveRaise({ personId: "c" })')).toMatchObject({
      record: { applied: true },
    });
    expect(await slowReplies.submitEntry(":apply")).toMatchObject({ outcome: "conflict" });
  });
});

test("an error is located in the block where its line was typed", async () => {
  const reply = await submitEntries([
    "1\nconst f = () => {\n  throw new Error('boom')\n}",
    "\nf()",
  ]);
  expect(reply.errors).toMatchObject([{ file: "block 1", line: 3 }]);
  expect((await submitEntries(['1;\nPerson.get("nobody")'])).errors).toMatchObject([
    { file: "block 1", line: 2 },
  ]);
});

test(
  "RULE-15: running and checking are bounded, and the next block works",
  { tags: ["soak"] },
  async () => {
    const shell = createShell({ limits: { steps: 100_000, compileTime: 3 } });
    await shell.submitEntry("const retained = 1");
    expect(await shell.submitEntry("for (;;);")).toMatchObject({
      outcome: "limit",
      errors: [{ field: "steps" }],
    });
    expect(await shell.submitEntry(SLOW_TO_CHECK)).toMatchObject({
      outcome: "limit",
      errors: [{ field: "compileTime" }],
    });
    expect(await createShell().submitEntry(SLOW_TO_CHECK, AbortSignal.timeout(100))).toMatchObject({
      outcome: "stopped",
    });
    expect(await shell.submitEntry(":bindings")).toMatchObject({ text: "retained" });
    expect(await createShell().submitEntry("1")).toMatchObject({ value: 1 });
  },
);

test("RULE-15: one principal's slow type checks do not block another principal", async () => {
  const controller = new AbortController();
  const slowReplies = [1, 2, 3, 4].map(() =>
    createShell({ limits: { compileTime: 600 } }).submitEntry(SLOW_TO_CHECK, controller.signal),
  );
  const fastReply = createShell({ principal: "viewer" }).submitEntry("Person.count()");
  expect(await Promise.race([fastReply, ...slowReplies])).toMatchObject({ value: 3 });
  controller.abort();
  expect(await Promise.all(slowReplies)).toMatchObject(Array(4).fill({ outcome: "stopped" }));
});
