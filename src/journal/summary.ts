import type { ActRecord, Outcome } from "../kernel-sim";

/** One entry of the history. Its other fields are copied from the Act's record. */
export interface ActSummary {
  readonly id: string;
  readonly action: string;
  readonly principal: string;
  readonly time: string;
  readonly version: string;
  readonly base: number;
  readonly outcome: Outcome;
  /** If `true`, position `base + 1` is the state right after this Act. */
  readonly applied: boolean;
  readonly snapshot?: string;
  /** The number of edits. */
  readonly edits: number;
  /** The number of Calls. */
  readonly calls: number;
  /** The op of each live Call that was sent and whose outcome is unknown. */
  readonly unknown: readonly string[];
}

export function buildActSummary(record: ActRecord): ActSummary {
  const { id, action, principal, time, version, base, outcome, applied, snapshot } = record;
  return {
    id,
    action,
    principal,
    time,
    version,
    base,
    outcome,
    applied,
    ...(applied && snapshot !== undefined && { snapshot }),
    edits: record.edits.length,
    calls: record.calls.length,
    unknown: record.calls.filter((call) => call.status === "unknown").map((call) => call.op),
  };
}
