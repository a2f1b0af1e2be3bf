import type { Definitions, JsonObject } from "../../kernel-sim";
import { normalizeFormValue } from "./form-values";
import { getState, setState, type PageState } from "./state";

/** Returns the input entered for the Action in the run panel. */
export function getActionInput({
  inputs,
  action,
  definitions,
}: Pick<PageState, "inputs" | "action" | "definitions">): JsonObject {
  const fields = definitions.actions.get(action)?.input;
  const enteredInput = inputs.get(action) ?? {};
  return fields ? normalizeFormValue(fields, enteredInput) : enteredInput;
}

/**
 * Selects `action` in the run panel. If `input` is omitted, the Action's previous input is
 * retained.
 */
export function selectAction(action: string, input?: JsonObject): void {
  const { inputs } = getState();
  setState({ action, inputs: input ? new Map(inputs).set(action, input) : inputs });
}

/** Returns `requestedName` if it is a declared Action, and otherwise the first Action. */
export function resolveActionName({ actions }: Definitions, requestedName = ""): string {
  return actions.has(requestedName) ? requestedName : ([...actions.keys()][0] ?? "");
}
