import type { ActEvaluation, ActRecord, Problem } from "../../kernel-sim";
import type { SessionContext } from "../session/context";
import { expandRecord } from "../session/record-lookup";
import type { BacktestResult, BacktestOptions, Replay } from "../session/reports";
import { buildReplayPlan, findRecordState, type ReplayPlan } from "./replay-plan";
import { buildReplayReport, findPatchDifference, evaluateReplayPlan } from "./replay";

const MAX_GROUP_SIZE = 500;

interface Divergence {
  /** In its stored form, and not redacted. */
  readonly record: ActRecord;
  readonly difference: Problem;
  readonly evaluation: ActEvaluation;
  readonly replayPlan: ReplayPlan;
}

export async function runBacktest(
  context: SessionContext,
  options: BacktestOptions,
): Promise<BacktestResult> {
  const diverged: Replay[] = [];
  const total = await replayHistory(
    context,
    options,
    async ({ record, evaluation, replayPlan }) => {
      const wholeRecord = await expandRecord(context, record);
      diverged.push(await buildReplayReport(context, wholeRecord, evaluation, replayPlan));
    },
  );
  return { total, diverged };
}

/** Replays applied Acts, oldest first, and returns their number. */
export async function replayHistory(
  context: SessionContext,
  options: BacktestOptions,
  onDivergence: (divergence: Divergence) => Promise<void> | void,
): Promise<number> {
  const { host, position, canReadAllActs, principal } = context;
  const { actions, current = false, last = position, trace, onProgress } = options;
  let replayCount = 0;
  for await (const batch of host.journal.iterateRecords(Math.max(0, position - last), position)) {
    for (const group of await groupByDeployment(context, batch)) {
      // The worker advances once to the group's last Act, and reads earlier positions from there.
      const lastRecord = group.at(-1) as ActRecord;
      const recordState = await findRecordState(context, lastRecord);
      const records = group.filter(
        (record) =>
          (actions?.includes(record.action) ?? true) &&
          (canReadAllActs || record.principal === principal),
      );
      for (const record of records) {
        const replaySource = { record, isExternal: false };
        const basePlan = await buildReplayPlan(context, replaySource, current, recordState);
        const replayPlan = { ...basePlan, target: { ...basePlan.target, upTo: lastRecord.base } };
        const evaluation = await evaluateReplayPlan(context, replayPlan, { trace });
        replayCount++;
        const difference = findPatchDifference(record, evaluation.record);
        if (difference) await onDivergence({ record, difference, evaluation, replayPlan });
      }
      onProgress?.(lastRecord.base + 1, position);
    }
  }
  return replayCount;
}

/** Splits `records` into runs of consecutive Acts with no deployment between them. */
async function groupByDeployment(
  { host }: SessionContext,
  records: readonly ActRecord[],
): Promise<ActRecord[][]> {
  const firstBase = records[0]?.base ?? 0;
  const deploymentPositions = new Set(
    await host.journal.deployments.listPositions(firstBase, firstBase + records.length),
  );
  const groups: ActRecord[][] = [];
  for (const record of records) {
    const group = groups.at(-1);
    if (group && group.length < MAX_GROUP_SIZE && !deploymentPositions.has(record.base))
      group.push(record);
    else groups.push([record]);
  }
  return groups;
}
