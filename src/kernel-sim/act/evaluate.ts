import type { Json } from "../json";
import { Halt } from "../problem";
import type { Row } from "../store/edit-set";
import type { Store } from "../store/store";
import type { Program } from "./access";
import { Act } from "./act";
import type { CallResultSources } from "../calls/call-result-sources";
import { RECORD_FORMAT, type ActRecord, type ActRequest, type ActProgress } from "../record/record";
import { ProgramEvaluationContext } from "./program-evaluation-context";
import type { TimelineEvent } from "../record/timeline";

export interface EvaluateActOptions {
  /** The position to evaluate at. Default: the latest. */
  readonly at?: number;
  readonly trace?: boolean;
  readonly dependencies?: boolean;
  /**
   * Called for each Call as it starts and for the log's first lines, so that they survive if the
   * worker is terminated.
   */
  readonly onProgress?: (progress: ActProgress) => void;
}

export interface ActEvaluation {
  readonly record: ActRecord;
  readonly timeline?: readonly TimelineEvent[];
  /**
   * The stored objects that the Act read, by kind. A store with only these is enough to replay it.
   */
  readonly dependencies?: ReadonlyMap<string, readonly Row[]>;
}

/**
 * Runs an Act; every feature uses this function. It does not modify the objects in `store`, and
 * reports every expected failure in the record.
 */
export async function evaluateAct(
  program: Program,
  store: Store,
  request: ActRequest,
  resultSources: CallResultSources = {},
  {
    at: position = store.position,
    trace: shouldTrace = false,
    dependencies: shouldTrackDependencies = false,
    onProgress,
  }: EvaluateActOptions = {},
): Promise<ActEvaluation> {
  const timeline = shouldTrace ? [] : undefined;
  let act: Act | undefined;
  let completion: ActCompletion;
  try {
    const { principal, time, caps, limits } = request;
    const context = new ProgramEvaluationContext(
      program,
      store,
      { principal, time, caps, limits, at: position },
      { trackReads: shouldTrackDependencies },
    );
    act = new Act(context, request, resultSources, timeline, onProgress);
    completion = { value: await act.run() };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    completion = error;
  } finally {
    if (act?.calls.hasLiveCalls) await act.calls.drain();
  }
  const record = buildActRecord(request, position, completion, act);
  return {
    record,
    timeline,
    dependencies: shouldTrackDependencies
      ? (act?.context.view.getDependencies() ?? new Map())
      : undefined,
  };
}

type ActCompletion = { readonly value: Json } | Halt;

/** Builds the record of an Act that failed before it started, or whose worker was terminated. */
export function buildHaltedRecord(
  request: ActRequest,
  basePosition: number,
  halt: Halt,
): ActRecord {
  return buildActRecord(request, basePosition, halt);
}

function buildActRecord(
  request: ActRequest,
  basePosition: number,
  completion: ActCompletion,
  act?: Act,
): ActRecord {
  const { id, action, input, principal, time, seed, version, caps, limits, until } = request;
  const halt = completion instanceof Halt ? completion : undefined;
  return {
    format: RECORD_FORMAT,
    id,
    action,
    input,
    principal,
    time,
    seed,
    version,
    ...(request.deployment !== undefined && { deployment: request.deployment }),
    base: basePosition,
    ...(caps && { caps }),
    ...(limits && { limits }),
    ...(until !== undefined && { until }),
    outcome: halt?.outcome ?? "ok",
    applied: false,
    value: "value" in completion ? completion.value : null,
    calls: act?.calls.listCalls() ?? [],
    edits: act && !halt ? act.context.view.getEditSet() : [],
    logs: act?.logs.getLines() ?? [],
    ...(halt && { errors: halt.problems }),
    ...(act?.warnings[0] && { warnings: act.warnings }),
    ...(act?.snapshot && !halt && { snapshot: act.snapshot }),
  };
}
