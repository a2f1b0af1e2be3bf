import {
  Halt,
  buildHaltedRecord,
  OWNER_PRINCIPAL,
  suggestName,
  type EvaluateActOptions,
  type ActEvaluation,
  type Problem,
} from "../../kernel-sim";
import type { EvaluationJob } from "../../worker-sandbox";
import { readYaml, type WorkspaceTest } from "../../workspace";
import { getRequiredFunctions, createActRequest } from "../acts/preview";
import type { HostEvaluationTarget } from "../pool/worker-client";
import { evaluateReplayPlan } from "../replay/replay";
import type { SessionContext } from "../session/context";
import type { TestOptions, TestResult } from "../session/reports";
import { findExpectationFailures } from "./expectations";

export async function runTests(
  context: SessionContext,
  options: TestOptions,
): Promise<TestResult[]> {
  const { fatal, version } = context.loadedVersion;
  if (fatal.length > 0) throw new Halt("invalid", fatal);
  const testPaths = [...version.files.keys()]
    .filter((path) => /^tests\/[^/]+\.ya?ml$/.test(path))
    .sort();
  const testResults: TestResult[] = [];
  for (const file of options.files ?? testPaths) {
    if (!testPaths.includes(file)) {
      throw new Halt("invalid", {
        code: "unknown-name",
        message: `Unknown test \`${file}\`.`,
        fix: suggestName(file, testPaths),
      });
    }
    const result = await runTest(context, file, options.trace);
    testResults.push(result);
    options.onResult?.(result);
  }
  return testResults;
}

async function runTest(
  context: SessionContext,
  file: string,
  shouldTrace?: boolean,
): Promise<TestResult> {
  const { tests, blocked: blockingProblems, problems, version } = context.loadedVersion;
  const startTime = performance.now();
  const workspaceTest = tests.get(file);
  const loadProblems =
    blockingProblems.get(`test ${file}`) ??
    (workspaceTest ? [] : problems.filter((problem) => problem.file === file));
  if (workspaceTest === undefined || loadProblems.length > 0) {
    const request = createActRequest(context, { action: workspaceTest?.action ?? "" }, {});
    const record = buildHaltedRecord(request, 0, new Halt("invalid", loadProblems));
    return { file, record, passed: false, failures: loadProblems, milliseconds: 0 };
  }
  const evaluation = await evaluateTest(context, workspaceTest, { trace: shouldTrace });
  const expectationFailures = findExpectationFailures(workspaceTest, evaluation.record);
  const { locate } = readYaml(
    file,
    expectationFailures.length > 0 ? (version.files.get(file) ?? "") : "",
  );
  const failures = expectationFailures.map(({ path, ...failure }): Problem => ({
    code: "test-failed",
    ...failure,
    ...locate(path),
  }));
  const durationMs = performance.now() - startTime;
  return { ...evaluation, file, passed: failures.length === 0, failures, milliseconds: durationMs };
}

/**
 * Evaluates `workspaceTest` on the data files overlaid with its `objects`. No live Call can be
 * sent.
 */
export async function evaluateTest(
  context: SessionContext,
  workspaceTest: Omit<WorkspaceTest, "expect">,
  options: EvaluateActOptions,
): Promise<ActEvaluation> {
  const {
    principal = OWNER_PRINCIPAL,
    time,
    seed = workspaceTest.name,
    calls,
    objects = new Map(),
    file,
  } = workspaceTest;
  if (!context.canReadAllActs) {
    const message = `Tests expose objects that principal \`${context.principal}\` may not read.`;
    throw new Halt("denied", {
      code: "depends-on-hidden-data",
      message,
      fix: "Run them as `owner`.",
    });
  }
  const testContext = context.withOptions({ principal });
  const request = createActRequest(testContext, workspaceTest, { time, seed });
  const runTarget = await testContext.getRunTarget(
    getRequiredFunctions(context.loadedVersion, request),
  );
  const target: HostEvaluationTarget = {
    ...runTarget,
    position: 0,
    objects: { overlay: objects, file },
    past: objects.size > 0,
  };
  const job: EvaluationJob = {
    request,
    callResultSources: { knownCalls: calls, strict: calls !== undefined },
  };
  try {
    const evaluation = await evaluateReplayPlan(
      testContext,
      { pool: testContext.pool, target, job },
      options,
    );
    const record = { ...evaluation.record, hypothetical: true } as const;
    context.host.previews.set(record.id, {
      record,
      version: target.version,
      target,
      seconds: 0,
      mock: [],
    });
    return { ...evaluation, record };
  } catch (error) {
    if (!(error instanceof Halt) || error.outcome === "stopped") throw error;
    return { record: buildHaltedRecord(request, 0, error) };
  }
}
