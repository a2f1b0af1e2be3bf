import { isList, isObject, formatValueForError, type Json, type JsonObject } from "../json";
import { Halt } from "../problem";
import type { FunctionDefinition } from "../schema/definitions";
import type { Access } from "./access";

export const BLOCK_FILE = "shell.ts";

/** Runs the create, update, delete or driver op `name`, for one step of `objects.edit`. */
async function runPrivilegedAction(access: Access, name: string, input: JsonObject): Promise<Json> {
  const [kind = "", verb] = name.split(".");
  if (!access.definitions.kinds.has(kind)) {
    access.startCall(name, input);
    const settledCall = await access.waitForNextCall();
    if ("output" in settledCall) return settledCall.output;
    const { status, message } = settledCall.error;
    throw new Halt("failed", {
      code: "call-failed",
      message: `${name} failed with status ${status}: ${message}`,
    });
  }
  const { id, ...changes } = input;
  if (verb === "create") return access.create(kind, input);
  if (verb === "update") access.update(kind, id, changes);
  else if (verb === "delete") access.delete(kind, id);
  else throw createInvalidInputError(`\`${name}\` is not a create, update, delete or driver op`);
  return null;
}

/** Runs the steps of `objects.edit` and returns the last step's result. */
export async function runEditAction(access: Access, input: Json): Promise<Json> {
  let value: Json = null;
  for (const step of getListInput(input, "steps")) {
    const stepInput = isObject(step) ? (step.with ?? {}) : undefined;
    if (!isObject(step) || typeof step.do !== "string" || !isObject(stepInput))
      throw createInvalidInputError(
        "each item of `steps` must have a string `do` and an object `with`",
      );
    value = await runPrivilegedAction(access, step.do, stepInput);
  }
  return value;
}

export function buildBlockFunction(input: Json): FunctionDefinition {
  const source = isObject(input) ? input.source : undefined;
  if (typeof source !== "string") throw createInvalidInputError("`source` must be a string");
  const output = { type: "json", optional: true } as const;
  return {
    name: "The block",
    file: BLOCK_FILE,
    source,
    input: new Map(),
    output,
    caps: [],
    pure: false,
  };
}

export function getListInput(input: Json, key: string): readonly Json[] {
  const inputValue = isObject(input) ? input[key] : undefined;
  if (isList(inputValue)) return inputValue;
  throw createInvalidInputError(
    `\`${key}\` must be a list, but is ${formatValueForError(inputValue)}`,
  );
}

export function createInvalidInputError(reason: string): Halt {
  return new Halt("invalid", {
    code: "bad-argument",
    message: `Invalid input: ${reason}.`,
  });
}
