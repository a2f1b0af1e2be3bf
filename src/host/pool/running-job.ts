import {
  DEFAULT_LIMITS,
  Halt,
  captureResult,
  type CallResult,
  type Call,
  type ActEvaluation,
  type LiveCall,
  type LogLine,
  type ActProgress,
} from "../../kernel-sim";
import type { EvaluationJob, LiveCallReply, SegmentResult } from "../../worker-sandbox";
import { createStoppedError } from "../abort";
import type { Clock } from "../clock";
import type { WorkerClient, HostEvaluationTarget } from "./worker-client";
import type { LeaseRequest, WorkerPool } from "./worker-pool";

export type CallSender = (call: LiveCall) => Promise<CallResult>;

/** How long an Act that is aborted while it waits for a Call has to produce its own record. */
const ABORT_GRACE_MS = 400;

let lastJobId = 0;

/**
 * The host's side of one evaluation. It leases a worker only while it computes. If that worker is
 * terminated or busy while the Act waits for a Call, the job restarts in another worker with the
 * replies so far.
 */
export class RunningJob {
  /** Compute time so far, excluding waits for Calls. */
  computeSeconds = 0;
  /** The Calls and logs reported so far, for the record of an Act whose worker returns none. */
  readonly partialRecord = { calls: [] as Call[], logs: [] as LogLine[] };
  /** How many of those the current worker has reported. A new worker reports them all again. */
  #reportedCounts = { calls: 0, logs: 0 };
  readonly #id = ++lastJobId;
  /** The replies passed to each resume, in order. */
  readonly #replyBatches: LiveCallReply[][] = [];
  #pendingReplies: LiveCallReply[] = [];
  #notifyReply: (() => void) | undefined;
  #worker: WorkerClient | undefined;

  constructor(
    private readonly pool: WorkerPool,
    private readonly target: HostEvaluationTarget,
    private readonly job: EvaluationJob,
    private readonly leaseRequest: LeaseRequest,
    private readonly clock: Clock,
  ) {}

  /**
   * `sendCall` must reject once `leaseRequest.signal` aborts.
   * @throws {Halt} If the worker returns no record.
   */
  async run(
    sendCall: CallSender = () => Promise.reject(createStoppedError()),
  ): Promise<ActEvaluation> {
    const { signal } = this.leaseRequest;
    let graceSignal: AbortSignal | undefined;
    try {
      let sliceResult = await this.#runSlice(signal);
      while ("calls" in sliceResult) {
        for (const call of sliceResult.calls) this.#startCall(call, sendCall);
        if (this.#pendingReplies.length === 0)
          await new Promise<void>((resolve) => (this.#notifyReply = resolve));
        if (signal?.aborted) graceSignal ??= AbortSignal.timeout(ABORT_GRACE_MS);
        sliceResult = await this.#runSlice(graceSignal ?? signal);
      }
      return sliceResult.done;
    } catch (error) {
      this.#worker?.abandonJob(this.#id);
      throw error;
    }
  }

  #startCall(call: LiveCall, sendCall: CallSender): void {
    const getCallResult = (): Promise<CallResult> => sendCall(call).catch(rethrowAsHalt);
    void captureResult(getCallResult).then((result) => {
      this.#pendingReplies.push([call.index, result]);
      this.#notifyReply?.();
    });
  }

  #runSlice(signal: AbortSignal | undefined): Promise<SegmentResult> {
    const limits = { ...DEFAULT_LIMITS, ...this.job.request.limits };
    return this.pool.runTask(
      { ...this.leaseRequest, signal, preferredWorker: this.#worker },
      async (worker, runWithTimeout) => {
        const previousWorker = this.#worker;
        if (previousWorker !== undefined) this.#replyBatches.push(this.#pendingReplies.splice(0));
        if (worker !== previousWorker) {
          previousWorker?.abandonJob(this.#id);
          await worker.prepareTarget(this.target);
          this.computeSeconds = 0;
          this.#reportedCounts = { calls: 0, logs: 0 };
        }
        worker.onProgress = (progress) => this.#recordProgress(progress);
        this.#worker = worker;
        const startTime = this.clock.getElapsedMs();
        const sliceResult = await runWithTimeout(limits, limits.time - this.computeSeconds, () =>
          worker === previousWorker
            ? worker.callMethod("resume", this.#id, this.#replyBatches.at(-1) ?? [])
            : this.#restartJob(worker),
        );
        this.computeSeconds += (this.clock.getElapsedMs() - startTime) / 1000;
        if (signal?.aborted) worker.abandonJob(this.#id);
        return sliceResult;
      },
    );
  }

  #recordProgress(progress: ActProgress): void {
    if ("call" in progress) this.partialRecord.calls[this.#reportedCounts.calls++] = progress.call;
    else this.partialRecord.logs[this.#reportedCounts.logs++] = progress.log;
  }

  async #restartJob(worker: WorkerClient): Promise<SegmentResult> {
    let sliceResult = await worker.callMethod("begin", this.#id, this.job);
    for (const replies of this.#replyBatches) {
      if ("calls" in sliceResult)
        sliceResult = await worker.callMethod("resume", this.#id, replies);
    }
    return sliceResult;
  }
}

function rethrowAsHalt(error: Error): never {
  if (error instanceof Halt) throw error;
  throw new Halt("failed", {
    code: "call-unsendable",
    message: `A Call failed unexpectedly: ${error.message}`,
  });
}
