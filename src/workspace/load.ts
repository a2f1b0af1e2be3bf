import type { Definitions, FunctionDefinition, Problem } from "../kernel-sim";
import { NAME_PATTERNS } from "../kernel-sim/grammar";
import { parseRecipe, type Recipe } from "../recipes";
import { MANIFEST_FILE, getRecipePath, listYamlFiles, type Files } from "./files";
import { resolveManifest, type ResolvedManifest } from "./manifest/resolve-manifest";
import { readManifest, type ManifestFile } from "./manifest/read-manifest";
import { memoizeByFile } from "./memoize-by-file";
import { checkTest, readTestFile, type WorkspaceTest } from "./test-file";
import { readYaml } from "./yaml/read-yaml";

/** A parsed workspace, without its data. It is plain data, so it can be sent to another thread. */
export interface LoadedWorkspace {
  /** Keeps its identity while the manifest and the recipes are unchanged. */
  readonly definitions: Definitions;
  readonly recipes: ReadonlyMap<string, Recipe>;
  /** The tests that parsed, by path. */
  readonly tests: ReadonlyMap<string, WorkspaceTest>;
  readonly problems: readonly Problem[];
  /** The subset of `problems` that prevents everything from running. */
  readonly fatal: readonly Problem[];
  /**
   * The problems that prevent one item from running, by `function NAME`, `action NAME` or `test
   * PATH`.
   */
  readonly blocked: ReadonlyMap<string, readonly Problem[]>;
}

const MISSING_MANIFEST: ManifestFile = {
  locate: () => ({ file: MANIFEST_FILE }),
  problems: [
    {
      code: "no-workspace",
      message: `There is no ${MANIFEST_FILE}.`,
      fix: "Add one that starts with format: 1.",
    },
  ],
};

const readRecipe = memoizeByFile((file, text): Recipe => {
  const name = file.slice("recipes/".length).replace(/\.yaml$/, "");
  const { data, locate, problems } = readYaml(file, text);
  const recipe = parseRecipe(name, data, locate);
  if (NAME_PATTERNS.kebab.pattern.test(name))
    return problems.length > 0 ? { ...recipe, problems } : recipe;
  const message = `${file} is not a valid recipe file name.`;
  const fix = `Write its name ${NAME_PATTERNS.kebab.hint}: ${getRecipePath("ship-order")}.`;
  return { ...recipe, problems: [{ code: "bad-name", message, fix, file }] };
});

const readTest = memoizeByFile(readTestFile);

let previousLoad:
  | { sources: readonly object[]; resolved: ResolvedManifest; recipes: ReadonlyMap<string, Recipe> }
  | undefined;

/** Parses and checks a workspace. Never throws, and parses only the files that changed. */
export function loadWorkspace(files: Files): LoadedWorkspace {
  const text = files.get(MANIFEST_FILE);
  const manifest = text === undefined ? MISSING_MANIFEST : readManifest(MANIFEST_FILE, text);
  const parsedRecipes = listYamlFiles("recipes", files).map((file) => readRecipe(...file));
  const sources = [manifest, ...parsedRecipes];
  if (
    previousLoad?.sources.length !== sources.length ||
    previousLoad.sources.some((source, sourceIndex) => source !== sources[sourceIndex])
  ) {
    const recipes = new Map(parsedRecipes.map((recipe) => [recipe.name, recipe]));
    previousLoad = { sources, recipes, resolved: resolveManifest(manifest, recipes) };
  }
  const { definitions, fatal, localProblems, problemsByFunction, problemsByAction } =
    previousLoad.resolved;
  const problems = [...fatal, ...localProblems];
  const blocked = new Map<string, readonly Problem[]>();
  const addBlockingProblems = (key: string, blockingProblems: readonly Problem[]): void => {
    if (blockingProblems.length > 0) blocked.set(key, blockingProblems);
  };

  for (const functionDefinition of definitions.functions.values()) {
    const missingFileProblems = files.has(functionDefinition.file)
      ? []
      : [createMissingSourceProblem(functionDefinition)];
    problems.push(...missingFileProblems);
    addBlockingProblems(`function ${functionDefinition.name}`, [
      ...(problemsByFunction.get(functionDefinition.name) ?? []),
      ...missingFileProblems,
    ]);
  }
  for (const { name, functions } of definitions.actions.values()) {
    const functionProblems = functions.flatMap(
      (functionName) => blocked.get(`function ${functionName}`) ?? [],
    );
    addBlockingProblems(`action ${name}`, [
      ...(problemsByAction.get(name) ?? []),
      ...functionProblems,
    ]);
  }

  const tests = new Map<string, WorkspaceTest>();
  for (const [path, source] of listYamlFiles("tests", files)) {
    const file = readTest(path, source);
    const testProblems = manifest.rawManifest ? checkTest(file, definitions) : file.problems;
    if (file.test) tests.set(path, file.test);
    problems.push(...testProblems);
    addBlockingProblems(`test ${path}`, testProblems);
  }
  return { definitions, recipes: previousLoad.recipes, tests, problems, fatal, blocked };
}

function createMissingSourceProblem({ name, file, location }: FunctionDefinition): Problem {
  return {
    code: "missing-file",
    message: `Function ${name} is declared, but ${file} does not exist.`,
    fix: "Add that file, with the Function as its default export.",
    ...location,
  };
}
