import { captureResult } from "../../kernel-sim";
import type { JournalHead } from "../../journal";
import type { ReevaluationResult } from "../../worker-sandbox";
import { resolveRevertInput } from "../acts/revert-input";
import type { ActCandidate } from "./candidate";
import { FAST_ACT_SECONDS, isFastAct } from "./commit-queue";

/** The time that a group may take beyond its first Act's budget, before its worker is terminated. */
export const GROUP_GRACE_SECONDS = 2;

/** Returns how long an Act may compute in a group: three times its earlier duration, if it has one. */
export function getTimeBudgetSeconds({ isolatedEvaluation }: ActCandidate): number {
  if (isolatedEvaluation === undefined) return FAST_ACT_SECONDS;
  return 3 * Math.max(FAST_ACT_SECONDS, isolatedEvaluation.seconds);
}

/**
 * Evaluates `candidates` in sequence on the objects at `head`. Returns fewer results if the worker
 * ran out of time, and `undefined` if it was terminated or could not load the objects.
 */
export async function evaluateGroup(
  candidates: readonly ActCandidate[],
  head: JournalHead,
): Promise<readonly ReevaluationResult[] | undefined> {
  const [firstCandidate] = candidates;
  if (firstCandidate === undefined) return [];
  const { context, pool, isolatedEvaluation } = firstCandidate;
  if (candidates.length === 1 && isolatedEvaluation?.commitId === head.commitId)
    return [isolatedEvaluation];

  const requests = candidates.map((candidate) => ({
    ...candidate.reevaluationRequest,
    seconds: getTimeBudgetSeconds(candidate),
  }));
  const [firstRequest] = requests as [(typeof requests)[number]];
  firstRequest.request = await resolveRevertInput(context, firstRequest.request, head);
  const target = {
    version: context.loadedVersion.version,
    ...context.selectCurrentObjects(head),
    blocked: new Map(candidates.flatMap(({ blockedFunctions = [] }) => [...blockedFunctions])),
  };
  // A group of fast Acts continues if its first request is aborted.
  const leaseRequest = {
    ...(!isFastAct(firstCandidate) && context.leaseRequest),
    principal: "(commit)",
  };
  const result = await captureResult(() =>
    pool.runTask(leaseRequest, (worker, runWithTimeout) =>
      worker.reevaluateActs(target, requests, (compute) =>
        runWithTimeout(context.limits, firstRequest.seconds + GROUP_GRACE_SECONDS, compute),
      ),
    ),
  );
  return result.outcome === "ok" ? result.value : undefined;
}
