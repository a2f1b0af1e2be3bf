import { createLimitError, captureResult, type Limits } from "../../kernel-sim";
import { createStoppedError, raceWithAbort } from "../abort";
import type { WorkerClient } from "./worker-client";

/** A request for a worker. */
export interface LeaseRequest {
  /**
   * No principal gets every worker, so an infinite loop delays only the principal that started it.
   */
  readonly principal?: string;
  readonly signal?: AbortSignal;
  /** The worker to use if it is idle. The request waits for it unless its lease is slow. */
  readonly preferredWorker?: WorkerClient;
}

/** Runs `compute`, and terminates the worker if it exceeds `timeoutSeconds`. */
export type TimeoutRunner = <T>(
  limits: Limits,
  timeoutSeconds: number,
  compute: () => Promise<T>,
) => Promise<T>;

interface Lease {
  readonly leaseRequest: LeaseRequest;
  /** The task has run for so long that other requests should not wait for this worker. */
  isSlow: boolean;
}

interface Waiter {
  readonly leaseRequest: LeaseRequest;
  readonly startTask: (worker: WorkerClient, lease: Lease) => void;
}

/** How often a running task is checked for being slow, aborted or timed out. */
const WATCHDOG_INTERVAL_MS = 200;
const MAX_SLOW_THRESHOLD_MS = 800;
/**
 * The guest enforces the time limit itself and reports the line. The watchdog is for code that
 * never polls.
 */
const TIMEOUT_GRACE_SECONDS = 0.4;

/**
 * A pool of workers, each with a copy of the objects. It starts another worker only when all leases
 * are slow.
 */
export class WorkerPool {
  readonly #leases = new Map<WorkerClient, Lease | undefined>();
  readonly #waiters = new Set<Waiter>();
  #isClosed = false;

  constructor(
    private readonly startWorker: () => WorkerClient,
    private readonly maxWorkers: number,
  ) {}

  /**
   * Runs `task` with exclusive use of a worker. An abort rejects immediately, though `task`
   * continues.
   */
  runTask<T>(
    leaseRequest: LeaseRequest,
    task: (worker: WorkerClient, runWithTimeout: TimeoutRunner) => Promise<T>,
  ): Promise<T> {
    const resultPromise = new Promise<T>((resolve, reject) => {
      const startTask = (worker: WorkerClient, lease: Lease): void => {
        const isCancelled = this.#isClosed || leaseRequest.signal?.aborted;
        const taskPromise = isCancelled
          ? Promise.reject(createStoppedError())
          : task(worker, this.#createTimeoutRunner(worker, lease));
        void taskPromise.then(resolve, reject).finally(() => this.#releaseWorker(worker));
      };
      if (this.#isClosed) return reject(createStoppedError());
      this.#waiters.add({ leaseRequest, startTask });
      this.#dispatchWaiters();
    });
    return raceWithAbort(resultPromise, leaseRequest.signal);
  }

  /**
   * Resolves once the tasks queued so far have been dispatched, or immediately if a lease is slow.
   */
  async waitForQueuedTasks(): Promise<void> {
    const hasSlowLease = [...this.#leases.values()].some((lease) => lease?.isSlow);
    if (this.#waiters.size > 0 && !hasSlowLease)
      await captureResult(() => this.runTask({}, async () => {}));
  }

  /** Starts the first worker ahead of the first request. */
  warmUp(): void {
    if (this.#leases.size === 0) this.#leases.set(this.startWorker(), undefined);
  }

  close(): void {
    this.#isClosed = true;
    for (const worker of this.#leases.keys()) worker.terminate(createStoppedError());
  }

  #createTimeoutRunner(worker: WorkerClient, lease: Lease): TimeoutRunner {
    return async (limits, timeoutSeconds, compute) => {
      const { signal } = lease.leaseRequest;
      if (signal?.aborted) throw createStoppedError();
      const startTime = performance.now();
      const watchdogTimer = setInterval(() => {
        const elapsedMs = performance.now() - startTime;
        // Waiting is preferred while it is cheaper than loading the objects into a new worker.
        lease.isSlow = elapsedMs >= Math.min(worker.loadTimeMs, MAX_SLOW_THRESHOLD_MS);
        if (lease.isSlow && signal?.aborted) worker.terminate(createStoppedError());
        const isTimedOut = elapsedMs >= (timeoutSeconds + TIMEOUT_GRACE_SECONDS) * 1000;
        if (isTimedOut && !worker.isTransferringResult)
          worker.terminate(createLimitError("time", limits));
        this.#dispatchWaiters();
      }, WATCHDOG_INTERVAL_MS);
      try {
        return await compute();
      } finally {
        clearInterval(watchdogTimer);
      }
    };
  }

  #releaseWorker(worker: WorkerClient): void {
    this.#leases.set(worker, undefined);
    this.#dispatchWaiters();
  }

  #dispatchWaiters(): void {
    for (const [worker, lease] of this.#leases) {
      if (worker.terminationError && !lease && !this.#isClosed) this.#leases.delete(worker);
    }
    for (const waiter of this.#waiters) {
      const leases = [...this.#leases.values()];
      if (!leases.includes(undefined) && !this.#canGrow(leases)) return;
      const worker = this.#selectWorker(waiter.leaseRequest, leases);
      if (worker === undefined) continue;
      const lease: Lease = { leaseRequest: waiter.leaseRequest, isSlow: false };
      this.#waiters.delete(waiter);
      this.#leases.set(worker, lease);
      waiter.startTask(worker, lease);
    }
  }

  #canGrow(leases: readonly (Lease | undefined)[]): boolean {
    return leases.length < this.maxWorkers && leases.every((lease) => lease?.isSlow);
  }

  #selectWorker(
    { principal, preferredWorker }: LeaseRequest,
    leases: readonly (Lease | undefined)[],
  ): WorkerClient | undefined {
    const leaseCount = leases.filter(
      (lease) => lease && lease.leaseRequest.principal === principal,
    ).length;
    if (leaseCount >= Math.max(1, this.maxWorkers - 1)) return undefined;
    if (preferredWorker && this.#leases.has(preferredWorker)) {
      const lease = this.#leases.get(preferredWorker);
      if (lease === undefined) return preferredWorker;
      if (!lease.isSlow) return undefined;
    }
    const [idleWorker] = [...this.#leases].find(([, lease]) => lease === undefined) ?? [];
    return idleWorker ?? this.startWorker();
  }
}
