import { compileFunction } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_PURE_DEPTH, type CallResult } from "../../kernel-sim";
import { openTestWorkspace, runSample } from "./testing/run";
import { SAMPLE_MANIFEST, buildSampleFiles } from "./testing/sample";

const runMainModule = (mainSource: string, extraFiles = {}) =>
  runSample("", {}, { "functions/main.ts": mainSource, ...extraFiles });

describe("modules", () => {
  test("an error names the helper's own file, line and column, after an await", async () => {
    const helperSource = `export interface Big {\n${"  a?: 1;\n".repeat(8)}}
export async function check(wait: Promise<unknown>): Promise<void> {
  await wait;
  const limit: number = 3;

  const why: string = "too many"; throw new RangeError(why + limit);
}`;
    const record = await runMainModule(
      `import { sys } from "ringside:sdk"; import { check } from "./lib/check.js";
       export default (_: unknown, caps: never) => check(sys.echo.say(caps, {}));`,
      { "functions/lib/check.ts": helperSource },
    );
    expect(record.errors).toEqual([
      {
        code: "function-threw",
        message: "RangeError: too many3",
        file: "functions/lib/check.ts",
        line: 15,
        column: 41,
      },
    ]);
  });

  test("a multi-line call is located at its start", async () => {
    const body = `const f = (n: number) => n;\n  sys.Item.update(caps, "nope", {\n stock: f(1),\n});`;
    expect((await runSample(body)).errors).toMatchObject([{ line: 2, column: 3 }]);
  });

  test("enums, re-exports, cycles and live bindings work", async () => {
    const record = await runMainModule(
      `import * as lib from "./lib"; import twice, { count } from "./lib/a";
       export default () => [lib.Size.Large, twice(2), count, lib.half(8)];`,
      {
        "functions/lib/index.ts": `export * from "./b"; export enum Size { Small, Large }`,
        "functions/lib/a.ts": `import { half } from "./b"; export let count = 0;
          export default function twice(n: number) { count++; return half(n) * 4; }`,
        "functions/lib/b.ts": `import { count } from "./a"; export const half = (n: number) => n / 2 + count * 0;`,
      },
    );
    expect(record.value).toEqual([1, 4, 1, 4]);
  });

  test("`exports` and `require` are ordinary names", async () => {
    const record =
      await runMainModule(`const exports = { require: "exports" }; export const require = 2;
      export default () => ({ exports, require });`);
    expect(record.value).toEqual({ exports: { require: "exports" }, require: 2 });
  });

  test.each([
    ["\nimport x from './nope'; export default () => x;", "invalid", "module-not-found", 2],
    ["\nimport fs from 'node:fs'; export default () => fs;", "invalid", "module-not-found", 2],
    ["\n\nexport default () => { let x = ; };", "invalid", "syntax-error", 3],
    ["\nlet x; let x;", "invalid", "syntax-error", 2],
    ["\nthrow new Error('early');", "failed", "function-threw", 2],
    [
      `export default () => ${"[".repeat(20_000)}${"]".repeat(20_000)};`,
      "invalid",
      "syntax-error",
      undefined,
    ],
    ["export const other = 1;", "failed", "function-threw", undefined],
  ])(
    "a module that cannot run reports its location (%#)",
    async (mainSource, outcome, code, line) => {
      const record = await runMainModule(mainSource);
      expect(record).toMatchObject({ outcome, errors: [{ code, file: "functions/main.ts" }] });
      expect(record.errors![0]!.line).toBe(line);
    },
  );

  test("RULE-13: a module's top level uses each Act's own clock and seed", async () => {
    const mainSource = `const drawn = [Date.now(), Math.random()]; export default () => drawn;`;
    const { evaluateAct } = openTestWorkspace(
      buildSampleFiles("", { "functions/main.ts": mainSource }),
    );
    const getClockAndRandom = async (time: string, seed: string) =>
      (await evaluateAct({ time, seed })).record.value as number[];
    const firstValues = await getClockAndRandom("2020-01-01T00:00:00.000Z", "a");
    const secondValues = await getClockAndRandom("2021-01-01T00:00:00.000Z", "b");
    expect([firstValues[0], secondValues[0]]).toEqual([Date.UTC(2020, 0), Date.UTC(2021, 0)]);
    expect(secondValues[1]).not.toBe(firstValues[1]);
    expect(await getClockAndRandom("2020-01-01T00:00:00.000Z", "a")).toEqual(firstValues);
  });

  test("a shell block starts Actions", async () => {
    const source = `import { sys } from "ringside:sdk";
      export default async (_: never, caps: never) => 1 + await sys.act.main(caps, { n: 20 });`;
    const record = await runSample("return input.n * 2", {
      action: "shell.block",
      input: { source },
    });
    expect(record.value).toBe(41);
  });
});

