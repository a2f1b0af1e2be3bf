import { BUILT_IN_ACTIONS, Halt, isObject, squashEdits } from "../../kernel-sim";
import type { ActRecord, ActRequest, EditSet, Json } from "../../kernel-sim";
import { createEditRenamer } from "../../dataset";
import type { SessionContext } from "../session/context";
import { findAppliedRecord } from "../session/record-lookup";

/** For a revert, replaces `input.edits` with the journal's edits, ignoring any from the caller. */
export async function resolveRevertInput(
  context: SessionContext,
  request: ActRequest,
  { position, epoch } = context.head,
): Promise<ActRequest> {
  if (request.action !== BUILT_IN_ACTIONS.revert) return request;
  const { journal } = context.host;
  const revertTarget = isObject(request.input) ? request.input.act : undefined;
  if (typeof revertTarget !== "string") {
    const message =
      "A revert requires input `act`: the id of an applied Act or the name of a snapshot.";
    throw new Halt("invalid", { code: "bad-argument", message, field: "act" });
  }
  const snapshotPosition = await journal.findSnapshotPosition(revertTarget);
  const record =
    snapshotPosition === undefined ? await findAppliedRecord(context, revertTarget) : undefined;
  const batches: AsyncIterable<ActRecord[]> | ActRecord[][] = record
    ? [[record]]
    : journal.iterateRecords(snapshotPosition ?? position, position);
  const activeLayout = await journal.checkpoints.read(epoch, position);
  const editRenamers = new Map<string, (edits: EditSet) => EditSet>();
  /** Returns the edits under the deployed names, which after a rollback no `was` leads to. */
  const renameEdits = async ({ version, base, edits }: ActRecord): Promise<EditSet> => {
    if (!editRenamers.has(version)) {
      const { epoch: recordEpoch } = await journal.deployments.findStateAt(base);
      const recordLayout = await journal.checkpoints.read(recordEpoch, base);
      editRenamers.set(version, createEditRenamer(recordLayout, activeLayout));
    }
    return editRenamers.get(version)?.(edits) ?? [];
  };
  let edits: EditSet = [];
  for await (const records of batches) {
    const editSets = [edits];
    for (const batchRecord of records) editSets.push(await renameEdits(batchRecord));
    edits = squashEdits(editSets.flat());
  }
  return {
    ...request,
    input: { act: record?.id ?? revertTarget, edits: edits as unknown as Json },
  };
}
