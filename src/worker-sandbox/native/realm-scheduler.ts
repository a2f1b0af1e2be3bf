import { ExecutionGuard } from "./execution-guard";

/** The event loop operations that Node and browsers implement differently. */
export interface EventLoop {
  /** Resolves once the promise job queue is empty and unhandled rejections have been reported. */
  waitUntilIdle(): Promise<void>;
  watchRejections(
    onUnhandled: (promise: Promise<unknown>) => void,
    onHandled: (promise: Promise<unknown>) => void,
  ): void;
}

/**
 * Compartments share one job queue, so they run one at a time. A rejection is attributed to the
 * running one.
 */
export class RealmScheduler {
  readonly #guardsByPromise = new WeakMap<Promise<unknown>, ExecutionGuard>();
  #queueTail: Promise<void> = Promise.resolve();

  constructor(private readonly eventLoop: EventLoop) {
    eventLoop.watchRejections(
      (promise) => {
        if (!ExecutionGuard.current) return;
        this.#guardsByPromise.set(promise, ExecutionGuard.current);
        ExecutionGuard.current.rejections.add(promise);
      },
      (promise) => this.#guardsByPromise.get(promise)?.rejections.delete(promise),
    );
  }

  /** Runs `callback`, which must not throw, and then every promise job that it queued. */
  runExclusively(guard: ExecutionGuard, callback: () => void): Promise<void> {
    return (this.#queueTail = this.#queueTail.then(async () => {
      const restoreGuard = guard.enter();
      callback();
      await this.eventLoop.waitUntilIdle();
      restoreGuard();
    }));
  }
}
