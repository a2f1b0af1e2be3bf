import {
  DEFAULT_LIMITS,
  Halt,
  type ActRecord,
  type LimitName,
  type Limits,
} from "../../kernel-sim";
import type { EvaluationJob, ObjectSelector } from "../../worker-sandbox";
import { getRequiredFunctions } from "../acts/preview";
import type { WorkspaceVersion, PortableRecord } from "../../journal";
import type { HostEvaluationTarget } from "../pool/worker-client";
import type { WorkerPool } from "../pool/worker-pool";
import type { SessionContext } from "../session/context";
import { findRecord, selectRecordObjects, validateExternalRecord } from "../session/record-lookup";

/** A record to replay. */
export interface ReplaySource {
  readonly record: ActRecord;
  /** The caller supplied the record, so it is untrusted. */
  readonly isExternal: boolean;
  readonly workspace?: PortableRecord["workspace"];
}

/** Everything needed to re-evaluate a record. */
export interface ReplayPlan {
  readonly pool: WorkerPool;
  readonly target: HostEvaluationTarget;
  readonly job: EvaluationJob;
}

export async function resolveReplaySource(
  context: SessionContext,
  source: string | object,
): Promise<ReplaySource> {
  if (typeof source === "string")
    return { record: await findRecord(context, source), isExternal: false };
  const { workspace, ...record } = (await validateExternalRecord(
    source,
  )) as Partial<PortableRecord> & ActRecord;
  if (context.canReadAllActs || record.principal === context.principal)
    return { record, workspace, isExternal: true };
  throw new Halt("denied", {
    code: "not-your-record",
    message: `The Act ran as \`${record.principal}\`, which may read data that \`${context.principal}\` may not.`,
    fix: "Replay it as that principal, or as `owner`.",
  });
}

/** Some stored records of an Act whose worker was terminated contain only its live Calls. */
export function hasOnlyLiveCalls({ outcome, calls }: ActRecord): boolean {
  return (
    (outcome === "stopped" || outcome === "limit") && calls.every((call) => call.mode === "live")
  );
}

/** The files and the objects that a record was evaluated on, as far as this host has them. */
export interface RecordState {
  readonly version: WorkspaceVersion | undefined;
  readonly selector: ObjectSelector;
}

export async function findRecordState(
  { host }: SessionContext,
  record: ActRecord,
): Promise<RecordState> {
  return {
    version: await host.findVersion(record.version),
    selector: await selectRecordObjects(host, record),
  };
}

export async function buildReplayPlan(
  context: SessionContext,
  replaySource: ReplaySource,
  useCurrentCode: boolean,
  recordState?: RecordState,
): Promise<ReplayPlan> {
  const { record, workspace, isExternal } = replaySource;
  recordState ??= await findRecordState(context, record);
  const target = await resolveReplayTarget(context, replaySource, useCurrentCode, recordState);
  // A record is also a request. Its results are not sent to the worker.
  const { calls: _calls, edits: _edits, logs: _logs, value: _value, ...requestFields } = record;
  const request = {
    ...requestFields,
    version: useCurrentCode ? context.loadedVersion.version.id : record.version,
    caps: context.intersectCeiling(record),
    limits: resolveReplayLimits(context, replaySource),
  };
  // Without `seals`, an external record's mock results are verified by recomputing them.
  const shouldRecomputeMocks = isExternal && !workspace && !useCurrentCode && !record.hypothetical;
  const knownCalls = record.calls.map((call) =>
    shouldRecomputeMocks && call.mode === "mock"
      ? { ...call, output: undefined, error: undefined }
      : call,
  );
  const liveDrivers = record.calls.map(({ op }) => op.split(".", 1).join());
  const callResultSources: EvaluationJob["callResultSources"] = hasOnlyLiveCalls(record)
    ? { knownCalls, live: liveDrivers }
    : { knownCalls, strict: true };
  // A portable record contains untrusted code, which may run only in the sandbox.
  const pool = workspace && !useCurrentCode ? context.host.getPool("sandbox") : context.pool;
  return {
    pool,
    target: { ...target, past: true },
    job: { request, callResultSources, at: record.base },
  };
}

async function resolveReplayTarget(
  context: SessionContext,
  { record, workspace, isExternal }: ReplaySource,
  useCurrentCode: boolean,
  recordState: RecordState,
): Promise<HostEvaluationTarget> {
  const { host, loadedVersion } = context;
  const position = record.base;
  const selector = { ...recordState.selector, position };
  const recordVersion =
    workspace && !useCurrentCode
      ? host.createVersion(new Map(Object.entries(workspace.files)))
      : recordState.version;
  const objects: HostEvaluationTarget["objects"] = workspace && {
    embedded: workspace.objects,
    fallBackToDataFiles: useCurrentCode,
  };
  const checkFunctions = (versionToCheck: typeof loadedVersion): Promise<HostEvaluationTarget> =>
    context.getRunTarget(getRequiredFunctions(versionToCheck, record), versionToCheck);

  const previewTarget = isExternal ? undefined : host.previews.get(record.id)?.target;
  if (previewTarget && !useCurrentCode) return previewTarget;
  if (useCurrentCode) {
    const { blocked: blockedFunctions } = await checkFunctions(loadedVersion);
    const isInJournal = recordVersion !== undefined && position <= context.position;
    const currentTarget = {
      ...selector,
      version: loadedVersion.version,
      blocked: blockedFunctions,
    };
    if (isInJournal && !previewTarget?.objects) {
      const isSameVersion = record.version === loadedVersion.version.id;
      return {
        ...currentTarget,
        dataFiles: selector.dataFiles ?? (isSameVersion ? undefined : "fallback"),
      };
    }
    return { ...currentTarget, objects: previewTarget?.objects ?? objects };
  }
  if (recordVersion === undefined) throw createUnknownVersionError(record);
  // The recorded Act passed the type check, unless its outcome is `invalid`.
  const { blocked: blockedFunctions } =
    record.outcome === "invalid"
      ? await checkFunctions(await host.loadVersion(recordVersion))
      : { blocked: undefined };
  return { ...selector, version: recordVersion, blocked: blockedFunctions, objects };
}

/**
 * A trusted record keeps its recorded limits. An untrusted one cannot raise the session's limits.
 */
function resolveReplayLimits(
  context: SessionContext,
  { record, isExternal }: ReplaySource,
): Partial<Limits> | undefined {
  const limits = { ...record.limits, ...context.settings.limits };
  if (isExternal || context.settings.untrusted) {
    for (const name of Object.keys(DEFAULT_LIMITS) as LimitName[]) {
      if (name in limits) limits[name] = Math.min(limits[name] ?? Infinity, context.limits[name]);
    }
  }
  return Object.keys(limits).length > 0 ? limits : undefined;
}

function createUnknownVersionError({ version }: ActRecord): Halt {
  return new Halt("invalid", {
    code: "unknown-version",
    message: `The record's workspace version ${version.slice(0, 12)} is not available.`,
    fix: "Replay it on the current code, or use a portable record, which includes its code.",
  });
}
