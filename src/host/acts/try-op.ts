import { BUILT_IN_ACTIONS, Halt, suggestName, type Call, type Json } from "../../kernel-sim";
import type { SessionContext } from "../session/context";
import type { CallOptions } from "../session/options";
import { previewAct } from "./preview";

/**
 * Makes one Call through the built-in edit Action, so that it passes the seam like any other Call.
 */
export async function tryOp(
  context: SessionContext,
  op: string,
  input: Json,
  options: CallOptions,
): Promise<Call> {
  const { ops } = context.loadedVersion.definitions;
  if (!ops.has(op)) {
    throw new Halt("invalid", {
      code: "unknown-name",
      message: `Unknown op \`${op}\`.`,
      fix: suggestName(op, ops.keys()),
    });
  }
  // `tried` makes the input unique, so a repeated Call is sent instead of reusing the earlier
  // result.
  const actionRequest = {
    action: BUILT_IN_ACTIONS.edit,
    input: { steps: [{ do: op, with: input }], tried: Date.now() },
  };
  const { record } = await previewAct(context, actionRequest, options, true);
  const [call] = record.calls;
  if (call !== undefined && (record.outcome === "ok" || call.error)) return call;
  throw new Halt(record.outcome === "ok" ? "failed" : record.outcome, record.errors ?? []);
}
