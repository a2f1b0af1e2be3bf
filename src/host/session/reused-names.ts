import { createEditRenamer, hideReusedNames } from "../../dataset";
import { isJsonEqual, type ActEvaluation, type EditSet } from "../../kernel-sim";
import type { TimelineEvent } from "../../kernel-sim";
import type { SessionHost } from "./host";

/**
 * RULE-3: redaction applies today's grants by name. This removes from an applied Act's edits the
 * kinds and props whose names have since been given to others.
 */
export async function removeReusedNames(
  { journal, head }: SessionHost,
  evaluation: ActEvaluation,
): Promise<ActEvaluation> {
  const { record, timeline } = evaluation;
  const { epoch, version } = await journal.deployments.findStateAt(record.base);
  if (epoch === head.epoch || version !== record.version) return evaluation;
  const pastLayout = await journal.checkpoints.read(epoch, record.base);
  const activeLayout = await journal.checkpoints.read(head.epoch, head.position);
  const renameEdits = createEditRenamer(pastLayout, hideReusedNames(pastLayout, activeLayout));
  const filterEdits = (edits: EditSet): EditSet =>
    renameEdits(edits).filter(({ before, after }) => !isJsonEqual(before, after));
  const filterEvent = (event: TimelineEvent): TimelineEvent[] =>
    event.type === "edit" ? filterEdits([event.edit]).map((edit) => ({ ...event, edit })) : [event];
  return {
    record: { ...record, edits: filterEdits(record.edits) },
    timeline: timeline?.flatMap(filterEvent),
  };
}
