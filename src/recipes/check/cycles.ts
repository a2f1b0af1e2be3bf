import type { Definitions } from "../../kernel-sim";
import { walkSteps, type Recipe } from "../recipe";

/**
 * Returns the targets of the recipe's `do` steps, except privileged Actions, whose names contain a
 * dot.
 */
export function getInvokedActions(recipe: Recipe): string[] {
  const targets = [...walkSteps(recipe.steps)].flatMap((step) =>
    step.type === "do" ? step.target.text : [],
  );
  return [...new Set(targets)].filter((target) => !target.includes("."));
}

/** Returns the chain of Actions from `action` to the recipe `recipeName`, if there is one. */
export function findCyclePath(
  action: string,
  recipeName: string,
  actions: Definitions["actions"],
  recipes: ReadonlyMap<string, Recipe>,
): string[] | undefined {
  const pathsByAction = new Map([[action, [action]]]);
  for (const [name, path] of pathsByAction) {
    const body = actions.get(name)?.body;
    if (body === undefined || !("recipe" in body)) continue;
    if (body.recipe === recipeName) return path;
    const recipe = recipes.get(body.recipe);
    for (const invokedAction of recipe ? getInvokedActions(recipe) : []) {
      if (!pathsByAction.has(invokedAction))
        pathsByAction.set(invokedAction, [...path, invokedAction]);
    }
  }
  return undefined;
}
