import { Halt, buildHaltedRecord, findFirstDifference, isJsonEqual } from "../../kernel-sim";
import type { ActRecord, ActRequest } from "../../kernel-sim";
import { getUniqueKeys, type CommitConflict } from "../../journal";
import type { ReevaluationRequest, ReevaluationResult } from "../../worker-sandbox";
import { canCommit, type FinalAttemptResult, type IsolatedEvaluation } from "../commit/candidate";
import type { CommitState, CommitSteps } from "../commit/state-machine";
import type { HostEvaluationTarget } from "../pool/worker-client";
import type { SessionContext } from "../session/context";
import { expandRecord } from "../session/record-lookup";
import * as applyErrors from "./apply-errors";
import { buildReevaluationRequest, isSameRequest, type CommitRequest } from "./commit-request";
import { getRequiredFunctions } from "./preview";

/** A result that is already redacted for its principal has `isRedacted`. */
export interface ActResult {
  readonly record: ActRecord;
  readonly isRedacted?: boolean;
}

type EvaluatedState = Exclude<CommitState<ActResult>, { name: "evaluating" }>;

/** What identifies an Act as a repeat of an applied one. */
export interface ActIdentity {
  readonly request: ActRequest;
  readonly idempotencyKey?: string;
  /** The record that the caller has seen. An Act with another edit-set must not commit. */
  readonly reviewedRecord?: ActRecord;
}

/** The steps that commit one Act. */
export class ActCommit implements CommitSteps<ActResult> {
  #commitRequest: CommitRequest | undefined;

  /** @param getCommitRequest Called once, when the Act is first evaluated outside the queue. */
  constructor(
    private readonly identity: ActIdentity,
    private readonly getCommitRequest: (context: SessionContext) => Promise<CommitRequest>,
  ) {}

  async evaluate(context: SessionContext): Promise<EvaluatedState> {
    const { idempotencyKey, reviewedRecord } = this.identity;
    const isFirstEvaluation = this.#commitRequest === undefined;
    if (this.#commitRequest === undefined) {
      // A repeat must be recognized before it can send a live Call.
      const conflict = await this.#findDuplicate(context);
      if (conflict) return { name: "done", result: await this.#resolveConflict(context, conflict) };
      const commitRequest = await this.getCommitRequest(context);
      const { record, unappliedAct, preview } = commitRequest;
      // An unreviewed Act that fails is its own result. Applying a failed preview is an error.
      if (!reviewedRecord && record.outcome !== "ok") return { name: "done", result: { record } };
      this.#commitRequest = commitRequest;
      applyErrors.assertAppliable(record, unappliedAct);
      applyErrors.assertMocksAllowed(context, record, preview?.mock ?? []);
    }
    const { preview, unappliedAct } = this.#commitRequest;
    const reevaluationRequest = await buildReevaluationRequest(
      context,
      this.#commitRequest,
      reviewedRecord,
    );
    const { request } = reevaluationRequest;
    const target = await context.getRunTarget(getRequiredFunctions(context.loadedVersion, request));
    const isolatedEvaluation =
      isFirstEvaluation && preview && isPreviewCurrent(preview.record, request)
        ? preview
        : await evaluateInIsolation(context, target, reevaluationRequest);
    if (!canCommit(isolatedEvaluation)) {
      const record = applyErrors.buildRejectedRecord(isolatedEvaluation, !!reviewedRecord);
      return { name: "done", result: { record } };
    }
    const candidate = {
      type: "act",
      context,
      pool: context.pool,
      reevaluationRequest,
      blockedFunctions: target.blocked,
      isolatedEvaluation,
      unappliedAct,
      idempotencyKey,
    } as const;
    return { name: "queued", candidate };
  }

  async conclude(attemptResult: FinalAttemptResult, context: SessionContext): Promise<ActResult> {
    switch (attemptResult.type) {
      case "applied":
        // The queue redacts an Act that it evaluates first.
        return {
          record: attemptResult.redactedRecord ?? attemptResult.record,
          isRedacted: this.#commitRequest === undefined,
        };
      case "rejected": {
        const wasReviewed = this.identity.reviewedRecord !== undefined;
        return { record: applyErrors.buildRejectedRecord(attemptResult.evaluation, wasReviewed) };
      }
      case "key-taken":
        return this.#resolveConflict(context, attemptResult.conflict);
      case "deployed":
        throw new Error("An Act's attempt resulted in a deployment.");
    }
  }

  /** Returns the record of an Act whose commit ended with `error`. */
  buildHaltedResult(error: unknown, position: number): ActResult {
    if (!(error instanceof Halt)) throw error;
    const record = this.#commitRequest?.record ?? this.identity.reviewedRecord;
    if (record === undefined)
      return { record: buildHaltedRecord(this.identity.request, position, error) };
    const { base, calls, logs } = record;
    return { record: { ...buildHaltedRecord(record, base, error), calls, logs } };
  }

  async #findDuplicate({ host }: SessionContext): Promise<CommitConflict | undefined> {
    const { request, idempotencyKey, reviewedRecord } = this.identity;
    if (idempotencyKey === undefined && reviewedRecord === undefined) return undefined;
    const [conflict] = await host.journal.findConflicts([
      getUniqueKeys(request, { idempotencyKey }),
    ]);
    return conflict;
  }

  /** Returns the applied Act that this one repeats, which makes a commit idempotent. */
  async #resolveConflict(context: SessionContext, conflict: CommitConflict): Promise<ActResult> {
    const { journal } = context.host;
    const { request, idempotencyKey, reviewedRecord } = this.identity;
    if ("holderPosition" in conflict) {
      const { id } = await journal.readRecord(conflict.holderPosition);
      throw applyErrors.createWriteAlreadyAppliedError(id);
    }
    const record = await expandRecord(
      context,
      await journal.readRecord(conflict.duplicatePosition),
    );
    const isRepeat =
      isSameRequest(record, request) &&
      (context.canReadAllActs || record.principal === context.principal) &&
      (reviewedRecord === undefined ||
        reviewedRecord.redacted ||
        !findFirstDifference({ ...reviewedRecord, value: record.value }, record));
    if (isRepeat) return { record };
    throw reviewedRecord
      ? applyErrors.createDuplicateIdError(request.id)
      : applyErrors.createKeyReusedError(idempotencyKey);
  }
}

function evaluateInIsolation(
  context: SessionContext,
  target: HostEvaluationTarget,
  reevaluationRequest: ReevaluationRequest,
): Promise<IsolatedEvaluation> {
  const { pool, leaseRequest, limits, head, host } = context;
  return pool.runTask(leaseRequest, async (worker, runWithTimeout) => {
    await worker.prepareTarget(target);
    const startTimeMs = host.clock.getElapsedMs();
    const [evaluation] = (await worker.reevaluateActs(target, [reevaluationRequest], (compute) =>
      runWithTimeout(limits, limits.time, compute),
    )) as [ReevaluationResult];
    const seconds = (host.clock.getElapsedMs() - startTimeMs) / 1000;
    return { ...evaluation, seconds, commitId: head.commitId };
  });
}

function isPreviewCurrent(record: ActRecord, request: ActRequest): boolean {
  return (
    record.principal === request.principal &&
    record.version === request.version &&
    isJsonEqual(record.caps, request.caps)
  );
}
