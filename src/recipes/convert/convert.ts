import type { Definitions, JsonObject, Problem } from "../../kernel-sim";
import { serializeFields, serializeType } from "../../kernel-sim/grammar";
import { checkRecipe } from "../check/checker";
import type { Recipe } from "../recipe";
import { StepEmitter } from "./steps";

export type RecipeConversion =
  | {
      /** The text of `functions/NAME.ts`. */
      readonly source: string;
      /** The value of `functions.NAME` in `ringside.yaml`. */
      readonly declaration: JsonObject;
      readonly problems: readonly [];
    }
  | {
      readonly source?: undefined;
      readonly declaration?: undefined;
      readonly problems: readonly Problem[];
    };

/**
 * Generates a Function, to be declared as `name`, that produces the same edit-sets as `recipe`.
 * `files` is used to determine which imported Functions need no cast.
 */
export function convertRecipe(
  recipe: Recipe,
  definitions: Definitions,
  name: string,
  files: ReadonlyMap<string, string> = new Map(),
): RecipeConversion {
  const checkedRecipe = checkRecipe(recipe, definitions);
  if (checkedRecipe.problems.length > 0) return { problems: checkedRecipe.problems };
  const { description, input } = recipe;
  const emitter = new StepEmitter(checkedRecipe, definitions, files);
  const body = emitter.emitBody();
  if (emitter.problems.length > 0) return { problems: emitter.problems };
  return {
    source: emitter.file.renderSource({ name, description, isAsync: emitter.isAsync }, body),
    declaration: {
      ...(description && { description }),
      ...(input.size > 0 && { input: serializeFields(input) }),
      ...(checkedRecipe.output && { output: serializeType(checkedRecipe.output) }),
      caps: checkedRecipe.caps,
    },
    problems: [],
  };
}
