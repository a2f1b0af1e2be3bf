import type { Remote } from "comlink";
import { Halt, createLimitError, type Limits } from "../../kernel-sim";
import type { Compiler } from "./checker/compiler";
import type { FunctionTypeChecker, TypeCheckProject, TypeCheckResult } from "../language";

/** A worker that has called comlink's `expose(createCompiler(ts, readLib))`. */
export interface CompilerWorker {
  readonly compiler: Remote<Compiler>;
  /** Rejects if the worker fails to load or crashes. */
  readonly failure: Promise<never>;
  /** Called when a job starts and ends, so that an idle worker does not keep the process alive. */
  setBusy?(isBusy: boolean): void;
  /** Called instead of `terminate` if the worker is idle when its checker closes. */
  release?(): void;
  terminate(): void;
}

export type CompilerJob<T> = (compiler: Remote<Compiler>) => Promise<T>;

export interface CompilerJobOptions {
  readonly signal?: AbortSignal;
  /**
   * Jobs with the same `principal` run one at a time, so that its slow checks do not block other
   * principals.
   */
  readonly principal?: string;
}

interface PooledCompilerWorker extends CompilerWorker {
  /** The current job's principal, and the callback that rejects the job. */
  job?: { readonly principal?: string; fail?: (reason: unknown) => void };
}

/**
 * Roughly the time to load TypeScript in a new worker, and so the longest worthwhile wait for a
 * running job.
 */
const GRACE_PERIOD_MS = 1500;

/**
 * Runs type checks in workers, starting one on the first request. A worker that exceeds
 * `compileTime` is terminated and its job throws a `limit` Halt; the next request starts a new
 * worker.
 */
export class TypeChecker implements FunctionTypeChecker {
  readonly #startWorker: () => CompilerWorker;
  readonly #maxWorkers: number;
  readonly #workers = new Set<PooledCompilerWorker>();
  readonly #waiters = new Set<() => void>();
  #closeCount = 0;

  constructor(startWorker: () => CompilerWorker, maxWorkers = 1) {
    this.#startWorker = startWorker;
    this.#maxWorkers = maxWorkers;
  }

  /** Returns the result for each Function in `names`. Only changed Functions are re-checked. */
  checkFunctions(
    project: TypeCheckProject,
    names: readonly string[],
    limits: Limits,
    signal?: AbortSignal,
  ): Promise<Map<string, TypeCheckResult>> {
    return this.run((compiler) => compiler.checkFunctions(project, names), limits, { signal });
  }

  /**
   * An aborted job rejects immediately. Its worker is terminated only if the job is still running
   * after `GRACE_PERIOD_MS`.
   */
  run<T>(job: CompilerJob<T>, limits: Limits, options: CompilerJobOptions = {}): Promise<T> {
    const { signal } = options;
    return new Promise<T>((resolve, reject) => {
      const handleAbort = (): void => reject(createStoppedError());
      signal?.addEventListener("abort", handleAbort);
      this.#acquireWorker(options)
        .then((worker) => this.#runJob(worker, job, limits, signal))
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", handleAbort));
    });
  }

  /** Releases or terminates the workers, and rejects every running or queued job. */
  close(): void {
    this.#closeCount++;
    for (const worker of this.#workers) {
      if (worker.job || !worker.release) this.#discardWorker(worker, createStoppedError());
      else worker.release();
    }
    this.#workers.clear();
  }

  async #acquireWorker({ principal, signal }: CompilerJobOptions): Promise<PooledCompilerWorker> {
    const [spawnDeadline, closeCount] = [Date.now() + GRACE_PERIOD_MS, this.#closeCount];
    while (!signal?.aborted && closeCount === this.#closeCount) {
      const workers = [...this.#workers];
      const canStart =
        principal === undefined || workers.every(({ job }) => job?.principal !== principal);
      const canSpawn = workers.length < (Date.now() < spawnDeadline ? 1 : this.#maxWorkers);
      const worker =
        canStart && (workers.find(({ job }) => !job) ?? (canSpawn && this.#spawnWorker()));
      if (worker) return Object.assign(worker, { job: { principal } });
      await this.#waitForJobEnd();
    }
    throw createStoppedError();
  }

  async #runJob<T>(
    worker: PooledCompilerWorker,
    job: CompilerJob<T>,
    limits: Limits,
    signal?: AbortSignal,
  ): Promise<T> {
    const timers: ReturnType<typeof setTimeout>[] = [];
    const scheduleTermination = (delayMs: number, reason: Halt): void =>
      void timers.push(
        setTimeout(() => this.#discardWorker(worker, reason), Math.min(delayMs, 2 ** 31 - 1)),
      );
    const handleAbort = (): void => scheduleTermination(GRACE_PERIOD_MS, createStoppedError());
    signal?.addEventListener("abort", handleAbort);
    worker.setBusy?.(true);
    try {
      return await new Promise<T>((resolve, reject) => {
        if (!this.#workers.has(worker)) return reject(createStoppedError());
        worker.job = { ...worker.job, fail: reject };
        const runWithTimeout = (): Promise<T> => {
          scheduleTermination(limits.compileTime * 1000, createLimitError("compileTime", limits));
          return job(worker.compiler);
        };
        worker.compiler.ping().then(runWithTimeout).then(resolve, reject);
      });
    } catch (error) {
      this.#discardWorker(worker, error);
      throw error;
    } finally {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", handleAbort);
      worker.job = undefined;
      worker.setBusy?.(false);
      for (const wakeWaiter of this.#waiters) wakeWaiter();
    }
  }

  /** Resolves when a job ends, or after `GRACE_PERIOD_MS`, when another worker may be started. */
  #waitForJobEnd(): Promise<void> {
    return new Promise((resolve) => {
      const wakeWaiter = (): void => {
        clearTimeout(timer);
        this.#waiters.delete(wakeWaiter);
        resolve();
      };
      const timer = setTimeout(wakeWaiter, GRACE_PERIOD_MS);
      this.#waiters.add(wakeWaiter);
    });
  }

  #spawnWorker(): PooledCompilerWorker {
    const worker: PooledCompilerWorker = { ...this.#startWorker() };
    worker.failure.catch((error: unknown) => this.#discardWorker(worker, error));
    this.#workers.add(worker);
    return worker;
  }

  #discardWorker(worker: PooledCompilerWorker, reason: unknown): void {
    if (!this.#workers.delete(worker)) return;
    worker.job?.fail?.(reason);
    worker.terminate();
  }
}

function createStoppedError(): Halt {
  return new Halt("stopped", { code: "stopped", message: "Type checking was stopped." });
}
