import {
  unwrapResult,
  type CallResult,
  type ActEvaluation,
  type LiveCall,
  type Result,
} from "../../kernel-sim";
import { waitForNextTask } from "./next-task";

/**
 * How a segment ended: with the finished evaluation, or suspended on the live Calls that it
 * started.
 */
export type SegmentResult =
  { readonly done: ActEvaluation } | { readonly calls: readonly LiveCall[] };

export type LiveCallReply = readonly [index: number, result: Result<CallResult>];

/**
 * One evaluation, split into segments at the points where it is blocked on live Calls. The host
 * times each segment, and can repeat them in another worker, as the same replies produce the same
 * segments.
 */
export class ResumableEvaluation {
  readonly #pendingResolvers = new Map<number, (result: Result<CallResult>) => void>();
  readonly #startedCalls: LiveCall[] = [];
  #currentSegment?: {
    resolve: (segmentResult: SegmentResult) => void;
    reject: (error: unknown) => void;
  };

  begin(
    evaluateAct: (sendCall: (call: LiveCall) => Promise<CallResult>) => Promise<ActEvaluation>,
  ): Promise<SegmentResult> {
    const segmentPromise = this.#startSegment();
    evaluateAct((call) => this.#sendCall(call)).then(
      (evaluation) => this.#currentSegment?.resolve({ done: evaluation }),
      (error: unknown) => this.#currentSegment?.reject(error),
    );
    return segmentPromise;
  }

  resume(replies: readonly LiveCallReply[]): Promise<SegmentResult> {
    const segmentPromise = this.#startSegment();
    for (const [index, result] of replies) {
      this.#pendingResolvers.get(index)?.(result);
      this.#pendingResolvers.delete(index);
    }
    this.#endSegmentWhenIdle();
    return segmentPromise;
  }

  /** Settles every pending Call with `haltResult`, so that the evaluation releases its guest. */
  abandon(haltResult: Result<CallResult>): void {
    void this.resume([...this.#pendingResolvers.keys()].map((index) => [index, haltResult]));
  }

  #startSegment(): Promise<SegmentResult> {
    return new Promise((resolve, reject) => (this.#currentSegment = { resolve, reject }));
  }

  #sendCall(call: LiveCall): Promise<CallResult> {
    if (this.#startedCalls.push(call) === 1) this.#endSegmentWhenIdle();
    return new Promise<Result<CallResult>>((resolve) =>
      this.#pendingResolvers.set(call.index, resolve),
    ).then(unwrapResult);
  }

  #endSegmentWhenIdle(): void {
    const segment = this.#currentSegment;
    void waitForNextTask().then(() => {
      if (segment !== this.#currentSegment || this.#pendingResolvers.size === 0) return;
      segment?.resolve({ calls: this.#startedCalls.splice(0) });
    });
  }
}