describe("the boundary", () => {
  test("any JSON value round-trips unchanged", async () => {
    const { evaluateAct } = openTestWorkspace(buildSampleFiles("return sys.echo.say(caps, {})"));
    const isRoundTrippable = (json: unknown) =>
      !/\de\+|\d{16}|-0\b/.test(
        JSON.stringify(json, (_, value) => (Object.is(value, -0) ? "-0" : value)),
      );
    const jsonArbitrary = fc
      .jsonValue({ stringUnit: "binary", maxDepth: 4 })
      .filter(isRoundTrippable);
    const edgeCase = JSON.parse(
      '{"__proto__":{"7":"\\ud800\\u0000"},"constructor":"é","4294967294":0.1}',
    );
    await fc.assert(
      fc.asyncProperty(jsonArbitrary, async (output) => {
        const { record } = await evaluateAct(
          {},
          { callResultSources: { knownCalls: [{ op: "echo.say", output: output as never }] } },
        );
        expect(JSON.stringify(record.value)).toBe(JSON.stringify(output));
      }),
      { numRuns: 300, examples: [[edgeCase], ["é😀".repeat(20_000)], ["a".repeat(20_000)]] },
    );
  });

  test("a value with shared references cannot expand past the output limit", async () => {
    const body = "let v: any = [1]; for (let i = 0; i < 60; i++) v = [v, v]; return v";
    expect((await runSample(body, { limits: { output: 100_000 } })).errors).toMatchObject([
      { field: "output" },
    ]);
  });

  test("the output limit counts bytes of JSON, exactly, and only of the result", async () => {
    const body = `sys.Item.update(caps, "1", { extra: "x".repeat(99) }); return "éé"`;
    expect((await runSample(body, { limits: { output: 6 } })).outcome).toBe("ok");
    expect((await runSample(body, { limits: { output: 5 } })).outcome).toBe("limit");
  });
});

describe("fresh state", () => {
  test("RULE-14: concurrent Acts that await Calls have separate state and results", async () => {
    const httpYaml = "http: { method: GET, url: https://echo.example/ }";
    const body = `const mine = (globalThis as any).mine = input.n;
      return [await sys.echo.say(caps, { value: mine }), (globalThis as any).mine];`;
    const { evaluateAct } = openTestWorkspace(
      buildSampleFiles(body, {
        "ringside.yaml": SAMPLE_MANIFEST.replace("mock: =input.value", httpYaml),
      }),
    );
    const pendingResolvers: (() => void)[] = [];
    const sendCall = ({ input }: { input: object }) =>
      new Promise<CallResult>((resolve) => {
        if (pendingResolvers.push(() => resolve({ output: Object.values(input)[0] })) < 20) return;
        for (const resolveCall of pendingResolvers.toReversed()) resolveCall();
      });
    const inputNumbers = Array.from({ length: 20 }, (_, index) => index);
    const actPromises = inputNumbers.map((inputNumber) =>
      evaluateAct(
        { input: { n: inputNumber } },
        { callResultSources: { live: ["echo"], send: sendCall } },
      ),
    );
    expect((await Promise.all(actPromises)).map(({ record }) => record.value)).toEqual(
      inputNumbers.map((inputNumber) => [inputNumber, inputNumber]),
    );
  });

  test("RULE-14: a VM that grew, or was interrupted mid-call, leaks no state", async () => {
    const { evaluateAct } = openTestWorkspace(
      buildSampleFiles(`const seen = (globalThis as any).seen ?? 0; (globalThis as any).seen = seen + 1;
        const rows = Array.from({ length: input.n }, (_, i) => ({ i }));
        if (input.n === 7) [1].forEach(() => refuse("seven"));
        return seen + rows.length;`),
    );
    for (const rowCount of [1, 700_000, 1, 7, 700, 700_000, 2]) {
      expect((await evaluateAct({ input: { n: rowCount } })).record.value).toBe(
        rowCount === 7 ? null : rowCount,
      );
    }
  });

  test("pure Functions nest up to MAX_PURE_DEPTH", async () => {
    const readDepth = (id: number) =>
      runSample(`return sys.Item.get(caps, "${id}", { include: ["depth"] }).depth`);
    expect((await readDepth(MAX_PURE_DEPTH - 1)).value).toBe(MAX_PURE_DEPTH - 1);
    expect((await readDepth(MAX_PURE_DEPTH)).outcome).toBe("limit");
  });

  test.each(["Date.now()", "new Date().getTime()", "Math.random()", "crypto.randomUUID().length"])(
    "RULE-12: a pure Function is denied %s",
    async (expression) => {
      const depthSource = `export default () => { try { return ${expression}; } catch { return 0; } };`;
      const body = `return sys.Item.get(caps, "1", { include: ["depth"] })`;
      const record = await runSample(body, {}, { "functions/depth.ts": depthSource });
      expect(record).toMatchObject({
        outcome: "denied",
        errors: [{ code: "not-pure", file: "functions/depth.ts" }],
      });
    },
  );
});

