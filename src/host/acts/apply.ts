import type { ActRecord } from "../../kernel-sim";
import type { Committer } from "../commit/committer";
import { runCommit } from "../commit/state-machine";
import type { SessionContext } from "../session/context";
import { findRecord, validateExternalRecord } from "../session/record-lookup";
import { ActCommit } from "./act-commit";

/**
 * Commits a preview. `source` is its id or an external record. Returns the applied record, or one
 * whose `errors` explain why it was not applied.
 */
export async function applyPreview(
  context: SessionContext,
  committer: Committer,
  source: string | object,
): Promise<ActRecord> {
  const { journal, previews } = context.host;
  const isId = typeof source === "string";
  const record = isId ? await findRecord(context, source) : await validateExternalRecord(source);
  if (isId && record.applied) return record;
  const preview = isId ? previews.get(record.id) : undefined;
  const actCommit = new ActCommit({ request: record, reviewedRecord: record }, async () => ({
    record,
    preview,
    unappliedAct: preview ? preview.unappliedAct : await journal.unappliedActs.find(record.id),
  }));
  const result = await runCommit(committer, actCommit, { name: "evaluating", context }).catch(
    (error: unknown) => actCommit.buildHaltedResult(error, record.base),
  );
  return result.record;
}
