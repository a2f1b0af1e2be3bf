import { isJsonEqual, type EditSet, type Json } from "../../kernel-sim";
import { getActionInput } from "./action-input";
import type { PageState } from "./state";

/** Returns what has changed since the current preview ran, or `undefined` if it is up to date. */
export function getStaleReason(
  state: PageState,
): "code" | "data" | "input" | "settings" | undefined {
  const { run, version, position, deploymentNumber } = state;
  if (run?.basis === undefined || run.record.applied) return undefined;
  const { request, actionRequest, settings } = run.basis;
  const previewedRequest: Json = { action: actionRequest.action, input: actionRequest.input ?? {} };
  if (
    !request.actionRequest &&
    !isJsonEqual(previewedRequest, { action: state.action, input: getActionInput(state) })
  )
    return "input";
  if (run.record.version !== version) return "code";
  const tracksLatestPosition = request.at === undefined && run.record.outcome !== "conflict";
  const hasJournalAdvanced =
    run.record.base !== position || (run.record.deployment ?? 0) < deploymentNumber;
  if (tracksLatestPosition && hasJournalAdvanced) return "data";
  return settings === state.settings ? undefined : "settings";
}

/**
 * Returns the edits that Apply would commit, or `undefined` if the current run cannot be applied.
 */
export function getPendingEdits(state: PageState): EditSet | undefined {
  const { run } = state;
  if (run?.origin !== "preview" || run.record.applied || run.record.outcome !== "ok")
    return undefined;
  const isFullPreview = run.record.until === undefined && run.basis?.request.at === undefined;
  return isFullPreview && getStaleReason(state) === undefined ? run.record.edits : undefined;
}

export function canApply(state: PageState): boolean {
  return state.pendingOperation === undefined && getPendingEdits(state) !== undefined;
}
