import type { ActRecord } from "../../kernel-sim";
import type { CommitConflict, Deployment, DeploymentCause, JournalCommit } from "../../journal";
import type { ReevaluationRequest, ReevaluationResult } from "../../worker-sandbox";
import type { WorkerPool } from "../pool/worker-pool";
import type { SessionContext } from "../session/context";
import type { BlockedFunctions } from "../session/type-gate";

/** An Act that is ready to be queued. */
export interface ActCandidate extends Omit<JournalCommit, "record"> {
  readonly type: "act";
  readonly context: SessionContext;
  readonly pool: WorkerPool;
  readonly reevaluationRequest: ReevaluationRequest;
  readonly blockedFunctions?: BlockedFunctions;
  /** Its evaluation outside the queue, if any. That commits as is if the head is unchanged. */
  readonly isolatedEvaluation?: IsolatedEvaluation;
}

export interface IsolatedEvaluation extends ReevaluationResult {
  /** That of the head on which it was evaluated. */
  readonly commitId?: string;
  readonly seconds: number;
}

/** A deployment of the context's version, with no Act. */
export interface DeploymentCandidate {
  readonly type: "deployment";
  readonly context: SessionContext;
  readonly cause: DeploymentCause;
}

export type CommitCandidate = ActCandidate | DeploymentCandidate;

/** The results of an attempt that end a commit. */
export type FinalAttemptResult =
  /** `redactedRecord` is set if the request requires redaction and some data is hidden. */
  | { readonly type: "applied"; readonly record: ActRecord; readonly redactedRecord?: ActRecord }
  | { readonly type: "deployed"; readonly deployment: Deployment }
  | { readonly type: "key-taken"; readonly conflict: CommitConflict }
  /** On the current objects, the Act fails or differs from its earlier evaluation. */
  | { readonly type: "rejected"; readonly evaluation: ReevaluationResult };

export type AttemptResult =
  | FinalAttemptResult
  /** Another host changed the head first. */
  | { readonly type: "lost-race" }
  /** The queue cannot decide: the version changed, or the Act needs more than its time budget. */
  | { readonly type: "stale" };

/** Whether an Act with this evaluation may commit. */
export function canCommit({ record, difference }: ReevaluationResult): boolean {
  return record.outcome === "ok" && difference === undefined;
}