test.each([
  "for (let list = null; ; ) list = { list };",
  "for (const all = {}; ; ) all[Math.random()] = new Error('x');",
  "for (const all = []; ; ) all.push(await sys.echo.say(caps, { value: 'x'.repeat(999) }));",
  "for (const all = []; ; ) all.push(await new Promise((go) => go(sys.Item.list(caps))));",
])("RULE-4: heap exhaustion cannot be caught at any allocation: %s", async (allocationLoop) => {
  const { evaluateAct } = openTestWorkspace(
    buildSampleFiles(`try { ${allocationLoop} } catch { console.log("caught"); }`),
  );
  for (let heapLimit = 1; heapLimit < 400_000; heapLimit = Math.ceil(heapLimit * 1.15) + 499) {
    expect((await evaluateAct({ limits: { heap: heapLimit } })).record).toMatchObject({
      logs: [],
      errors: [{ field: "heap" }],
    });
  }
});

describe("queues", () => {
  test(
    "a long array matches the host engine under any mix of shift and other mutations",
    { tags: ["soak"] },
    async () => {
      const buildBody = (seed: number) => `
      let state = ${seed}, made = 0, sum = 0;
      const pick = (n: number) => (state = (state * 48271) % 2147483647) % n;
      const queues: any[][] = [[], [], []];
      const take = (item: any) => (sum = (sum * 31 + (item?.n ?? item?.length ?? 7)) % 1000003);
      for (let round = 0; round < 120; round++) {
        const at = pick(3), queue = queues[at], size = pick(12000);
        switch (pick(12)) {
          case 0: case 1: case 2: for (let i = 0; i < size; i++) queue.push(i % 3 ? { n: made++ } : "x".repeat(i % 9)); break;
          case 3: case 4: case 5: for (let i = 0; i < size; i++) take(queue.shift()); break;
          case 6: for (let i = 0; i < size; i++) queue.push(queue.shift()); break;
          case 7: queue.unshift({ n: made++ }); take(queue.pop()); break;
          case 8: queue.length = Math.min(queue.length, size); break;
          case 9: queues[at] = queue.slice(1); break;
          case 10: if (queue.length > 600) { delete queue[5]; take(queue.shift()); queues[at] = Array.from(queue); } break;
          default: queue.splice(pick(9) - 4, pick(5) - 1, ...Array(pick(4)).fill("y")).forEach(take);
        }
        take(queues[at]); take(queues[at][0]); take(queues[at].at(-1));
      }
      return sum;`;
      for (const seed of [1, 2, 3, 4]) {
        const runOnHost = compileFunction(buildBody(seed).replace(/: (any(\[\])*|number)/g, ""));
        const { errors, value } = await runSample(buildBody(seed), { limits: { time: 60 } });
        expect(errors ?? value).toBe(runOnHost());
      }
    },
  );

  test(
    "a queue with repeated push and shift uses heap proportional to its length",
    { tags: ["soak"] },
    async () => {
      const body = `const queue = Array.from({ length: 2000 }, (_, i) => i);
      for (let i = 0; i < 1_000_000; i++) queue.push(queue.shift()!); return queue[0];`;
      expect(await runSample(body, { limits: { heap: 3_000_000, time: 60 } })).toMatchObject({
        outcome: "ok",
        value: 0,
      });
    },
  );

  test(
    "a queue of a million items drains within the default limits",
    { tags: ["soak"] },
    async () => {
      const body = `const queue: number[] = []; for (let i = 0; i < 1e6; i++) queue.push(i);
      let sum = 0; while (queue.length > 0) sum += queue.shift()!; return sum;`;
      expect((await runSample(body, { limits: { time: 50 } })).value).toBe(499_999_500_000);
    },
  );
});

test.each([
  [3, "sys.Item.count(caps);\nconst list = [1];\nwhile (list[0] < list.length + 1) {}"],
  [2, "\nfor (;;) {}"],
  [
    4,
    "for (const item of sys.Item.list(caps))\nconsole.log(item.id);\nlet n = 1;\ndo n++; while (n);",
  ],
  [3, "for (let i = 0; i < 3; i++) {\nsys.Item.count(caps);\nwhile (i < 3);\n}"],
  [2, "\nwhile (input.n === 0) { Math.abs(input.n);\n}\nfor (let i = 0; i < 3; i++);"],
  [3, "const spin = (n: number) => {\nlet i = input.n;\nwhile (i < n) {}\n};\nspin(1);"],
])("a steps limit is located in the infinite loop: %#", async (line, body) => {
  const { errors } = await runSample(body, { limits: { steps: 100_000 } });
  expect(errors).toMatchObject([{ field: "steps", line }]);
});
