import {
  DEFAULT_LIMITS,
  Halt,
  matchesCapabilityPattern,
  normalizeDatetime,
  OWNER_PRINCIPAL,
  formatValueForError,
  isJsonEqual,
  hasFullReadAccess,
  type ActRecord,
  type ActEvaluation,
  type Limits,
  type ReadContextOptions,
  type Viewer,
} from "../../kernel-sim";
import type { JournalHead } from "../../journal";
import type { ObjectSelector } from "../../worker-sandbox";
import type { WorkerClient, HostEvaluationTarget } from "../pool/worker-client";
import type { LeaseRequest, WorkerPool } from "../pool/worker-pool";
import type { SessionHost, LoadedWorkspaceVersion } from "./host";
import type { RequestOptions, Settings } from "./options";
import { removeReusedNames } from "./reused-names";

/**
 * The context of one request: its principal and settings, and the version and the journal's head
 * at its start.
 */
export class SessionContext {
  readonly settings: Settings;
  readonly principal: string;
  readonly viewer: Viewer;
  readonly leaseRequest: LeaseRequest;
  /**
   * The limits that override the defaults, as stored in a record. `limits` has the effective
   * values.
   */
  readonly limitOverrides: Partial<Limits> | undefined;
  readonly limits: Limits;

  static async open(host: SessionHost, options: RequestOptions = {}): Promise<SessionContext> {
    await host.refreshHead();
    return SessionContext.openCached(host, options);
  }

  /** Like `open`, but with the head that the host last saw. */
  static async openCached(host: SessionHost, options: RequestOptions): Promise<SessionContext> {
    const { head, current } = host;
    return new SessionContext(host, options, await current.load, head);
  }

  constructor(
    readonly host: SessionHost,
    readonly options: RequestOptions,
    readonly loadedVersion: LoadedWorkspaceVersion,
    readonly head: JournalHead,
  ) {
    this.settings = mergeSettings(host.settings, options);
    const { redirectedDrivers } = loadedVersion.workspace;
    if (redirectedDrivers.length > 0) {
      const live = this.settings.live?.filter((name) => !redirectedDrivers.includes(name));
      this.settings = { ...this.settings, live };
    }
    const { untrusted: isUntrusted } = this.settings;
    this.principal = options.principal ?? OWNER_PRINCIPAL;
    const { caps, limits } = this.settings;
    this.viewer = { principal: this.principal, ...(caps && !caps.includes("*") && { caps }) };
    this.leaseRequest = { principal: this.principal, signal: options.signal };
    const overrides = { ...(isUntrusted ? {} : loadedVersion.definitions.limits), ...limits };
    this.limitOverrides = Object.keys(overrides).length > 0 ? overrides : undefined;
    this.limits = this.limitOverrides ? { ...DEFAULT_LIMITS, ...overrides } : DEFAULT_LIMITS;
  }

  /** Returns a copy of this context with `options` overridden. */
  withOptions(options: RequestOptions): SessionContext {
    return new SessionContext(
      this.host,
      { ...this.options, ...options },
      this.loadedVersion,
      this.head,
    );
  }

  /** Returns a copy of this context that runs `loadedVersion`. */
  withVersion(loadedVersion: LoadedWorkspaceVersion): SessionContext {
    return new SessionContext(this.host, this.options, loadedVersion, this.head);
  }

  get position(): number {
    return this.head.position;
  }

  /** Selects the objects at `head`, with this version as a pending deployment unless it is active. */
  selectCurrentObjects({ position, epoch, version }: JournalHead = this.head): ObjectSelector {
    const isActive = version === this.loadedVersion.version.id;
    return { position, epoch, dataFiles: isActive ? undefined : "merged" };
  }

  resolveTime(rawTime: string | undefined): string {
    return normalizeTime(rawTime ?? new Date(this.host.clock.now()).toISOString());
  }

  get pool(): WorkerPool {
    const { engine = "sandbox", untrusted: isUntrusted } = this.settings;
    if (engine === "sandbox" || !isUntrusted) return this.host.getPool(engine);
    throw new Halt("denied", {
      code: "native-engine-refused",
      message: "The native engine cannot run an untrusted workspace.",
      fix: "Use the sandbox engine, or review the code and then trust the workspace.",
    });
  }

  /**
   * Whether reads must not run Functions: the workspace is untrusted and `runFunctions` is not set.
   */
  get areFunctionsDisabled(): boolean {
    return this.settings.untrusted === true && !this.settings.runFunctions;
  }

  get canReadAllData(): boolean {
    return hasFullReadAccess(this.loadedVersion.definitions, this.viewer);
  }

  /** Whether the principal may access every Act, rather than only its own. */
  get canReadAllActs(): boolean {
    return this.principal === OWNER_PRINCIPAL || this.canReadAllData;
  }

  /** @param subject What would expose all the data, as a plural noun. */
  assertCanReadAllData(subject: string): void {
    if (this.canReadAllData) return;
    throw new Halt("denied", {
      code: "depends-on-hidden-data",
      message: `${subject} expose objects that principal \`${this.principal}\` may not read.`,
      fix: "Make the request as `owner`, with no capability ceiling.",
    });
  }

  buildReadRequest(time: string | undefined, position: number): ReadContextOptions {
    return {
      ...this.viewer,
      time: this.resolveTime(time),
      limits: this.limitOverrides,
      at: position,
    };
  }

