import {
  isIdentifier,
  formatValueForError,
  suggestName,
  type Definitions,
  type Problem,
  type ExpressionScope,
} from "../../kernel-sim";
import type { RecipeStep } from "../recipe";
import { listDoTargets, type StepSignature } from "./signature";

/** Returns a problem if a step cannot bind `name` in the scope. */
export function findNameProblem(
  name: string,
  { names, kinds }: ExpressionScope,
): Problem | undefined {
  if (names.has(name) || kinds.has(name)) {
    return {
      code: "name-taken",
      message: `\`${name}\` is already defined in this scope.`,
      fix: "Choose another name. Names cannot be reassigned; for a total, use list.map(…).sum().",
    };
  }
  if (isIdentifier(name)) return undefined;
  return {
    code: "bad-name",
    message:
      name === "" ? "The name is missing." : `${formatValueForError(name)} is not a valid name.`,
    fix: /^[a-z_]+$/.test(name)
      ? "It is a reserved word. Choose another."
      : "Write it in camelCase, like lowStock.",
  };
}

export function findInvocationProblem(
  step: Extract<RecipeStep, { type: "do" | "run" }>,
  signature: StepSignature | undefined,
  definitions: Definitions,
): Problem | undefined {
  const name = step.target.text;
  if (signature === undefined) return createUnknownTargetProblem(step.type, name, definitions);
  if (step.onError && signature.category !== "call") {
    return {
      code: "bad-step",
      field: "onError",
      message: `\`onError\` is valid only on a Call, and \`${name}\` is not a driver op.`,
      fix: "Remove `onError`, or move it to a step that invokes a driver op.",
    };
  }
  if (step.as && signature.output === undefined) {
    const message = `\`${name}\` has no output to bind to \`${step.as.text}\`.`;
    return { code: "bad-step", field: "as", message, fix: "Remove `as`.", ...step.as.location };
  }
  return undefined;
}

function createUnknownTargetProblem(
  type: "do" | "run",
  name: string,
  definitions: Definitions,
): Problem {
  const targets = listDoTargets(definitions);
  if (type === "run") {
    const fix = targets.includes(name)
      ? `Write do: ${name}.`
      : suggestName(name, definitions.functions.keys());
    return {
      code: "unknown-function",
      message: `Unknown Function ${formatValueForError(name)}.`,
      fix,
    };
  }
  const problem = {
    code: "unknown-action",
    message: `Unknown Action ${formatValueForError(name)}.`,
  };
  if (definitions.functions.has(name))
    return { ...problem, fix: `It is a Function: write run: ${name}.` };
  if (name === "history.snapshot") return { ...problem, fix: "Set versioned: true on the Action." };
  if (name.endsWith(".read"))
    return { ...problem, fix: "Read objects in the expression of a let step." };
  return { ...problem, fix: suggestName(name, targets) };
}
