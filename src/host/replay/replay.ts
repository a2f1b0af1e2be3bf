import {
  findFirstDifference,
  Halt,
  buildHaltedRecord,
  toPatches,
  type ActRecord,
  type Call,
  type EvaluateActOptions,
  type ActEvaluation,
  type Problem,
} from "../../kernel-sim";
import type { Pause, StepQuery } from "../../worker-sandbox";
import { RunningJob } from "../pool/running-job";
import { hashCall } from "../../journal";
import type { SessionContext } from "../session/context";
import { findLocalRecord } from "../session/record-lookup";
import type { Replay, ReplayOptions } from "../session/reports";
import {
  hasOnlyLiveCalls,
  resolveReplaySource,
  buildReplayPlan,
  type ReplaySource,
  type ReplayPlan,
} from "./replay-plan";

/** The factor by which instrumented code is slower. */
const STEPPING_SLOWDOWN = 10;

export async function replayRecord(
  context: SessionContext,
  source: string | object,
  options: ReplayOptions,
): Promise<Replay> {
  const replaySource = await resolveReplaySource(context, source);
  const replayPlan = await buildReplayPlan(context, replaySource, options.current ?? false);
  const evaluation = await evaluateReplayPlan(context, replayPlan, { trace: options.trace });
  const report = await buildReplayReport(context, replaySource.record, evaluation, replayPlan);
  const difference = report.difference ?? (await findAlteredCall(context, replaySource));
  return { ...report, ...(difference && { outcome: "diverged", difference }) };
}

/**
 * Sends no Call, because the job gets no sender.
 * @throws {Halt} If the code or the data cannot be loaded.
 */
export async function evaluateReplayPlan(
  context: SessionContext,
  { pool, target, job }: ReplayPlan,
  options: EvaluateActOptions = {},
): Promise<ActEvaluation> {
  try {
    return await new RunningJob(
      pool,
      target,
      { ...job, ...options },
      context.leaseRequest,
      context.host.clock,
    ).run();
  } catch (error) {
    if (!(error instanceof Halt) || error.outcome !== "limit") throw error;
    return { record: buildHaltedRecord(job.request, target.position, error) };
  }
}

/** Other code may have other props, so only what each update changes is then compared. */
function findReplayDifference(
  originalRecord: ActRecord,
  replayedRecord: ActRecord,
): Problem | undefined {
  return originalRecord.version === replayedRecord.version
    ? findRecordDifference(originalRecord, replayedRecord)
    : findPatchDifference(originalRecord, replayedRecord);
}

export function findPatchDifference(
  originalRecord: ActRecord,
  replayedRecord: ActRecord,
): Problem | undefined {
  return findRecordDifference(
    { ...originalRecord, edits: toPatches(originalRecord.edits) },
    { ...replayedRecord, edits: toPatches(replayedRecord.edits) },
  );
}

export function findRecordDifference(
  originalRecord: ActRecord,
  replayedRecord: ActRecord,
): Problem | undefined {
  // A worker that was terminated in the replay too reports no Calls, so there is nothing to
  // compare.
  const wasInterrupted = originalRecord.outcome === "limit" || originalRecord.outcome === "stopped";
  if (wasInterrupted && replayedRecord.outcome === "limit" && replayedRecord.calls.length === 0)
    return undefined;
  if (!hasOnlyLiveCalls(originalRecord)) return findFirstDifference(originalRecord, replayedRecord);
  return findFirstDifference(originalRecord, {
    ...replayedRecord,
    calls: replayedRecord.calls.filter((call) => call.mode === "live"),
  });
}

/** Builds the report. Its `difference` is computed from the redacted records. */
export async function buildReplayReport(
  context: SessionContext,
  recordedAct: ActRecord,
  evaluation: ActEvaluation,
  { target }: ReplayPlan,
): Promise<Replay> {
  const [{ record: originalRecord }, { record, timeline }] = (await context.redactRuns([
    { record: recordedAct },
    evaluation,
  ])) as [ActEvaluation, ActEvaluation];
  const report = { original: originalRecord, record, timeline, files: target.version.files };
  const comparableRecord = recordedAct.redacted
    ? await redactForOwnPrincipal(context, evaluation.record)
    : evaluation.record;
  if (findReplayDifference(recordedAct, comparableRecord) === undefined)
    return { ...report, outcome: "ok" };
  const message = "The replay differs from the record in data that this principal may not read.";
  const difference = findReplayDifference(originalRecord, record) ?? {
    code: "differs-from-record",
    message,
  };
  return { ...report, outcome: "diverged", difference };
}

function redactForOwnPrincipal(context: SessionContext, record: ActRecord): Promise<ActRecord> {
  return context
    .withOptions({ principal: record.principal, caps: record.caps })
    .redactRecord(record);
}

/**
 * A replay cannot detect a change to an unused Call result, so the Calls' hashes are compared too.
 */
async function findAlteredCall(
  context: SessionContext,
  { record, workspace, isExternal }: ReplaySource,
): Promise<Problem | undefined> {
  const storedRecord =
    isExternal && !workspace ? await findLocalRecord(context.host, record.id) : undefined;
  const callSeals = workspace?.seals ?? storedRecord?.calls.map(hashCall);
  if (callSeals === undefined) return undefined;
  const alteredIndex = record.calls.findIndex(
    (call: Call, index) => hashCall(call) !== callSeals[index],
  );
  if (alteredIndex < 0 && callSeals.length === record.calls.length) return undefined;
  const callLabel =
    alteredIndex < 0
      ? "The list of Calls"
      : `Call ${alteredIndex + 1}, ${record.calls[alteredIndex]?.op},`;
  return {
    code: "record-altered",
    message: `${callLabel} was modified after the record was created.`,
    fix: "To try another result, fork the Act.",
  };
}

export async function replayToStep(
  context: SessionContext,
  source: string | object,
  query: StepQuery,
  options: ReplayOptions,
): Promise<Pause | null> {
  const { target, job } = await buildReplayPlan(
    context,
    await resolveReplaySource(context, source),
    options.current ?? false,
  );
  const timeLimitSeconds = { ...context.limits, ...job.request.limits }.time * STEPPING_SLOWDOWN;
  const extendedJob = {
    ...job,
    request: { ...job.request, limits: { ...job.request.limits, time: timeLimitSeconds } },
  };
  const steppingContext = context.withOptions({
    engine: "sandbox",
    limits: { ...context.settings.limits, time: timeLimitSeconds * 2 },
  });
  return steppingContext.runInWorker(target, (worker) =>
    worker.callMethod("pauseAct", extendedJob, query),
  );
}
