import { expose, wrap } from "comlink";
import { Halt, captureResult, unwrapResult, type ActProgress } from "../../kernel-sim";
import type { DataChange } from "../../dataset";
import {
  joinMessage,
  splitMessage,
  type DataSourceHandler,
  type ReevaluationRequest,
  type ReevaluationResult,
  type WorkerResponse,
  type HostDataSource,
  type WorkerMessage,
  type ServiceMethod,
  type WorkerService,
  type EvaluationTarget,
  type MessageSlice,
  type WorkerThread,
} from "../../worker-sandbox";
import type { LoadedWorkspace } from "../../workspace";
import type { WorkspaceVersion } from "../../journal";

export interface JournalDataSource extends Omit<HostDataSource, "readFiles"> {
  /** Returns the JSON of the records in the range if all are cached in memory, else `undefined`. */
  getRecentRecordTexts(afterPosition: number, lastPosition: number): readonly string[] | undefined;
}

/** Evaluation target. `version.files` is sent only on a worker cache miss. */
export type HostEvaluationTarget = Omit<EvaluationTarget, "version"> & {
  readonly version: WorkspaceVersion;
};

/** A handle to one worker. It supports one request at a time. */
export class WorkerClient {
  /** Why the worker was terminated. */
  terminationError: Halt | undefined;
  /** An estimate of the time that a new worker needs to load the same state. */
  loadTimeMs = 0;
  /** The worker has computed its result and is sending the remaining slices. */
  isTransferringResult = false;
  /** Receives the Calls and logs of the Act that is being evaluated. */
  onProgress: ((progress: ActProgress) => void) | undefined;
  readonly #thread: WorkerThread;
  readonly #callWorker: (message: WorkerMessage) => Promise<unknown>;
  #rejectPending: ((halt: Halt) => void) | undefined;
  #version: WorkspaceVersion | undefined;
  #currentTarget: HostEvaluationTarget | undefined;
  #lastLoaded: LoadedWorkspace | undefined;

