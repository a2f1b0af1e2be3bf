import assert from "node:assert/strict";
import { DEFAULT_LIMITS } from "../src/kernel-sim/index.ts";
import { loadWorkspace } from "../src/workspace/index.ts";
import { TYPESCRIPT_LANGUAGE } from "../src/languages/index.ts";
import { createNodeTypeChecker } from "../src/languages/typescript/node.ts";
import { measureTiming, type BenchmarkRow } from "./measure.ts";

const [KIND_COUNT, FUNCTION_COUNT] = [200, 500];
const createRange = (length: number) => Array.from({ length }, (_, index) => index);

function buildFunctionSource(functionIndex: number, extraCode = ""): string {
  return `import { sys, type Fn } from "ringside:sdk";
    const f: Fn<"f-${functionIndex}"> = ({ id }, caps) => {
      const { count } = sys.Kind${functionIndex % KIND_COUNT}.get(caps, id);
      sys.Kind${functionIndex % KIND_COUNT}.update(caps, id, { count: count + 1 }); ${extraCode}
      return sys.Kind${functionIndex % KIND_COUNT}.list(caps, { where: { count: { gt: count } } }).map((each) => each.name);
    };
    export default f;`;
}

export default async function (): Promise<BenchmarkRow[]> {
  const buildKindEntry = (kindIndex: number) => [
    `Kind${kindIndex}`,
    {
      props: {
        name: "string",
        count: "integer",
        due: "date?",
        parent: { ref: "Kind0", as: "root" },
      },
    },
  ];
  const buildFunctionEntry = (functionIndex: number) => [
    `f-${functionIndex}`,
    {
      input: { id: "string" },
      output: { list: "string" },
      caps: [`Kind${functionIndex % KIND_COUNT}.*`],
    },
  ];
  const manifest = {
    format: 1,
    name: "Large",
    kinds: Object.fromEntries(createRange(KIND_COUNT).map(buildKindEntry)),
    functions: Object.fromEntries(createRange(FUNCTION_COUNT).map(buildFunctionEntry)),
  };
  const files = new Map(
    createRange(FUNCTION_COUNT).map((functionIndex) => [
      `functions/f-${functionIndex}.ts`,
      buildFunctionSource(functionIndex),
    ]),
  );
  files.set("ringside.yaml", JSON.stringify(manifest));
  const { definitions } = loadWorkspace(files);
  const checker = createNodeTypeChecker();
  const collectProblems = async () => {
    const typeCheckResults = await checker.checkFunctions(
      TYPESCRIPT_LANGUAGE.buildProject(definitions, files),
      [...definitions.functions.keys()],
      DEFAULT_LIMITS,
    );
    assert.equal(typeCheckResults.size, FUNCTION_COUNT);
    return [...typeCheckResults.values()].flatMap((typeCheckResult) => typeCheckResult.problems);
  };

  const startMs = performance.now();
  assert.deepEqual(await collectProblems(), []);
  const coldMs = performance.now() - startMs;
  let keystrokeCount = 0;
  const editAndCheck = () => (
    files.set("functions/f-7.ts", buildFunctionSource(7, `typo${++keystrokeCount};`)),
    collectProblems()
  );
  const timing = await measureTiming(editAndCheck, {
    runCount: 30,
    assertResult: ([problem]) =>
      assert.match(problem!.message, new RegExp(`typo${keystrokeCount}'`)),
  });
  checker.close();
  const sizeLabel = `${KIND_COUNT} kinds and ${FUNCTION_COUNT} Functions`;
  return [
    {
      scenario: `Type-check ${sizeLabel}, from loading TypeScript`,
      implementation: "Ringside",
      median: coldMs,
    },
    {
      scenario: `From an edit to every type check result, with ${sizeLabel}`,
      implementation: "Ringside",
      ...timing,
      target: { text: "under 300 ms", isMet: timing.median < 300 },
    },
  ];
}
