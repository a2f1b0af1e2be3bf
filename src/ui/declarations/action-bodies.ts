import type { JsonObject } from "../../kernel-sim";
import type { PageState } from "../store";

/** Lists the possible bodies of an Action, as option values such as `function ship-order`. */
export function listActionBodies({
  definitions,
  recipes,
}: Pick<PageState, "definitions" | "recipes">): string[] {
  return [
    ...[...definitions.functions.keys()].map((name) => `function ${name}`),
    ...[...recipes.keys()].map((name) => `recipe ${name}`),
  ];
}

/** Converts an option value from `listActionBodies` to a declaration: `{ function: name }`. */
export function parseActionBody(body: string): JsonObject {
  return Object.fromEntries([body.split(" ")]) as JsonObject;
}
