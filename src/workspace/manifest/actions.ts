import {
  describeType,
  getOrInsertComputed,
  type Action,
  type Definitions,
  type Fields,
  type Problem,
} from "../../kernel-sim";
import type { SourceLocator, YamlPath } from "../../kernel-sim/grammar";
import { getInvokedActions, checkRecipe, type CheckedRecipe, type Recipe } from "../../recipes";
import { ProblemCollector } from "../problem-collector";
import type { RawAction, RawManifest } from "./grammar";
import { resolvePureFunction, toValidations } from "./validations";

export interface ResolvedActions {
  readonly actions: ReadonlyMap<string, Action>;
  /** Problems in the Action declarations and in all recipes. */
  readonly problems: readonly Problem[];
  /** The problems in each Action's declaration or recipe. */
  readonly problemsByAction: ReadonlyMap<string, readonly Problem[]>;
  /** The Actions that each Action invokes. Keys are in topological order, dependencies first. */
  readonly dependencies: ReadonlyMap<string, readonly string[]>;
}

/** Binds each Action to its body, and infers each recipe's capabilities and output type. */
export function toActions(
  manifest: RawManifest,
  recipes: ReadonlyMap<string, Recipe>,
  definitions: Omit<Definitions, "actions">,
  locate: SourceLocator,
): ResolvedActions {
  const actions = new Map<string, Action>();
  const problemsByAction = new Map<string, readonly Problem[]>();
  const problems: Problem[] = [];
  const checkedRecipes = new Map<Recipe, CheckedRecipe>();
  const checkRecipeOnce = (recipe: Recipe): CheckedRecipe =>
    getOrInsertComputed(checkedRecipes, recipe, () =>
      checkRecipe(recipe, { ...definitions, actions }, recipes),
    );
  const findRecipe = ({ body }: Action): Recipe | undefined =>
    "recipe" in body ? recipes.get(body.recipe) : undefined;

  const dependencies = new Map<string, readonly string[]>();
  for (const [name, rawAction] of manifest.actions) {
    const collector = new ProblemCollector(locate);
    const action = toAction(name, rawAction, definitions, recipes, collector);
    const recipe = findRecipe(action);
    actions.set(name, action);
    problemsByAction.set(name, collector.problems);
    problems.push(...collector.problems);
    dependencies.set(
      name,
      recipe
        ? getInvokedActions(recipe).filter((dependency) => manifest.actions.has(dependency))
        : [],
    );
  }

  const sortedNames = sortTopologically(dependencies);
  for (const name of sortedNames) {
    const action = actions.get(name)!;
    const recipe = findRecipe(action);
    if (recipe === undefined) continue;
    const { caps, output, functions, problems: recipeProblems } = checkRecipeOnce(recipe);
    actions.set(name, {
      ...action,
      caps,
      output,
      functions: [...new Set([...functions, ...action.functions])],
    });
    problemsByAction.set(name, [...(problemsByAction.get(name) ?? []), ...recipeProblems]);
  }
  for (const recipe of recipes.values()) problems.push(...checkRecipeOnce(recipe).problems);
  return {
    actions,
    problems,
    problemsByAction,
    dependencies: new Map(sortedNames.map((name) => [name, dependencies.get(name) ?? []])),
  };
}

function toAction(
  name: string,
  rawAction: RawAction,
  { functions }: Pick<Definitions, "functions">,
  recipes: ReadonlyMap<string, Recipe>,
  collector: ProblemCollector,
): Action {
  const actionPath = ["actions", name];
  const body =
    rawAction.function === undefined
      ? { recipe: rawAction.recipe ?? "" }
      : { function: rawAction.function };
  const functionDefinition =
    body.function === undefined
      ? undefined
      : collector.resolveName("function", body.function, functions, [...actionPath, "function"]);
  const recipe =
    body.recipe === undefined
      ? undefined
      : collector.resolveName("recipe", body.recipe, recipes, [...actionPath, "recipe"]);
  const input = (functionDefinition ?? recipe)?.input;

  const validators = rawAction.validate.flatMap(({ function: validatorName }, index) => {
    if (validatorName === undefined) return [];
    const path = [...actionPath, "validate", index, "function"];
    const validatorInput = resolvePureFunction(validatorName, functions, path, collector)?.input;
    if (validatorInput && input)
      checkValidatorInputs(validatorName, validatorInput, input, path, collector);
    return validatorName;
  });
  return {
    name,
    description: rawAction.description ?? (functionDefinition ?? recipe)?.description,
    location: collector.locate(actionPath, "key"),
    body,
    input: input ?? new Map(),
    output: functionDefinition?.output,
    caps: functionDefinition?.caps ?? [],
    functions: [
      ...new Set([...(functionDefinition ? [functionDefinition.name] : []), ...validators]),
    ],
    validate: toValidations(rawAction.validate, actionPath, collector.locate),
    versioned: rawAction.versioned,
  };
}

function checkValidatorInputs(
  validatorName: string,
  validatorInput: Fields,
  actionInput: Fields,
  path: YamlPath,
  collector: ProblemCollector,
): void {
  for (const [name, type] of validatorInput) {
    if (actionInput.has(name) || type.optional || type.default !== undefined) continue;
    const message = `Validation Function ${validatorName} requires input ${name} (${describeType(type)}), which this Action does not have.`;
    const fix = "A validation receives the Action's inputs by name: rename one of the two.";
    collector.add({ code: "bad-signature", message, fix }, path);
  }
}

/**
 * Sorts each name after its dependencies. Names in a cycle, which the checker reports, come last.
 */
function sortTopologically(dependencies: ReadonlyMap<string, readonly string[]>): string[] {
  const dependents = new Map<string, string[]>();
  const pendingCounts = new Map(
    [...dependencies].map(([name, dependencyNames]) => [name, dependencyNames.length]),
  );
  for (const [name, dependencyNames] of dependencies)
    for (const dependency of dependencyNames)
      getOrInsertComputed(dependents, dependency, () => []).push(name);
  const readyNames = [...dependencies.keys()].filter((name) => pendingCounts.get(name) === 0);
  for (const name of readyNames) {
    for (const dependent of dependents.get(name) ?? []) {
      pendingCounts.set(dependent, pendingCounts.get(dependent)! - 1);
      if (pendingCounts.get(dependent) === 0) readyNames.push(dependent);
    }
  }
  return [...new Set([...readyNames, ...dependencies.keys()])];
}
