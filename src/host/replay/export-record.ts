import { Halt, type ActRecord, type ActEvaluation, type Problem, type Row } from "../../kernel-sim";
import { hashCall, type PortableRecord } from "../../journal";
import type { SessionContext } from "../session/context";
import { resolveReplaySource, buildReplayPlan } from "./replay-plan";
import { findRecordDifference, evaluateReplayPlan, replayRecord } from "./replay";

const SOURCE_PATH_PATTERN = /^(ringside\.yaml$|functions\/|recipes\/)/;

export async function exportRecord(
  context: SessionContext,
  source: string | object,
): Promise<PortableRecord> {
  const replaySource = await resolveReplaySource(context, source);
  const { record } = replaySource;
  const replayPlan = await buildReplayPlan(context, replaySource, false);
  const evaluation = await evaluateReplayPlan(context, replayPlan, { dependencies: true });
  assertNoDifference(findRecordDifference(record, evaluation.record));
  await assertFullyReadable(context, record, evaluation.dependencies);
  const workspace = replaySource.workspace ?? {
    files: Object.fromEntries(
      [...replayPlan.target.version.files].filter(([path]) => SOURCE_PATH_PATTERN.test(path)),
    ),
    objects: Object.fromEntries(evaluation.dependencies ?? []),
    seals: record.calls.map(hashCall),
  };
  const portableRecord = { ...record, workspace };
  const recordLimitsContext = context.withOptions({
    limits: { ...record.limits, ...context.settings.limits },
  });
  assertNoDifference(
    (
      await replayRecord(
        replaySource.isExternal ? context : recordLimitsContext,
        portableRecord,
        {},
      )
    ).difference,
  );
  return portableRecord;
}

/** Throws `denied` unless the principal may read all of `record` and `objects`. */
export async function assertFullyReadable(
  context: SessionContext,
  record: ActRecord,
  objects: ActEvaluation["dependencies"] = new Map<string, Row[]>(),
): Promise<void> {
  if (context.canReadAllData) return;
  const edits = [...objects].flatMap(([kind, rows]) =>
    rows.map((after) => ({ kind, id: after.id, before: null, after })),
  );
  const redactedRuns = await context.redactRuns([{ record }, { record: { ...record, edits } }]);
  if (redactedRuns.every((evaluation) => evaluation.record.redacted === undefined)) return;
  throw new Halt("denied", {
    code: "depends-on-hidden-data",
    message: `This Act cannot be exported: it depends on data that principal \`${context.principal}\` may not read.`,
    fix: "Export it as `owner`, with no capability ceiling.",
  });
}

function assertNoDifference(difference: Problem | undefined): void {
  if (difference === undefined) return;
  const message = `The record was not exported, because its replay diverges. ${difference.message}`;
  throw new Halt("diverged", { ...difference, message });
}
