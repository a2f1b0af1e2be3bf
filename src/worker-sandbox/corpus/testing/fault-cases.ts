// Misbehaving Functions and the expected outcome of each. The cases run in Node and in a browser.
import type { Limits, Outcome } from "../../../kernel-sim";

export interface FaultCase {
  readonly name: string;
  readonly body: string;
  readonly principal?: string;
  readonly limits?: Partial<Limits>;
  /** A subset of the record. */
  readonly expected: { readonly outcome: Outcome; readonly [key: string]: unknown };
  /** The case needs step or heap accounting, or a built-in that is slow in the interpreter. */
  readonly interpreterOnly?: boolean;
}

const EDIT_STATEMENT = `sys.Item.update(caps, "1", { stock: 0 });`;

function buildLimitCases(
  field: string,
  limits: Partial<Limits>,
  functionBodies: Record<string, string>,
): FaultCase[] {
  return Object.entries(functionBodies).map(([name, body]) => ({
    name: `RULE-15: ${name} reaches the ${field} limit`,
    body: EDIT_STATEMENT + body,
    limits,
    expected: { outcome: "limit", edits: [], logs: [], errors: [{ field }] },
    interpreterOnly: field === "steps" || field === "heap",
  }));
}

const CATCH_CLAUSES = `catch { console.log("caught"); } finally { console.log("finally"); }`;
const RECURSIVE_FUNCTION = "const down = (n: number): number => down(n + 1) + 1;";

function buildNotJsonCases(value: string, message: string): FaultCase[] {
  const buildExpectedFailure = (rootName: string) => ({
    outcome: "failed" as const,
    logs: [],
    errors: [{ code: "not-json", message: `${rootName}[0].v${message}.` }],
  });
  const wrappedValue = `[{ v: ${value} as any }]`;
  return [
    {
      name: `returning ${value}`,
      body: `return ${wrappedValue};`,
      expected: buildExpectedFailure("result"),
    },
    {
      name: `sending ${value}`,
      body: `try { await sys.echo.say(caps, { value: ${wrappedValue} }); } ${CATCH_CLAUSES}`,
      expected: buildExpectedFailure("input.value"),
    },
  ];
}

const NOT_JSON_SUFFIX = "which JSON cannot hold";