  constructor(
    startThread: (onCrash: (error: Error) => void) => WorkerThread,
    private readonly dataSource: JournalDataSource,
  ) {
    this.#thread = startThread((error) => this.terminate(createCrashError(error)));
    this.#callWorker = wrap<(message: WorkerMessage) => unknown>(this.#thread.endpoint);
    const hostDataSource: HostDataSource = {
      ...dataSource,
      readFiles: (cachedHashes) => this.#listFiles(cachedHashes),
    };
    const handleDataRequest: DataSourceHandler = (method, parameters) =>
      captureResult(() =>
        Reflect.apply(Reflect.get(hostDataSource, method), undefined, parameters),
      );
    expose(handleDataRequest, this.#thread.endpoint);
    this.#thread.endpoint.addEventListener("message", (event) => {
      const { news: progressEvents = [] } = (event as MessageEvent<{ news?: ActProgress[] }>).data;
      for (const progress of progressEvents) this.onProgress?.(progress);
    });
    this.#thread.setBusy?.(false);
  }

  async callMethod<M extends ServiceMethod>(
    method: M,
    ...args: Parameters<WorkerService[M]>
  ): Promise<Awaited<ReturnType<WorkerService[M]>>> {
    const slicedRequest = splitMessage([method, ...args] as const);
    for (const slice of slicedRequest.rest) await this.#sendMessage({ put: slice });
    const { first, sliceCount } = await this.#sendMessage<WorkerResponse>({
      request: slicedRequest.first,
    });
    const remainingSlices: MessageSlice[] = [];
    this.isTransferringResult = true;
    while (remainingSlices.length < sliceCount)
      remainingSlices.push(await this.#sendMessage({ take: true }));
    this.isTransferringResult = false;
    return unwrapResult(joinMessage(first, remainingSlices)) as Awaited<
      ReturnType<WorkerService[M]>
    >;
  }

  /** Does not wait for a reply, because the worker may be busy. */
  abandonJob(jobId: number): void {
    if (!this.terminationError) void this.#callWorker({ abandon: jobId });
  }

  async loadVersion(version: WorkspaceVersion): Promise<LoadedWorkspace> {
    this.#version = version;
    const changes = await this.callMethod("load", version.id);
    return (this.#lastLoaded = { ...this.#lastLoaded, ...changes } as LoadedWorkspace);
  }

  async prepareTarget(target: HostEvaluationTarget): Promise<void> {
    if (this.#currentTarget && coversTarget(this.#currentTarget, target)) return;
    this.#currentTarget = undefined;
    this.#version = target.version;
    const startTime = performance.now();
    await this.callMethod("enter", { ...target, version: target.version.id });
    this.loadTimeMs = Math.max(this.loadTimeMs, performance.now() - startTime);
    this.#currentTarget = target;
  }

  /**
   * Evaluates `requests` in order. Loading `target` is not counted by `runWithTimeout`, unless it
   * only takes applying a few cached records.
   */
  async reevaluateActs(
    target: HostEvaluationTarget,
    requests: readonly ReevaluationRequest[],
    runWithTimeout: (compute: () => Promise<ReevaluationResult[]>) => Promise<ReevaluationResult[]>,
  ): Promise<ReevaluationResult[]> {
    const previousTarget = this.#currentTarget;
    const canAdvance =
      previousTarget &&
      !target.dataFiles &&
      coversTarget({ ...previousTarget, upTo: target.position }, target);
    const recentRecordTexts = canAdvance
      ? this.dataSource.getRecentRecordTexts(previousTarget.position, target.position)
      : undefined;
    if (recentRecordTexts === undefined) await this.prepareTarget(target);
    this.#currentTarget = undefined;
    this.#version = target.version;
    const workerTarget: EvaluationTarget = {
      ...target,
      version: target.version.id,
      latest: recentRecordTexts,
    };
    const reevaluations = await runWithTimeout(() =>
      this.callMethod("reevaluate", workerTarget, requests),
    );
    this.#currentTarget = target;
    return reevaluations;
  }

  /** Stores the objects that deploying `target` results in, unless its data is already deployed. */
  prepareDataChange(target: HostEvaluationTarget): Promise<DataChange | undefined> {
    this.#currentTarget = undefined;
    this.#version = target.version;
    return this.callMethod("prepareDataChange", { ...target, version: target.version.id });
  }

  terminate(reason: Halt): void {
    this.terminationError ??= reason;
    this.#thread.terminate();
    this.#rejectPending?.(this.terminationError);
  }

  async #sendMessage<T>(message: WorkerMessage): Promise<T> {
    if (this.terminationError) throw this.terminationError;
    this.#thread.setBusy?.(true);
    const reply = await new Promise((resolve, reject) => {
      this.#rejectPending = reject;
      this.#callWorker(message).then(resolve, (error: Error) =>
        this.terminate(createCrashError(error)),
      );
    });
    this.#thread.setBusy?.(false);
    return reply as T;
  }

  async #listFiles(cachedHashes: readonly string[]): ReturnType<HostDataSource["readFiles"]> {
    const cachedHashSet = new Set(cachedHashes);
    const { hashes = [], files } = this.#version ?? {};
    return [...hashes].map(([path, hash]) => [
      path,
      hash,
      cachedHashSet.has(hash) ? undefined : files?.get(path),
    ]);
  }
}

function coversTarget(currentTarget: HostEvaluationTarget, target: HostEvaluationTarget): boolean {
  return (
    currentTarget.version.id === target.version.id &&
    currentTarget.epoch === target.epoch &&
    currentTarget.dataFiles === target.dataFiles &&
    currentTarget.position <= target.position &&
    target.position <= (currentTarget.upTo ?? currentTarget.position) &&
    currentTarget.objects === target.objects &&
    !currentTarget.inert === !target.inert &&
    (target.past === true || !currentTarget.past) &&
    [...(target.blocked?.keys() ?? [])].every((name) => currentTarget.blocked?.has(name))
  );
}

function createCrashError(error: Error & { code?: string }): Halt {
  if (error.code === "ERR_WORKER_OUT_OF_MEMORY") {
    return new Halt("limit", {
      code: "out-of-memory",
      message: "The worker ran out of memory.",
      fix: "Process less data at once, or raise Node's heap size: NODE_OPTIONS=--max-old-space-size=MEGABYTES.",
    });
  }
  return new Halt("failed", {
    code: "worker-failed",
    message: `The worker failed, and was replaced: ${error.message}`,
    fix: "Try again. Nothing was applied.",
  });
}
