export * from "./check/checker";
export { getInvokedActions } from "./check/cycles";
export { listDoTargets, findSignature, type StepSignature } from "./check/signature";
export { recipeSchema } from "./grammar";
export { runRecipe } from "./interpreter";
export { parseRecipe } from "./parse";
export * from "./recipe";
export { toOutputType } from "./check/output-type";
