import { Halt, type Call, type KnownCall } from "../../kernel-sim";
import { evaluateLive, createActRequest } from "../acts/preview";
import type { SessionContext } from "../session/context";
import type { CallOptions } from "../session/options";
import type { ForkOverride, Replay, ReplayOptions } from "../session/reports";
import { resolveReplaySource, buildReplayPlan } from "./replay-plan";
import { buildReplayReport } from "./replay";

export async function forkRecord(
  context: SessionContext,
  source: string | object,
  forkOverride: ForkOverride | undefined,
  options: ReplayOptions & CallOptions,
): Promise<Replay> {
  const replaySource = await resolveReplaySource(context, source);
  const { record, workspace } = replaySource;
  const { call: index = -1, ...result } = forkOverride ?? {};
  if (forkOverride && record.calls[index] === undefined) {
    const message = `Call ${index + 1} is out of range: the record has ${record.calls.length} Calls.`;
    throw new Halt("invalid", { code: "bad-argument", message, field: "call" });
  }
  const replayPlan = await buildReplayPlan(context, replaySource, options.current ?? false);
  const knownCalls = record.calls.map((call: Call, callIndex): KnownCall => {
    const { op, input, mode, settled, started, duration } = call;
    return callIndex === index ? { op, input, mode, settled, started, duration, ...result } : call;
  });
  // Live Calls need the current version's drivers, and `live` in this request's own options.
  const { target, job, pool } = replayPlan;
  const isCurrentVersion =
    options.current || (!workspace && record.version === context.loadedVersion.version.id);
  const request = { ...job.request, id: createActRequest(context, record, {}).id };
  const loadedVersion = isCurrentVersion
    ? context.loadedVersion
    : await context.host.loadVersion(target.version);
  const plan = { request, loadedVersion, target, isHypothetical: true };
  const evaluation = await evaluateLive(
    context,
    plan,
    { knownCalls, live: isCurrentVersion ? options.live : [] },
    options,
    pool,
  );
  return buildReplayReport(
    context,
    record,
    { record: evaluation.record, timeline: evaluation.timeline },
    replayPlan,
  );
}
