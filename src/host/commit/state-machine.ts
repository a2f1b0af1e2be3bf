import { createRetryLimitError } from "../acts/apply-errors";
import { SessionContext } from "../session/context";
import type { CommitCandidate, FinalAttemptResult } from "./candidate";
import type { Committer } from "./committer";

/**
 * The states of every commit: `act`, `apply` and a deployment.
 *
 * | state      | event                                     | next state                   |
 * | ---------- | ----------------------------------------- | ---------------------------- |
 * | evaluating | it may commit                             | queued                       |
 * | evaluating | it may not, or it is already applied      | done                         |
 * | queued     | `applied`, `deployed`                     | done                         |
 * | queued     | `key-taken`, `rejected`                   | done                         |
 * | queued     | `lost-race`                               | queued, at the front         |
 * | queued     | `stale`                                   | evaluating, on a new context |
 *
 * Evaluating runs outside the queue, with the full limits, and is the only state that can send a
 * live Call. An error in either state ends the commit: a failed write may still have been stored.
 */
export type CommitState<Result> =
  | { readonly name: "evaluating"; readonly context: SessionContext }
  | { readonly name: "queued"; readonly candidate: CommitCandidate }
  | { readonly name: "done"; readonly result: Result };

/** The steps that depend on what is being committed. */
export interface CommitSteps<Result> {
  evaluate(context: SessionContext): Promise<Exclude<CommitState<Result>, { name: "evaluating" }>>;
  conclude(attemptResult: FinalAttemptResult, context: SessionContext): Promise<Result>;
}

const MAX_COMMIT_ATTEMPTS = 100;

export async function runCommit<Result>(
  committer: Pick<Committer, "attempt">,
  steps: CommitSteps<Result>,
  initialState: CommitState<Result>,
): Promise<Result> {
  let state = initialState;
  let [attemptCount, lostRaceCount] = [0, 0];
  while (state.name !== "done") {
    if (state.name === "evaluating") {
      state = await steps.evaluate(state.context);
      continue;
    }
    if (attemptCount++ === MAX_COMMIT_ATTEMPTS) throw createRetryLimitError(MAX_COMMIT_ATTEMPTS);
    const { context } = state.candidate;
    const attemptResult = await committer.attempt(state.candidate, lostRaceCount);
    if (attemptResult.type === "lost-race") lostRaceCount++;
    else if (attemptResult.type === "stale")
      state = {
        name: "evaluating",
        context: await SessionContext.open(context.host, context.options),
      };
    else state = { name: "done", result: await steps.conclude(attemptResult, context) };
  }
  return state.result;
}
