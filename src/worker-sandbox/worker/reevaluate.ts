import {
  DEFAULT_LIMITS,
  evaluateAct,
  findFirstDifference,
  redactActRecord,
  type ActRecord,
  type ActRequest,
  type CallResultSources,
  type Problem,
} from "../../kernel-sim";
import type { EvaluationState } from "./evaluation-state";

/** An Act to re-evaluate before it commits. */
export interface ReevaluationRequest {
  readonly request: ActRequest;
  readonly callResultSources: Pick<CallResultSources, "knownCalls" | "live">;
  /**
   * The preview that the result must match. If omitted, the Act only has to make the known live
   * Calls.
   */
  readonly previewRecord?: ActRecord;
  /** A timeout below the Act's `time` limit, used because other Acts are queued behind it. */
  readonly seconds?: number;
  /** Also return the record redacted for its principal. */
  readonly includeRedacted?: boolean;
}

export interface ReevaluationResult {
  readonly record: ActRecord;
  /** A difference that prevents the commit, regardless of the record's outcome. */
  readonly difference?: Problem;
  /** Omitted if redaction was not requested or changed nothing. */
  readonly redactedRecord?: ActRecord;
}

/** After this time the evaluated Acts commit, and the remaining Acts wait for the next batch. */
const MAX_BATCH_DURATION_MS = 500;

/**
 * Evaluates each Act on the latest objects plus the edits of the preceding committable Acts, then
 * restores the store. Returns fewer results than `requests` if the batch exceeds
 * `MAX_BATCH_DURATION_MS`.
 */
export async function evaluateInOrder(
  state: EvaluationState,
  requests: readonly ReevaluationRequest[],
): Promise<ReevaluationResult[]> {
  const { program, store } = state;
  const startPosition = store.position;
  const results: ReevaluationResult[] = [];
  const startedAtMs = performance.now();
  try {
    for (const request of requests) {
      const record = await evaluateWithTimeout(state, request);
      const difference = request.previewRecord
        ? findPreviewDifference(state, request.previewRecord, record)
        : findLiveCallDifference(request, record);
      const redactedRecord = request.includeRedacted
        ? redactActRecord(program, store, record, request.request)
        : record;
      results.push({ record, difference, ...(redactedRecord !== record && { redactedRecord }) });
      if (
        results.length === requests.length ||
        performance.now() - startedAtMs > MAX_BATCH_DURATION_MS
      )
        break;
      if (record.outcome === "ok" && !difference) store.commit(record.edits);
    }
  } finally {
    if (store.position > startPosition) store.rewind(startPosition);
  }
  return results;
}

async function evaluateWithTimeout(
  { program, store }: EvaluationState,
  { request, callResultSources, seconds = Infinity }: ReevaluationRequest,
): Promise<ActRecord> {
  const { limits } = request;
  const timeLimitSeconds = Math.min(seconds, limits?.time ?? DEFAULT_LIMITS.time);
  const limitedRequest = { ...request, limits: { ...limits, time: timeLimitSeconds } };
  const { limits: _limits, ...record } = (
    await evaluateAct(program, store, limitedRequest, callResultSources)
  ).record;
  return limits ? { ...record, limits } : record;
}

/**
 * The message uses only data that the principal may read. `value` is ignored, as it is not
 * committed.
 */
function findPreviewDifference(
  { program, store }: EvaluationState,
  previewRecord: ActRecord,
  record: ActRecord,
): Problem | undefined {
  const compareRecords = (expected: ActRecord, actual: ActRecord): Problem | undefined =>
    findFirstDifference({ ...expected, value: null }, { ...actual, value: null });
  const redactForPrincipal = (source: ActRecord): ActRecord =>
    redactActRecord(program, store, source, record);
  if (previewRecord.redacted) return compareRecords(previewRecord, redactForPrincipal(record));
  if (compareRecords(previewRecord, record) === undefined) return undefined;
  const message = "The Act now differs from its preview in data that this principal may not read.";
  const mergedRecord = {
    ...record,
    ...previewRecord,
    principal: record.principal,
    caps: record.caps,
  };
  return (
    compareRecords(redactForPrincipal(mergedRecord), redactForPrincipal(record)) ?? {
      code: "differs-from-record",
      message,
    }
  );
}

function findLiveCallDifference(
  { callResultSources }: ReevaluationRequest,
  record: ActRecord,
): Problem | undefined {
  if (record.outcome === "diverged") return record.errors?.[0];
  const countLiveCalls = (calls: readonly { mode?: string }[]): number =>
    calls.filter((call) => call.mode === "live").length;
  if (
    record.outcome !== "ok" ||
    countLiveCalls(record.calls) === countLiveCalls(callResultSources.knownCalls ?? [])
  )
    return undefined;
  return {
    code: "differs-from-record",
    message: "The Act now omits a live Call that it made earlier.",
  };
}
