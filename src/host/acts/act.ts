import { isJson, type ActRecord, type ActRequest } from "../../kernel-sim";
import type { Committer } from "../commit/committer";
import { runCommit, type CommitState } from "../commit/state-machine";
import { SessionContext } from "../session/context";
import type { SessionHost } from "../session/host";
import type { ActionRequest, CallOptions } from "../session/options";
import { ActCommit, type ActResult } from "./act-commit";
import { getUnmockedDrivers } from "./commit-request";
import { getRequiredFunctions, createActRequest, previewAct } from "./preview";

export interface ActOptions extends CallOptions {
  readonly idempotencyKey?: string;
}

/** Evaluates and applies an Act in one step. Returns the record, redacted for the principal. */
export async function runAct(
  host: SessionHost,
  committer: Committer,
  actionRequest: ActionRequest,
  options: ActOptions,
): Promise<ActRecord> {
  const { idempotencyKey, approve = () => true } = options;
  let context = await SessionContext.openCached(host, options);
  const startsQueued = canEvaluateInQueue(context, actionRequest);
  // For a queued Act, the committer reads the head.
  if (!startsQueued) context = await SessionContext.open(host, options);
  const request = createActRequest(context, actionRequest, options);

  const actCommit = new ActCommit({ request, idempotencyKey }, async (previewContext) => {
    context = previewContext;
    const preview = await previewAct(context, actionRequest, { ...options, approve });
    return { record: preview.record, unappliedAct: preview.unappliedAct, preview };
  });
  const commit = async (): Promise<ActResult> => {
    const initialState: CommitState<ActResult> = startsQueued
      ? await buildQueuedState(context, request, idempotencyKey)
      : { name: "evaluating", context };
    return runCommit(committer, actCommit, initialState);
  };
  const { record, isRedacted } = await commit().catch((error: unknown) =>
    actCommit.buildHaltedResult(error, context.position),
  );
  return isRedacted ? record : context.redactRecord(record);
}

/**
 * An Act that cannot make a live Call needs no preview, and is first evaluated in its commit group.
 * If it fails there or exceeds the time budget, that has no effect, and it is previewed after all.
 */
function canEvaluateInQueue(
  { loadedVersion: { definitions }, settings }: SessionContext,
  { action, input = {} }: ActionRequest,
): boolean {
  const isLive = (capability: string): boolean =>
    settings.live?.includes(definitions.ops.get(capability)?.driver ?? "") ?? false;
  return definitions.actions.get(action)?.caps.some(isLive) === false && isJson(input);
}

async function buildQueuedState(
  context: SessionContext,
  request: ActRequest,
  idempotencyKey: string | undefined,
): Promise<CommitState<ActResult>> {
  const { blocked } = await context.getRunTarget(
    getRequiredFunctions(context.loadedVersion, request),
  );
  const live = [...getUnmockedDrivers(context), ...(context.settings.live ?? [])];
  const candidate = {
    type: "act",
    context,
    pool: context.pool,
    reevaluationRequest: { request, callResultSources: { live }, includeRedacted: true },
    blockedFunctions: blocked,
    idempotencyKey,
  } as const;
  return { name: "queued", candidate };
}
