import type { Endpoint } from "comlink";
import type { Checkpoint, DataChange } from "../../dataset";
import {
  checkObjects,
  evaluateAct,
  evaluateConfig,
  evaluateQuery,
  readTable,
  redactActRecord,
  redactTimeline,
  type ActRequest,
  type CallResultSources,
  type EvaluateActOptions,
  type ActEvaluation,
  type ConfigResult,
  type ConfigRequest,
  type EditSet,
  type Problem,
  type Row,
  type ActProgress,
  type QueryResult,
  type ReadContextOptions,
  type TablePage,
  type TableRequest,
  type Viewer,
} from "../../kernel-sim";
import type { LoadedWorkspace } from "../../workspace";
import type { Pause, StepQuery } from "../stepper";
import { evaluateInOrder, type ReevaluationRequest, type ReevaluationResult } from "./reevaluate";
import { exposeService, wrapDataSource } from "./channel";
import * as objectReports from "./object-reports";
import { createProgressBatcher } from "./progress";
import type { HostDataSource, EvaluationTarget, ObjectSelector } from "./evaluation-target";
import {
  ResumableEvaluation,
  type LiveCallReply,
  type SegmentResult,
} from "./resumable-evaluation";
import {
  EvaluationStateCache,
  type WorkerDependencies,
  type EvaluationState,
} from "./evaluation-state";

/**
 * One evaluation, as plain data. With `sendsToHost`, it sends its progress and live Calls to the
 * host.
 */
export interface EvaluationJob extends EvaluateActOptions {
  readonly request: ActRequest;
  readonly callResultSources: Omit<CallResultSources, "send">;
  readonly sendsToHost?: boolean;
}

/**
 * The worker's RPC methods. The host sends one request at a time: first `enter`, whose duration
 * depends on the data size, then requests on that target, which have a deadline.
 */
export class WorkerService {
  readonly #stateCache: EvaluationStateCache;
  readonly #suspendedEvaluations = new Map<number, ResumableEvaluation>();
  readonly #rowReader = new objectReports.RowReader();
  #state: EvaluationState | undefined;
  #lastWorkspace: LoadedWorkspace | undefined;

  constructor(
    private readonly dependencies: WorkerDependencies,
    dataSource: HostDataSource,
    private readonly sendProgress: (batch: readonly ActProgress[]) => void,
  ) {
    this.#stateCache = new EvaluationStateCache(dependencies, dataSource);
  }

  /**
   * Omits the fields that are unchanged since the last response, so that an edit is cheap for the
   * page.
   */
  async load(version: string): Promise<Partial<LoadedWorkspace>> {
    const previousWorkspace = this.#lastWorkspace;
    const { workspace } = await this.#stateCache.loadVersion(version);
    this.#lastWorkspace = workspace;
    const isChanged = ([key, value]: [string, unknown]): boolean =>
      previousWorkspace?.[key as keyof LoadedWorkspace] !== value;
    return Object.fromEntries(Object.entries(workspace).filter(isChanged));
  }

  async enter(target: EvaluationTarget): Promise<void> {
    this.#state = undefined;
    this.#state = await this.#stateCache.getState(target);
  }

  begin(
    id: number,
    { request, callResultSources, sendsToHost, ...options }: EvaluationJob,
  ): Promise<SegmentResult> {
    const { program, store } = this.#currentState;
    const evaluation = new ResumableEvaluation();
    const segmentPromise = evaluation.begin((sendCall) =>
      sendsToHost
        ? evaluateAct(
            program,
            store,
            request,
            { ...callResultSources, send: sendCall },
            { ...options, onProgress: createProgressBatcher(this.sendProgress) },
          )
        : evaluateAct(program, store, request, callResultSources, options),
    );
    return this.#trackSuspension(id, evaluation, segmentPromise);
  }

  resume(id: number, replies: readonly LiveCallReply[]): Promise<SegmentResult> {
    const evaluation = this.#suspendedEvaluations.get(id);
    if (evaluation === undefined) throw new Error(`No suspended Act has id ${id} in this worker.`);
    return this.#trackSuspension(id, evaluation, evaluation.resume(replies));
  }

  /** Releases an Act that continued in another worker or has already ended. */
  abandon(id: number): void {
    this.#suspendedEvaluations.get(id)?.abandon({ outcome: "stopped", errors: [] });
    this.#suspendedEvaluations.delete(id);
  }

