import { afterAll, describe, expect, test, vi } from "vitest";
import { openSession } from "../../host/node";
import { buildStandardLibrary } from "../../languages/typescript";
import { readLib } from "../../languages/typescript/node";
import { GUEST_GLOBALS } from "../guest";
import { buildSampleFiles } from "../guest/testing/sample";
import { countAssignedCharacters, INTERPRETER_CHARACTER_COUNT } from "../native/code/unicode";
import { FAULT_CASES } from "./testing/fault-cases";
import { serializeForComparison, readGoldenRecords, CORPUS_PROGRAMS } from "./testing/programs";
import { previewSample, ENGINE_NAMES } from "./testing/preview-sample";

// Workers inherit the process's time zone, which must not affect a record.
vi.stubEnv("TZ", "Asia/Tokyo");
afterAll(() => vi.unstubAllEnvs());

const session = await openSession({ files: new Map() });
afterAll(() => session.close());

test("RULE-13: the golden programs compile and produce their golden records", async () => {
  let lines = "";
  for (const { name, body } of CORPUS_PROGRAMS) {
    lines += `${name}\t${serializeForComparison(await previewSample(session, { body, engine: "sandbox" }, false))}\n`;
  }
  expect(lines).not.toContain('"outcome":"invalid"');
  await expect(lines).toMatchFileSnapshot("fixtures/records.txt");
}, 300_000);

test.each(CORPUS_PROGRAMS)(
  "RULE-16: the native engine gives the same record: $name",
  async ({ name, body }) => {
    // This loop exceeds `steps` in the interpreter, so finishing it proves that the JIT ran the
    // program.
    const options = name.endsWith("*")
      ? { body }
      : { body: `for (let i = 0; i < 1e5; i++);${body}`, limits: { steps: 10_000 } };
    const record = await previewSample(session, { ...options, engine: "native" });
    expect(serializeForComparison(record)).toBe(readGoldenRecords()[name]);
  },
);

test("RULE-1: the guest has exactly the listed globals, and the SDK's types declare just those", () => {
  const declarationMatches = buildStandardLibrary(readLib).matchAll(
    /^declare (?:var|function|class|namespace) (\w+)/gm,
  );
  const declaredGlobals = new Set([
    "globalThis",
    "undefined",
    ...[...declarationMatches].map(([, name]) => name),
  ]);
  expect(declaredGlobals).toEqual(new Set(GUEST_GLOBALS));
  expect(JSON.parse(readGoldenRecords()["the globals *"]!).value).toBe(
    GUEST_GLOBALS.toSorted().join(" "),
  );
});

test("a limit reached after an interpreter fallback reports the reason for the fallback and its line", async () => {
  const body = "for (let i = 0; i < 1e5; i++);\nreturn (null as any).total;";
  const record = await previewSample(session, {
    body,
    engine: "native",
    limits: { steps: 10_000 },
  });
  expect(record.errors).toMatchObject([
    { code: "limit-reached", field: "steps" },
    { code: "handed-over", message: expect.stringMatching(/threw TypeError.*total/), line: 2 },
  ]);
});

test(
  "a fallback after the access log overflows ends with the outcome limit and the Function's error",
  { tags: ["soak"] },
  async () => {
    const body = `for (let i = 0; i < 170_000; i++) sys.Item.list(caps);\nreturn (null as any).total;`;
    expect(
      await previewSample(session, { body, engine: "native", limits: { time: 100 } }),
    ).toMatchObject({
      outcome: "limit",
      errors: [{ code: "handed-over", message: expect.stringContaining("total"), line: 2 }],
    });
  },
  120_000,
);

test("an array search that V8 cannot interrupt runs in the interpreter", async () => {
  const body = "return Array.prototype.indexOf.call({ length: 2 ** 40 }, 1);";
  const { errors } = await previewSample(session, {
    body,
    engine: "native",
    limits: { steps: 10_000 },
  });
  expect(errors).toMatchObject([{ field: "steps" }, { code: "handed-over" }]);
});

test("a pure Function also falls back to the interpreter", async () => {
  const depthSource = `export default () => { (Array.prototype as any).depth = 7; return ([] as any).depth; };`;
  const body = `return sys.Item.get(caps, "1", { include: ["depth"] }).depth;`;
  await session.setFiles(buildSampleFiles(body, { "functions/depth.ts": depthSource }), {
    checked: true,
  });
  const { record } = await session.preview({ action: "main" }, { engine: "native" });
  expect(record.value).toBe(7);
});

test("the interpreter has the Unicode version that the native engine assumes", async () => {
  const body = `return (${countAssignedCharacters.toString()})();`;
  const record = await previewSample(session, { body, engine: "sandbox", limits: { time: 100 } });
  expect(record.value).toBe(INTERPRETER_CHARACTER_COUNT);
}, 120_000);

describe.each(ENGINE_NAMES)("on the %s engine", (engine) => {
  const faultCases = FAULT_CASES.filter(
    (faultCase) => engine === "sandbox" || !faultCase.interpreterOnly,
  );
  // Runs a second Act, to detect any state that the first one leaked.
  test.for(faultCases.map((faultCase) => [faultCase.name, faultCase] as const))(
    "%s",
    async ([, { expected, ...options }]) => {
      expect(await previewSample(session, { ...options, engine })).toMatchObject(expected);
      const nextCase =
        expected.outcome === "ok"
          ? { ...options, expected }
          : { body: "return 1;", expected: { value: 1 } };
      expect(await previewSample(session, { ...nextCase, engine })).toMatchObject(
        nextCase.expected,
      );
    },
  );
});
