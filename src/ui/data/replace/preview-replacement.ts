import type { RequestOptions, Session } from "../../../host";
import { invertEdits, squashEdits, type EditSet, type Problem } from "../../../kernel-sim";
import type { Files } from "../../../workspace";

export interface ReplacementPreview {
  /**
   * Relative to the objects that tables show, which include the pending deployment. Empty if a file
   * cannot be read.
   */
  readonly edits: EditSet;
  readonly errors: readonly Problem[];
  /** Errors that other files have even without the replacement. They also block it. */
  readonly existingErrors: readonly Problem[];
  readonly warnings: readonly Problem[];
  /** The number of edits in the pending deployment, none of which is in `edits`. */
  readonly pendingEditCount: number;
}

/** Returns the effect of `changes` alone, apart from what the session's files already change. */
export async function previewReplacement(
  session: Session,
  changes: Files,
  options: RequestOptions = {},
): Promise<ReplacementPreview> {
  const files = new Map([...session.workspace.files, ...changes]);
  const baseline = await session.previewDeployment(options);
  const candidate = await session.previewDeployment({ ...options, files });

  const baselineProblemKeys = new Set(
    [...baseline.errors, ...baseline.warnings].map((problem) => JSON.stringify(problem)),
  );
  const isFromReplacement = (problem: Problem): boolean =>
    changes.has(problem.file ?? "") || !baselineProblemKeys.has(JSON.stringify(problem));
  const areEditsUnknown = candidate.errors.length > 0 && candidate.edits.length === 0;
  return {
    edits: areEditsUnknown ? [] : subtractEdits(candidate.edits, baseline.edits),
    errors: candidate.errors.filter(isFromReplacement),
    existingErrors: candidate.errors.filter((problem) => !isFromReplacement(problem)),
    warnings: candidate.warnings.filter(isFromReplacement),
    pendingEditCount: baseline.activeVersion === undefined ? 0 : baseline.edits.length,
  };
}

/** Both edit-sets start from the same objects. Returns the edits from one result to the other. */
function subtractEdits(edits: EditSet, baselineEdits: EditSet): EditSet {
  if (baselineEdits.length === 0) return edits;
  return squashEdits([...invertEdits(baselineEdits).toReversed(), ...edits]);
}
