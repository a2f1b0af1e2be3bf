import { estimateMemoryBytes, type EditSet } from "../kernel-sim";
import type { Checkpoint } from "./checkpoint";

export interface EditCounts {
  readonly created: number;
  readonly updated: number;
  readonly deleted: number;
}

/** What the journal stores for a deployment that changes kinds or data files. */
export interface DataChange {
  /** The objects after the deployment. Its chunks are already stored. */
  readonly checkpoint: Checkpoint;
  readonly editCounts: EditCounts;
  /** The start of the edit-set, for display. */
  readonly firstEdits: EditSet;
}

const MAX_STORED_EDITS = 1000;
const MAX_STORED_EDIT_BYTES = 4 * 2 ** 20;

export function buildDataChange(checkpoint: Checkpoint, edits: EditSet): DataChange {
  const editCounts = { created: 0, updated: 0, deleted: 0 };
  for (const { before, after } of edits)
    editCounts[before ? (after ? "updated" : "deleted") : "created"]++;
  let byteCount = 0;
  const firstEdits = edits
    .slice(0, MAX_STORED_EDITS)
    .filter((edit) => (byteCount += estimateMemoryBytes(edit)) <= MAX_STORED_EDIT_BYTES);
  return { checkpoint, editCounts, firstEdits };
}
