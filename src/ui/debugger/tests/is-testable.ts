import type { DisplayedRun } from "../../store";

/** Whether a run completed, so that its result can be saved as a test expectation. */
export function isTestable({ record }: DisplayedRun): boolean {
  return record.until === undefined && record.outcome !== "stopped";
}
