import { expect } from "vitest";
import {
  evaluateAct,
  evaluateQuery,
  Store,
  type Access,
  type ActRequest,
  type CallResultSources,
  type EvaluateActOptions,
  type Program,
  type Row,
} from "..";
import { runRecipe } from "../../recipes";
import { loadWorkspace } from "../../workspace";

/** A Function's implementation in tests: a closure that receives an `Access`. */
export type FunctionBody = (access: Access, input: never) => unknown;

export const TEST_TIME = "2026-07-05T09:30:00.000Z";

/**
 * Creates a workspace whose Functions are closures, so that the kernel is tested without a sandbox.
 */
export function createTestWorkspace(
  manifest: string,
  rows: Record<string, Row[]> = {},
  functionBodies: Record<string, FunctionBody> = {},
  recipeTexts: Record<string, string> = {},
) {
  const workspace = loadWorkspace(
    new Map([
      ["ringside.yaml", `format: 1\nname: Test\n${manifest}`],
      ...[...Object.keys(functionBodies), "run"].map(
        (name) => [`functions/${name}.ts`, ""] as const,
      ),
      ...Object.entries(recipeTexts).map(([name, text]) => [`recipes/${name}.yaml`, text] as const),
    ]),
  );
  expect(workspace.problems.filter((problem) => problem.file !== "functions/run.ts")).toEqual([]);
  const { definitions } = workspace;
  const scripts = new Map<string, FunctionBody>();
  const callBody = ({ name }: { name: string }, input: unknown, access: Access) => {
    const functionBody =
      name === "run" ? scripts.get((input as { script: string }).script) : functionBodies[name];
    return functionBody!(access, input as never);
  };
  const program: Program = {
    definitions,
    engine: { run: async (...args) => callBody(...args), runPure: callBody },
    runRecipe: (name, input, access) => runRecipe(workspace.recipes.get(name)!, input, access),
  };
  const store = new Store(definitions, new Map(Object.entries(rows)));

  type TestActOptions = Partial<ActRequest> &
    EvaluateActOptions & { resultSources?: CallResultSources; store?: Store };

  /** Evaluates an Action, or a closure as the Function `run` that `RUN_ACTION_YAML` declares. */
  const evaluateAction = (actionOrBody: string | FunctionBody, options: TestActOptions = {}) => {
    const scriptId = `${scripts.size}`;
    if (typeof actionOrBody !== "string") scripts.set(scriptId, actionOrBody);
    const actionRequest =
      typeof actionOrBody === "string"
        ? { action: actionOrBody, input: {} }
        : { action: "run", input: { script: scriptId } };
    const request = {
      id: "act",
      principal: "owner",
      time: TEST_TIME,
      seed: "seed",
      version: "v",
      ...actionRequest,
      ...options,
    };
    return evaluateAct(program, options.store ?? store, request, options.resultSources, options);
  };
  const previewAction = async (actionOrBody: string | FunctionBody, options?: TestActOptions) =>
    (await evaluateAction(actionOrBody, options)).record;
  const applyAction = async (actionOrBody: string | FunctionBody, options?: TestActOptions) => {
    const record = await previewAction(actionOrBody, options);
    if (record.outcome === "ok") store.commit(record.edits);
    return record;
  };
  const runQuery = (text: string, readOptions = {}) =>
    evaluateQuery(program, store, text, { principal: "owner", time: TEST_TIME, ...readOptions })
      .value;
  return {
    definitions,
    program,
    store,
    evaluateAction,
    preview: previewAction,
    apply: applyAction,
    runQuery,
  };
}

/**
 * Declares the Function and the Action `run`. More Functions may follow, indented by two spaces.
 */
export const RUN_ACTION_YAML = `
actions:
  run: { function: run }
functions:
  run: { input: { script: string }, output: json?, caps: ["*"] }`;

/** Makes one Call and waits for it. */
export async function callAndWait(access: Access, op: string, input = {}) {
  access.startCall(op, input);
  return access.waitForNextCall();
}