  /**
   * Type-checks `functionNames` and the workspace's rule Functions, and returns the target to run
   * them on.
   */
  async getRunTarget(
    functionNames: readonly string[],
    loadedVersion = this.loadedVersion,
  ): Promise<HostEvaluationTarget> {
    const names =
      loadedVersion.fatal.length > 0 ? [] : [...functionNames, ...loadedVersion.ruleFunctions];
    const blockedFunctions = await this.host.typeGate.findBlockedFunctions(
      loadedVersion,
      names,
      this.limits,
      this.leaseRequest.signal,
    );
    return {
      ...this.#getCurrentTarget(),
      version: loadedVersion.version,
      blocked: blockedFunctions,
    };
  }

  async getReadTarget(): Promise<HostEvaluationTarget> {
    if (!this.areFunctionsDisabled) return this.getRunTarget([]);
    return { ...this.#getCurrentTarget(), inert: true };
  }

  /** Runs `compute` in a worker prepared for `target`, within the `time` limit. */
  runInWorker<T>(
    target: HostEvaluationTarget,
    compute: (worker: WorkerClient) => Promise<T>,
    pool = this.pool,
  ): Promise<T> {
    return pool.runTask(this.leaseRequest, async (worker, runWithTimeout) => {
      await worker.prepareTarget(target);
      return runWithTimeout(this.limits, this.limits.time, () => compute(worker));
    });
  }

  /** Removes the data that the principal may not read from `evaluations`. */
  async redactRuns(evaluations: readonly ActEvaluation[]): Promise<readonly ActEvaluation[]> {
    if (evaluations.length === 0 || this.canReadAllData) return evaluations;
    // Redact without `signal`, so that an aborted Act still returns its record.
    const redactionContext = this.withOptions({ signal: undefined });
    const target: HostEvaluationTarget = {
      ...(await redactionContext.getReadTarget()),
      ...this.selectCurrentObjects(this.host.head),
      past: true,
    };
    const currentVersion = this.loadedVersion.version.id;
    const unambiguousEvaluations = await Promise.all(
      evaluations.map(async (evaluation) =>
        evaluation.record.version === currentVersion
          ? evaluation
          : removeReusedNames(this.host, evaluation),
      ),
    );
    return redactionContext.runInWorker(target, (worker) =>
      worker.callMethod("redact", unambiguousEvaluations, this.viewer),
    );
  }

  async redactRun(evaluation: ActEvaluation): Promise<ActEvaluation> {
    const { principal, edits, caps, action } = evaluation.record;
    const isOwn = principal === this.principal && isJsonEqual(caps, this.viewer.caps);
    const hasNothingToRedact =
      edits.length === 0 && evaluation.timeline === undefined && !action.includes(".");
    return isOwn && hasNothingToRedact
      ? evaluation
      : ((await this.redactRuns([evaluation]))[0] as ActEvaluation);
  }

  async redactRecord(record: ActRecord): Promise<ActRecord> {
    return (await this.redactRun({ record })).record;
  }

  /**
   * Returns the capability patterns that both the record's ceiling and this request's ceiling
   * allow.
   */
  intersectCeiling({ caps }: Pick<ActRecord, "caps">): readonly string[] | undefined {
    const requestCaps = this.viewer.caps;
    if (requestCaps === undefined || caps === undefined) return requestCaps ?? caps;
    return [...new Set(caps.flatMap((a) => requestCaps.flatMap((b) => intersectPatterns(a, b))))];
  }

  #getCurrentTarget(): HostEvaluationTarget {
    const selector = this.selectCurrentObjects();
    const { version, definitions } = this.loadedVersion;
    // An unknown principal is reported by the request itself.
    const isDeclared =
      definitions.principals.has(this.principal) || this.principal === OWNER_PRINCIPAL;
    const hidesConflicts = selector.dataFiles !== undefined && isDeclared && !this.canReadAllData;
    return { version, ...selector, hidesConflicts };
  }
}

/** Overrides `sessionSettings` with `requestOptions`. A request cannot override `untrusted`. */
function mergeSettings(sessionSettings: Settings, requestOptions: RequestOptions): Settings {
  return {
    caps: requestOptions.caps ?? sessionSettings.caps,
    limits: requestOptions.limits ?? sessionSettings.limits,
    live: requestOptions.live ?? sessionSettings.live,
    mock: requestOptions.mock ?? sessionSettings.mock,
    secrets: requestOptions.secrets ?? sessionSettings.secrets,
    baseUrls: requestOptions.baseUrls ?? sessionSettings.baseUrls,
    engine: requestOptions.engine ?? sessionSettings.engine,
    runFunctions: requestOptions.runFunctions ?? sessionSettings.runFunctions,
    untrusted: sessionSettings.untrusted,
  } satisfies Record<keyof Settings, unknown>;
}

function intersectPatterns(a: string, b: string): string[] {
  if (matchesCapabilityPattern(a, b)) return [b];
  if (matchesCapabilityPattern(b, a)) return [a];
  const [kindPattern, verbPattern] = [
    [a, b].find((pattern) => pattern.endsWith(".*")),
    [a, b].find((pattern) => pattern.startsWith("*.")),
  ];
  return kindPattern && verbPattern ? [kindPattern.slice(0, -1) + verbPattern.slice(2)] : [];
}

function normalizeTime(rawTime: string): string {
  const normalizedTime = normalizeDatetime(rawTime);
  if (normalizedTime !== undefined) return normalizedTime;
  throw new Halt("invalid", {
    code: "bad-value",
    field: "time",
    message: `\`time\` must be a datetime, but is ${formatValueForError(rawTime)}.`,
    fix: "Use ISO 8601, such as 2026-07-05T09:30:00.000Z.",
  });
}