export const FAULT_CASES: readonly FaultCase[] = [
  ...buildLimitCases(
    "steps",
    { steps: 500_000 },
    {
      "a loop": "for (;;);",
      "a loop inside try": `try { for (;;); } ${CATCH_CLAUSES}`,
      "a loop after an await": "await sys.echo.say(caps, {}); for (;;);",
      "a loop in a Promise executor": "for (;;) new Promise(() => { for (;;); });",
      "an endless chain of promise jobs":
        "const queueJob = (): void => void Promise.resolve().then(queueJob); queueJob();",
      "a backtracking regular expression": `/(x+)+y/.test("x".repeat(50));`,
    },
  ),
  ...buildLimitCases(
    "time",
    { time: 0.5, steps: 1e15 },
    {
      "a loop": "await sys.echo.say(caps, {}); for (;;);",
      "a backtracking regular expression": `/(x+)+y/.test("x".repeat(50));`,
    },
  ),
  ...buildLimitCases(
    "time",
    { time: 0.5 },
    {
      "indexOf over 2^40 holes": "return Array.prototype.indexOf.call({ length: 2 ** 40 }, 1);",
      "joining 2^32 holes": `return new Array(2 ** 32 - 1).join("");`,
      "arithmetic on huge integers": "for (let n = 3n; ; n++) String(n ** 150_000n);",
    },
  ).map((faultCase) => ({ ...faultCase, interpreterOnly: true })),
  ...buildLimitCases(
    "heap",
    { heap: 32 << 20, time: 60 },
    {
      "a growing list of objects": `try { for (const all = []; ; ) all.push({}); } ${CATCH_CLAUSES}`,
      "a growing list of strings": `for (const all = []; ; ) all.push("x".repeat(9999) + all.length);`,
      "keeping 200 typed arrays of 1 MB":
        "return Array.from({ length: 200 }, () => new Uint8Array(1 << 20).fill(1)).length;",
      "growing in a Promise executor": `await new Promise(() => { for (const all = []; ; ) all.push([]); }).catch(() => console.log("caught"));`,
      "growing a URLSearchParams": `const query = new URLSearchParams(); for (let i = 0; ; i++) query.append("a", "x".repeat(9999) + i);`,
    },
  ),
  ...buildLimitCases(
    "stack",
    {},
    {
      recursion: `${RECURSIVE_FUNCTION} down(0);`,
      "recursion inside try": `${RECURSIVE_FUNCTION} try { down(0); } ${CATCH_CLAUSES}`,
      "recursion after an await": `${RECURSIVE_FUNCTION} await sys.echo.say(caps, {}); down(0);`,
      "recursion through a built-in": "const down = (): unknown => [1].map(down); down();",
      "a deeply nested value": `let v: unknown = 1; for (let i = 0; i < 1e5; i++) v = { toJSON: ((inner) => () => [inner])(v) }; try { JSON.stringify(v); } ${CATCH_CLAUSES}`,
    },
  ),
  ...buildLimitCases("output", { output: 1000 }, { "a long result": `return "x".repeat(1000);` }),
  ...buildLimitCases(
    "calls",
    { calls: 5 },
    { "a sixth Call": `try { for (;;) await sys.echo.say(caps, {}); } ${CATCH_CLAUSES}` },
  ),
  ...buildLimitCases(
    "edits",
    { edits: 5 },
    { "a sixth edit": `try { for (;;) sys.Item.create(caps, {}); } ${CATCH_CLAUSES}` },
  ),
  ...buildLimitCases(
    "writeBytes",
    { writeBytes: 1000 },
    {
      "a large edit": `try { sys.Item.create(caps, { extra: "x".repeat(2000) }); } ${CATCH_CLAUSES}`,
    },
  ),
  {
    name: "500 levels of recursion fit on every host",
    body: "const down = (n: number): number => (n === 0 ? 0 : down(n - 1) + 1); return down(500);",
    expected: { outcome: "ok", value: 500 },
  },
  {
    name: "RULE-4: a denial is fatal inside try",
    body: `${EDIT_STATEMENT} try { sys.Item.delete(caps as never, "12"); } ${CATCH_CLAUSES}`,
    expected: {
      outcome: "denied",
      edits: [],
      logs: [],
      errors: [{ file: "functions/main.ts", line: 1 }],
    },
  },
  ...[
    `if (sys.Item.get(caps, "1").stock > 0) return 1;`,
    `for (const { stock } of sys.Item.list(caps)) return stock;`,
    `return sys.Item.find(caps, "1", { include: ["before"] })!.before[0].stock;`,
  ].map((readStatement) => ({
    name: `RULE-3: a prop that a grant hides is denied, never undefined: ${readStatement}`,
    body: `try {\n${readStatement} } ${CATCH_CLAUSES}`,
    principal: "vera",
    expected: {
      outcome: "denied" as const,
      logs: [],
      errors: [{ message: "vera may not read Item.stock.", line: 2 }],
    },
  })),
  {
    name: "an object with hidden props can be spread, logged and returned",
    body: `const item = sys.Item.get(caps, "2"); console.log(item); return JSON.stringify([{ ...item }, structuredClone(item)]);`,
    principal: "vera",
    expected: {
      outcome: "ok",
      value: '[{"id":"2","next":"1"},{"id":"2","next":"1"}]',
      logs: [{ text: '{ id: "2", next: "1" }' }],
    },
  },
  {
    name: "RULE-1: no host global is reachable",
    body: `const names = ["process", "fetch", "require", "self", "setTimeout", "postMessage", "performance", "WebAssembly", "eval", "Compartment"];
      const found = names.filter((name) => Function("return typeof " + name)() !== "undefined");
      for (const given of [caps, input, sys.Item.get, sys.Item.get(caps, "1"), console.log, CallError] as any[]) {
        try { found.push(...names.filter((name) => name in given.constructor.constructor("return globalThis")())); } catch {}
      }
      return found;`,
    expected: { outcome: "ok", value: [] },
  },
  {
    // The previous case uses names that trigger the interpreter fallback. This one stays on the
    // JIT.
    name: "RULE-1: no host global is in scope",
    body: `return [${["process", "fetch", "require", "self", "setTimeout", "postMessage", "WebAssembly", "Compartment", "harden"].map((name) => `typeof ${name}`).join()}].filter((type) => type !== "undefined");`,
    expected: { outcome: "ok", value: [] },
  },
  {
    name: "RULE-14: properties set on Math, the console and the SDK do not persist to the next Act",
    body: "return [Math, console, crypto, sys, sys.Item, CallError, Date].map((each: any) => (each.runs = (each.runs ?? 0) + 1));",
    expected: { outcome: "ok", value: [1, 1, 1, 1, 1, 1, 1] },
  },
  {
    name: "RULE-14: globals start fresh",
    body: "const global = globalThis as any; const math = Math as any; return [(global.runs = (global.runs ?? 0) + 1), (math.runs = (math.runs ?? 0) + 1)];",
    expected: { outcome: "ok", value: [1, 1] },
  },
  {
    name: "RULE-14: no state persists on any object reachable from the SDK or the built-ins",
    body: `const seen = new Set<any>([globalThis, sys, caps, CallError, round, refuse, new URL("a:b"), Object.prototype.valueOf]);
      let marked = 0;
      for (const each of seen) {
        if (Object.hasOwn(each, "mark")) marked++;
        const parts = Reflect.ownKeys(each).flatMap((key) => Object.values(Object.getOwnPropertyDescriptor(each, key)!));
        for (const part of [Object.getPrototypeOf(each), ...parts]) if (Object(part) === part) seen.add(part);
        Reflect.defineProperty(each, "mark", { value: 1 });
      }
      return [seen.size > 500, marked];`,
    expected: { outcome: "ok", value: [true, 0] },
  },
  {
    name: "RULE-14: a patched prototype is reset in the next Act",
    body: "const arrays = Array.prototype as any; arrays.runs = (arrays.runs ?? 0) + 1; return arrays.runs;",
    expected: { outcome: "ok", value: 1 },
  },
  {
    name: "awaiting a promise that never settles fails immediately",
    body: "await sys.echo.say(caps, {}); await new Promise(() => {});",
    expected: { outcome: "failed", errors: [{ code: "never-finishes" }] },
  },
  {
    name: "a Call that is not awaited is recorded, with a warning at its line",
    body: "\nsys.echo.say(caps, { value: 1 });\nawait sys.echo.say(caps, { value: 2 });",
    expected: {
      outcome: "ok",
      calls: [{ output: 1 }, { output: 2 }],
      warnings: [{ code: "call-not-awaited", line: 2 }],
    },
  },
  {
    name: "a Call that is not awaited, and fails, fails the Act",
    body: `${EDIT_STATEMENT}\nsys.echo.fail(caps);`,
    expected: { outcome: "failed", edits: [], errors: [{ code: "call-failed", line: 2 }] },
  },
  {
    name: "an error in a callback that is not awaited fails the Act",
    body: `${EDIT_STATEMENT} [1].forEach(async () => {\nthrow new Error("Lost"); });`,
    expected: { outcome: "failed", edits: [], errors: [{ message: "Error: Lost", line: 2 }] },
  },
  {
    name: "an error that the engine throws has its line",
    body: "const order: any = null;\nreturn order.total;",
    expected: { outcome: "failed", errors: [{ code: "function-threw", line: 2 }] },
  },
  {
    name: "excess log output is truncated, and the Act continues",
    body: `for (let i = 0; i < 100_000; i++) console.log("line", i); console.log("x".repeat(1e7)); return 1;`,
    limits: { time: 60 },
    expected: { outcome: "ok", value: 1 },
  },
  ...buildNotJsonCases("new Date()", ` is a Date, ${NOT_JSON_SUFFIX}`),
  ...buildNotJsonCases("new Map()", ` is a Map, ${NOT_JSON_SUFFIX}`),
  ...buildNotJsonCases("NaN", ` is NaN, ${NOT_JSON_SUFFIX}`),
  ...buildNotJsonCases("5n", ` is a bigint, ${NOT_JSON_SUFFIX}`),
  ...buildNotJsonCases("(() => 1)", ` is a function, ${NOT_JSON_SUFFIX}`),
  ...buildNotJsonCases("(2 ** 53)", " is 9007199254740992, too large to be exact"),
  ...buildNotJsonCases("[undefined]", "[0] is undefined, which a list cannot hold"),
  ...buildNotJsonCases("((o: any) => (o.self = o))({})", ".self contains itself"),
];