  /** Enters `target` itself, which saves one round trip between threads per commit. */
  async reevaluate(
    target: EvaluationTarget,
    requests: readonly ReevaluationRequest[],
  ): Promise<ReevaluationResult[]> {
    await this.enter(target);
    return evaluateInOrder(this.#currentState, requests);
  }

  query(text: string, readOptions: ReadContextOptions): QueryResult {
    return evaluateQuery(this.#currentState.program, this.#currentState.store, text, readOptions);
  }

  readTable(request: TableRequest, readOptions: ReadContextOptions): TablePage {
    return readTable(this.#currentState.program, this.#currentState.store, request, readOptions);
  }

  evaluateConfig(request: ConfigRequest): Promise<ConfigResult> {
    return evaluateConfig(this.#currentState.program, this.#currentState.store, request);
  }

  checkObjects(readOptions: ReadContextOptions): readonly Problem[] {
    const { loadedVersion, program, store } = this.#currentState;
    return loadedVersion.locateRows(checkObjects(program, store, readOptions));
  }

  previewData(position: number): objectReports.DataPreview {
    return objectReports.previewData(this.#currentState, position);
  }

  /** Stores the objects that deploying `target` results in, unless its data is already deployed. */
  async prepareDataChange(target: EvaluationTarget): Promise<DataChange | undefined> {
    await this.enter(target);
    return this.#currentState.pendingMerge && this.#stateCache.objects.prepareDataChange();
  }

  prepareCheckpoint(selector: ObjectSelector): Promise<Checkpoint> {
    return this.#stateCache.objects.prepareCheckpoint(selector);
  }

  expandPatches(patches: EditSet, position: number): EditSet {
    return objectReports.expandPatches(this.#currentState.store, patches, position);
  }

  diffFromFiles(position: number): EditSet {
    const { store, loadedVersion } = this.#currentState;
    const fileRows = this.#stateCache.objects.dataFiles.readRows(loadedVersion);
    return objectReports.diffFromFiles(store, fileRows, position);
  }

  /** Returns the objects of `kind` from `offset` on, up to a few megabytes. */
  readRows(kind: string, position: number, offset: number): Row[] {
    return this.#rowReader.readBatch(this.#currentState.store, kind, position, offset);
  }

  redact(evaluations: readonly ActEvaluation[], viewer: Viewer): ActEvaluation[] {
    const { program, store } = this.#currentState;
    return evaluations.map(({ record, timeline }) => ({
      record: redactActRecord(program, store, record, viewer),
      ...(timeline && { timeline: redactTimeline(program, store, record, timeline, viewer) }),
    }));
  }

  async pauseAct(
    { request, callResultSources, at }: EvaluationJob,
    stepQuery: StepQuery,
  ): Promise<Pause | null> {
    const { loadedVersion, program, store } = this.#currentState;
    const { pauseAct } = await import("../stepper");
    return pauseAct(await this.dependencies.guest, loadedVersion, stepQuery, (engine) =>
      evaluateAct({ ...program, engine }, store, request, callResultSources, { at, trace: true }),
    );
  }

  get #currentState(): EvaluationState {
    if (this.#state === undefined)
      throw new Error("No evaluation target is set: `enter` must be called first.");
    return this.#state;
  }

  async #trackSuspension(
    id: number,
    evaluation: ResumableEvaluation,
    pendingSegment: Promise<SegmentResult>,
  ): Promise<SegmentResult> {
    this.#suspendedEvaluations.delete(id);
    const segmentResult = await pendingSegment;
    if ("calls" in segmentResult) this.#suspendedEvaluations.set(id, evaluation);
    return segmentResult;
  }
}

export type ServiceMethod = keyof WorkerService;

/**
 * Both ends share `endpoint`: the worker exposes a `WorkerService`, and the host a
 * `HostDataSource`.
 */
export function serveRequests(dependencies: WorkerDependencies, endpoint: Endpoint): void {
  const sendProgress = (batch: readonly ActProgress[]): void =>
    endpoint.postMessage({ news: batch });
  exposeService(new WorkerService(dependencies, wrapDataSource(endpoint), sendProgress), endpoint);
}
