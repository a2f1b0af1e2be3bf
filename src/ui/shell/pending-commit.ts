import { countEdits } from "../../host/shell";
import { pluralize } from "../components";
import type { TranscriptItem } from "./shell-controller";

export interface PendingCommit {
  readonly anchorItem: TranscriptItem;
  readonly label: string;
  /** The drivers whose mock results the commit accepts as real. */
  readonly mockedDrivers: readonly string[];
}

/**
 * Describes the Commit button for unapplied edits. It is displayed at their block, or at the last
 * commit that was rejected with `mock-not-chosen`.
 */
export function findPendingCommit(items: readonly TranscriptItem[]): PendingCommit | undefined {
  if (!items.findLast(({ reply }) => reply)?.reply?.unapplied) return undefined;
  const countItemEdits = ({ reply }: TranscriptItem): number =>
    reply?.record ? countEdits(reply.record) : 0;
  const listUnacceptedMocks = ({ reply }: TranscriptItem): string[] =>
    (reply?.errors ?? []).flatMap(({ code, field }) =>
      code === "mock-not-chosen" && field ? [field] : [],
    );

  const blockItem = items.findLast((item) => countItemEdits(item) > 0);
  if (blockItem === undefined) return undefined;
  const rejectedCommits = items
    .slice(items.indexOf(blockItem))
    .filter((item) => listUnacceptedMocks(item).length > 0);
  const mockedDrivers = [...new Set(rejectedCommits.flatMap(listUnacceptedMocks))];
  const label = `Commit ${pluralize(countItemEdits(blockItem), "edit")}${mockedDrivers.length > 0 ? ` with ${mockedDrivers.join(" and ")} mocked` : ""}`;
  return { anchorItem: rejectedCommits.at(-1) ?? blockItem, label, mockedDrivers };
}
