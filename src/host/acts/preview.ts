import { bytesToHex } from "@noble/hashes/utils.js";
import {
  getAuthority,
  BUILT_IN_ACTIONS,
  Halt,
  buildHaltedRecord,
  MAX_NESTING,
  isJson,
  type ActRecord,
  type ActRequest,
  type CallResultSources,
  type ActEvaluation,
} from "../../kernel-sim";
import type { HostEvaluationTarget } from "../pool/worker-client";
import { RunningJob } from "../pool/running-job";
import type { SessionContext } from "../session/context";
import type { LoadedWorkspaceVersion } from "../session/host";
import type { CachedPreview } from "../session/preview-cache";
import { selectPastObjects } from "../session/record-lookup";
import type { ActionRequest, CallOptions, PreviewOptions } from "../session/options";
import type { PreviewResult } from "../session/reports";
import { assertBlockChecked } from "./block-request";
import { resolveRevertInput } from "./revert-input";

export interface EvaluatedPreview extends CachedPreview, PreviewResult {}

export function createActRequest(
  context: SessionContext,
  actionRequest: ActionRequest,
  options: PreviewOptions,
): ActRequest {
  const randomHex = bytesToHex(crypto.getRandomValues(new Uint8Array(21)));
  return {
    // The id starts with a letter, so that no prefix of it parses as a position.
    id: "abcdef".charAt(parseInt(randomHex.slice(0, 3), 16) % 6) + randomHex.slice(3, 26),
    action: actionRequest.action,
    input: actionRequest.input ?? {},
    ...context.viewer,
    time: context.resolveTime(options.time),
    seed: options.seed ?? randomHex.slice(26),
    version: context.loadedVersion.version.id,
    deployment: context.head.deployment,
    limits: context.limitOverrides,
    until: options.until,
  };
}

/**
 * Evaluates a new Act with drivers and mocks as Call result sources, and caches it for
 * `applyPreview`.
 */
export async function previewAct(
  context: SessionContext,
  actionRequest: ActionRequest,
  options: PreviewOptions,
  isHypothetical = options.at !== undefined,
): Promise<EvaluatedPreview> {
  const { loadedVersion, settings } = context;
  const pastObjects =
    options.at === undefined ? undefined : await selectPastObjects(context, options.at);
  const { position, deployment } = pastObjects ?? context.head;
  const initialRequest = { ...createActRequest(context, actionRequest, options), deployment };
  try {
    assertBlockChecked(actionRequest);
    if (!isJson(initialRequest.input)) throw createNonJsonInputError();
    const request = await resolveRevertInput(context, initialRequest);
    const target = {
      ...(await context.getRunTarget(getRequiredFunctions(loadedVersion, request))),
      ...(pastObjects && ({ position, epoch: pastObjects.epoch, dataFiles: "fallback" } as const)),
    };
    return await evaluateLive(
      context,
      { request, loadedVersion, target, isHypothetical },
      { live: settings.live },
      options,
    );
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const request = isJson(initialRequest.input)
      ? initialRequest
      : { ...initialRequest, input: null };
    const record = buildHaltedRecord(request, position, error);
    const haltedPreview = { record, version: loadedVersion.version, seconds: 0, mock: [] };
    context.host.previews.set(record.id, haltedPreview);
    return haltedPreview;
  }
}

export interface EvaluationPlan {
  readonly request: ActRequest;
  readonly loadedVersion: LoadedWorkspaceVersion;
  readonly target: HostEvaluationTarget;
  readonly isHypothetical: boolean;
}

export async function evaluateLive(
  context: SessionContext,
  { request, loadedVersion, target, isHypothetical }: EvaluationPlan,
  callResultSources: Omit<CallResultSources, "send">,
  options: CallOptions & { readonly trace?: boolean },
  pool = context.pool,
): Promise<EvaluatedPreview> {
  const position = target.position;
  // Loaded lazily: most Acts make no live Call, and the page should not wait for this module.
  const liveCallsModule = callResultSources.live?.length
    ? await import("./live-call-sender")
    : undefined;
  const callSender =
    liveCallsModule &&
    new liveCallsModule.LiveCallSender(context, loadedVersion, request, position, options);
  const runningJob = new RunningJob(
    pool,
    target,
    { request, callResultSources, at: position, sendsToHost: true, trace: options.trace },
    context.leaseRequest,
    context.host.clock,
  );
  const { record, timeline } = await runningJob
    .run(callSender?.send)
    .catch((error: unknown): ActEvaluation => {
      if (!(error instanceof Halt)) throw error;
      return {
        record: {
          ...buildHaltedRecord(request, position, error),
          ...structuredClone(runningJob.partialRecord),
        },
      };
    });
  const markedRecord: ActRecord = isHypothetical ? { ...record, hypothetical: true } : record;
  const finalState = (await callSender?.finish(markedRecord)) ?? { record: markedRecord };
  const cachedPreview = {
    ...finalState,
    ...(isHypothetical && { target }),
    version: loadedVersion.version,
    commitId: context.head.commitId,
    seconds: runningJob.computeSeconds,
    mock: context.settings.mock ?? [],
  };
  context.host.previews.set(request.id, cachedPreview);
  return { ...cachedPreview, timeline };
}

/**
 * Returns the Functions whose type errors block `action`. For a shell block, these are the
 * Functions of every exported Action.
 */
export function getRequiredFunctions(
  { definitions }: LoadedWorkspaceVersion,
  { action, principal }: Pick<ActRequest, "action" | "principal">,
): readonly string[] {
  if (action !== BUILT_IN_ACTIONS.block) return definitions.actions.get(action)?.functions ?? [];
  const { exports } = getAuthority(definitions, principal);
  return [...definitions.actions.values()].flatMap((actionDefinition) =>
    exports.has(actionDefinition.name) ? actionDefinition.functions : [],
  );
}

function createNonJsonInputError(): Halt {
  return new Halt("invalid", {
    code: "value-does-not-fit",
    message: `The input must be JSON, at most ${MAX_NESTING} levels deep.`,
    fix: "Pass dates as strings, and arrays and plain objects instead of Sets and Maps.",
  });
}
