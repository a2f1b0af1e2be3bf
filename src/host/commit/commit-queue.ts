import { BUILT_IN_ACTIONS } from "../../kernel-sim";
import { getUniqueKeys, type UniqueKeys } from "../../journal";
import { createStoppedError } from "../abort";
import type { ActCandidate, AttemptResult, CommitCandidate } from "./candidate";

export interface QueuedCommit<Candidate extends CommitCandidate = CommitCandidate> {
  readonly candidate: Candidate;
  readonly uniqueKeys: UniqueKeys;
  /** How many times another host has changed the head first. */
  readonly lostRaceCount: number;
  readonly resolve: (attemptResult: AttemptResult) => void;
  readonly reject: (error: unknown) => void;
}

/** Fast Acts that share a transaction, or one slow Act, or one deployment. */
export type CommitGroup = readonly [QueuedCommit, ...QueuedCommit[]];

/** An Act that computes for longer than this commits in a group of its own. */
export const FAST_ACT_SECONDS = 0.1;
const MAX_GROUP_SIZE = 64;

/** Orders pending commits and batches them into groups. */
export class CommitQueue {
  #pendingCommits: QueuedCommit[] = [];
  #wasLastGroupSlow = false;

  get isEmpty(): boolean {
    return this.#pendingCommits.length === 0;
  }

  /** A candidate that has lost a race goes ahead of those that have not. */
  add(candidate: CommitCandidate, lostRaceCount: number): Promise<AttemptResult> {
    const { signal } = candidate.context.leaseRequest;
    const uniqueKeys =
      candidate.type === "act"
        ? getUniqueKeys(candidate.reevaluationRequest.request, candidate)
        : { identity: [], writes: [] };
    return new Promise((resolve, reject) => {
      const commit: QueuedCommit = { candidate, uniqueKeys, lostRaceCount, resolve, reject };
      const index =
        lostRaceCount === 0
          ? this.#pendingCommits.length
          : this.#pendingCommits.findLastIndex((other) => other.lostRaceCount >= lostRaceCount) + 1;
      this.#pendingCommits.splice(index, 0, commit);
      signal?.addEventListener("abort", () => {
        if (!this.#pendingCommits.includes(commit)) return;
        this.remove([commit]);
        reject(createStoppedError());
      });
    });
  }

  remove(commits: readonly QueuedCommit[]): void {
    this.#pendingCommits = this.#pendingCommits.filter((commit) => !commits.includes(commit));
  }

  /** Puts commits that were not attempted back at the front. */
  requeue(commits: readonly QueuedCommit[]): void {
    this.#pendingCommits.unshift(...commits);
  }

  /**
   * Dequeues either fast Acts that use one engine and have disjoint unique keys, or a single other
   * commit. Fast Acts have priority after a slow commit.
   */
  takeGroup(): CommitGroup | undefined {
    const firstCommit =
      (this.#wasLastGroupSlow &&
        this.#pendingCommits.find(({ candidate }) => isFastAct(candidate))) ||
      this.#pendingCommits[0];
    if (firstCommit === undefined) return undefined;
    const pool = isFastAct(firstCommit.candidate) ? firstCommit.candidate.pool : undefined;
    this.#wasLastGroupSlow = pool === undefined;
    const [groupMembers, deferredCommits] = [[] as QueuedCommit[], [] as QueuedCommit[]];
    const claimedKeys = new Set(listUniqueKeys(firstCommit));
    for (const commit of this.#pendingCommits) {
      if (commit === firstCommit) continue;
      const canJoinGroup =
        groupMembers.length + 1 < MAX_GROUP_SIZE &&
        isFastAct(commit.candidate) &&
        commit.candidate.pool === pool &&
        !listUniqueKeys(commit).some((key) => claimedKeys.has(key));
      (canJoinGroup ? groupMembers : deferredCommits).push(commit);
      if (canJoinGroup) for (const key of listUniqueKeys(commit)) claimedKeys.add(key);
    }
    this.#pendingCommits = deferredCommits;
    return [firstCommit, ...groupMembers];
  }
}

/**
 * A revert is never fast: the edits of a revert to a snapshot depend on the position, so no Act may
 * precede it in a group.
 */
export function isFastAct(candidate: CommitCandidate): candidate is ActCandidate {
  return (
    candidate.type === "act" &&
    (candidate.isolatedEvaluation?.seconds ?? 0) < FAST_ACT_SECONDS &&
    candidate.reevaluationRequest.request.action !== BUILT_IN_ACTIONS.revert
  );
}

function listUniqueKeys({ uniqueKeys }: QueuedCommit): string[] {
  return [...uniqueKeys.identity, ...uniqueKeys.writes];
}
