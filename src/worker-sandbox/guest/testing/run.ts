import {
  evaluateAct,
  Store,
  type ActRequest,
  type CallResultSources,
  type Engine,
  type EvaluateActOptions,
} from "../../../kernel-sim";
import { runRecipe } from "../../../recipes";
import { loadWorkspace, readData, type Files } from "../../../workspace";
import { compileQuickJs } from "../../start/wasm";
import { createGuest, type Guest } from "../index";
import { buildSampleFiles, SAMPLE_TIME } from "./sample";

export const wasm = compileQuickJs();

export const guest = createGuest(wasm);

/** Loads a workspace on the real kernel and an engine, in the current thread. */
export function openTestWorkspace(files: Files, targetGuest: Guest = guest) {
  const { definitions, recipes, problems } = loadWorkspace(files);
  const workspaceData = readData(definitions, files);
  const [problem] = [...problems, ...workspaceData.problems];
  if (problem) throw new Error(JSON.stringify(problem));
  const store = new Store(definitions, workspaceData.rows);
  const sources = { files, definitions };
  const defaultEngine = targetGuest.createEngine(sources);

  function runSampleAct(
    request: Partial<ActRequest> = {},
    {
      callResultSources,
      engine = defaultEngine,
      ...options
    }: EvaluateActOptions & { callResultSources?: CallResultSources; engine?: Engine } = {},
  ) {
    const requestDefaults = {
      id: "act",
      principal: "owner",
      time: SAMPLE_TIME,
      seed: "seed",
      version: "v",
    };
    return evaluateAct(
      {
        definitions,
        engine,
        runRecipe: (name, input, access) => runRecipe(recipes.get(name)!, input, access),
      },
      store,
      { ...requestDefaults, action: "main", input: {}, ...request },
      callResultSources,
      options,
    );
  }
  return { evaluateAct: runSampleAct, sources, store };
}

/** Runs the sample workspace with `body` as its Function, and returns the record. */
export async function runSample(
  body: string,
  request?: Partial<ActRequest>,
  extraFiles?: Record<string, string>,
) {
  return (await openTestWorkspace(buildSampleFiles(body, extraFiles)).evaluateAct(request)).record;
}
