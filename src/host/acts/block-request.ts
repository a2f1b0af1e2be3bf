import { BUILT_IN_ACTIONS, Halt } from "../../kernel-sim";
import type { ActionRequest } from "../session/options";

/**
 * A request to run a block that a `Shell` has type-checked. A request that was parsed from JSON is
 * never an instance.
 */
export class CheckedBlockRequest implements ActionRequest {
  readonly action = BUILT_IN_ACTIONS.block;
  readonly input: { readonly source: string };

  constructor(source: string) {
    this.input = { source };
  }
}

/**
 * Enforces RULE-2 for blocks, whose source is in the input and so bypasses the `TypeGate`.
 * @throws {Halt} `denied` if `request` names `shell.block` and does not come from a `Shell`.
 */
export function assertBlockChecked(request: ActionRequest): void {
  if (request.action !== BUILT_IN_ACTIONS.block || request instanceof CheckedBlockRequest) return;
  throw new Halt("denied", {
    code: "not-exported",
    message: `\`${BUILT_IN_ACTIONS.block}\` cannot be requested directly, because its source has not been type-checked.`,
    fix: "Enter the block in a shell.",
  });
}
