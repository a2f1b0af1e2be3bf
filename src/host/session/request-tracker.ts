import { createStoppedError } from "../abort";

/**
 * Tracks a session's active requests, so that `close` can abort them and wait for them to settle.
 */
export class RequestTracker {
  readonly #activeRequests = new Map<AbortController, Promise<unknown>>();
  readonly #lastTaskByKey = new Map<string, Promise<unknown>>();
  #isClosed = false;

  async run<T>(
    signal: AbortSignal | undefined,
    task: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    if (this.#isClosed) throw createStoppedError();
    const controller = new AbortController();
    const abortRequest = (): void => controller.abort();
    if (signal?.aborted) abortRequest();
    signal?.addEventListener("abort", abortRequest);
    const taskPromise = task(controller.signal);
    this.#activeRequests.set(controller, taskPromise);
    try {
      return await taskPromise;
    } finally {
      this.#activeRequests.delete(controller);
      signal?.removeEventListener("abort", abortRequest);
    }
  }

  /** Starts `task` after all earlier tasks with the same `key` have settled. */
  async runExclusive<T>(key: string | undefined, task: () => Promise<T>): Promise<T> {
    if (!key) return task();
    const taskPromise = (this.#lastTaskByKey.get(key) ?? Promise.resolve()).then(task, task);
    this.#lastTaskByKey.set(key, taskPromise);
    try {
      return await taskPromise;
    } finally {
      if (this.#lastTaskByKey.get(key) === taskPromise) this.#lastTaskByKey.delete(key);
    }
  }

  async abortAll(): Promise<void> {
    this.#isClosed = true;
    for (const controller of this.#activeRequests.keys()) controller.abort();
    await Promise.allSettled(this.#activeRequests.values());
  }
}
