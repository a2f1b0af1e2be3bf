import { Halt, createByteCache, estimateMemoryBytes, getOrInsertComputed } from "../../kernel-sim";
import type { HashText } from "../../kernel-sim";
import type { EngineName, StartWorker } from "../../worker-sandbox";
import type { Files, LoadedWorkspace } from "../../workspace";
import { TYPESCRIPT_LANGUAGE } from "../../languages";
import type { TypeChecker } from "../../languages/typescript";
import { EMPTY_HEAD, createVersion } from "../../journal";
import type { Journal, JournalHead, WorkspaceVersion } from "../../journal";
import type { Clock } from "../clock";
import type { FetchFunction } from "../drivers/send-request";
import type { HttpDrivers } from "../drivers/http-drivers";
import { WorkerClient } from "../pool/worker-client";
import { WorkerPool } from "../pool/worker-pool";
import { createDataSource } from "./data-source";
import type { SessionOptions, Settings } from "./options";
import { createPreviewCache } from "./preview-cache";
import type { SessionEvent, SessionWorkspace } from "./session";
import { getRuleFunctions, TypeGate, type TypeCheckCache } from "./type-gate";

/** The platform-specific dependencies of a session. */
export interface HostPlatform {
  readonly journal: Journal;
  readonly checker: TypeChecker;
  readonly typeCheckCache?: TypeCheckCache;
  readonly startWorker: StartWorker;
  /** The maximum number of workers per engine. */
  readonly maxWorkers: number;
  readonly fetch: FetchFunction;
  readonly clock: Clock;
  /** A faster synchronous SHA-256, if the platform has one. */
  readonly hashText?: HashText;
}

/** A version, as loaded by a worker. */
export interface LoadedWorkspaceVersion extends LoadedWorkspace {
  readonly version: WorkspaceVersion;
  readonly workspace: SessionWorkspace;
  readonly ruleFunctions: readonly string[];
}

interface VersionLoad {
  readonly version: WorkspaceVersion;
  readonly promise: Promise<LoadedWorkspaceVersion>;
}

const VERSION_CACHE_BYTES = 32 * 2 ** 20;
/** An allowance for a version's parsed definitions. */
const VERSION_OVERHEAD_BYTES = 3 * 2 ** 20;

/** The state that all of a session's requests share. */
export class SessionHost {
  readonly journal: Journal;
  readonly clock: Clock;
  readonly typeGate: TypeGate;
  settings: Settings;
  /** Created by the first Act that can make a live Call. */
  drivers: HttpDrivers | undefined;
  readonly previews = createPreviewCache();
  readonly listeners = new Set<(event: SessionEvent) => void>();
  /** The newest head that this host has seen. */
  head = EMPTY_HEAD;
  /** The id and the load of the version that new requests run. Requests wait for the load. */
  current!: { readonly id: string; readonly load: Promise<LoadedWorkspaceVersion> };
  /** The last `current` whose load has completed. */
  lastLoadedVersion: LoadedWorkspaceVersion | undefined;
  /** The files that were last set, which the operator has chosen. */
  #ownVersion: WorkspaceVersion;
  readonly #followsDeployments: boolean;
  /** The `deployment` of the first head. */
  #initialDeployment: number | undefined;
  #resetCount = 0;
  readonly #pools = new Map<EngineName, WorkerPool>();
  readonly #loadCache = createByteCache<string, VersionLoad>(
    VERSION_CACHE_BYTES,
    ({ version }) => VERSION_OVERHEAD_BYTES + estimateMemoryBytes(version.files),
  );
  #isClosed = false;

  constructor(
    readonly platform: HostPlatform,
    { files, settings = {}, followsDeployments = false }: SessionOptions,
  ) {
    this.journal = platform.journal;
    this.clock = platform.clock;
    this.settings = settings;
    this.#followsDeployments = followsDeployments;
    this.typeGate = new TypeGate(
      TYPESCRIPT_LANGUAGE,
      platform.checker,
      platform.typeCheckCache,
      platform.hashText,
    );
    // Start the worker first, so that it boots while the files are hashed.
    this.getPool("sandbox").warmUp();
    this.#ownVersion = createVersion(files, undefined, platform.hashText);
    this.#setCurrent(this.#ownVersion.id, this.loadVersion(this.#ownVersion));
  }

  get ownVersion(): WorkspaceVersion {
    return this.#ownVersion;
  }

  createVersion(files: Files): WorkspaceVersion {
    return createVersion(files, this.#ownVersion, this.platform.hashText);
  }

  setFiles(files: Files): Promise<LoadedWorkspaceVersion> {
    this.#ownVersion = this.createVersion(files);
    this.#setCurrent(this.#ownVersion.id, this.loadVersion(this.#ownVersion));
    return this.current.load;
  }

  loadVersion(version: WorkspaceVersion): Promise<LoadedWorkspaceVersion> {
    const loadInWorker = async (): Promise<LoadedWorkspaceVersion> => {
      try {
        return buildLoadedVersion(
          version,
          await this.getPool("sandbox").runTask({}, (worker) => worker.loadVersion(version)),
        );
      } catch (error) {
        this.#loadCache.delete(version.id);
        throw error;
      }
    };
    const startLoad = (): VersionLoad => ({ version, promise: loadInWorker() });
    return getOrInsertComputed(this.#loadCache, version.id, startLoad).promise;
  }

  /** Looks up `id` in the loaded versions, the cached previews and the journal. */
  async findVersion(id: string): Promise<WorkspaceVersion | undefined> {
    if (id === this.#ownVersion.id) return this.#ownVersion;
    const { version } =
      this.#loadCache.peek(id) ?? this.previews.find(({ version }) => version.id === id) ?? {};
    return version ?? this.journal.versions.find(id, this.#ownVersion);
  }

  /** @throws {Halt} `invalid` if `findVersion` does not find `id`. */
  async loadVersionById(id: string): Promise<LoadedWorkspaceVersion> {
    const version = await this.findVersion(id);
    if (version !== undefined) return this.loadVersion(version);
    throw new Halt("invalid", {
      code: "unknown-version",
      message: `Workspace version ${id.slice(0, 12)} is not available.`,
    });
  }

  getPool(engine: EngineName): WorkerPool {
    return getOrInsertComputed(this.#pools, engine, () => {
      const { startWorker, maxWorkers } = this.platform;
      const dataSource = createDataSource(this.journal);
      const createWorkerClient = (): WorkerClient =>
        new WorkerClient((onCrash) => startWorker(engine, onCrash), dataSource);
      const pool = new WorkerPool(createWorkerClient, maxWorkers);
      if (this.#isClosed) pool.close();
      return pool;
    });
  }

  /** Reads the journal's head, and discards all cached state if the journal was replaced. */
  async refreshHead(): Promise<JournalHead> {
    const resetCount = this.#resetCount;
    const { head, isReplaced } = await this.journal.readHead(this.head);
    // A concurrent read has noticed a replacement, so this one may describe the earlier journal.
    if (resetCount !== this.#resetCount) return this.refreshHead();
    if (isReplaced) this.#resetState(head);
    this.#initialDeployment ??= head.deployment;
    if (isReplaced || head.sequence > this.head.sequence) this.#setHead(head);
    this.#followActiveVersion();
    return this.head;
  }

  /** Adopts the `head` that this host has written on top of `previousHead`. */
  handleAppend(previousHead: JournalHead, head: JournalHead, actIds: readonly string[]): void {
    for (const id of actIds) this.previews.delete(id);
    if (this.head.commitId === previousHead.commitId) this.#setHead(head);
  }

  emitEvent(event: SessionEvent): void {
    // Listeners run in a microtask, so that one that throws does not fail the Act.
    for (const listener of this.listeners) queueMicrotask(() => listener(event));
  }

  close(): void {
    this.#isClosed = true;
    this.listeners.clear();
    for (const pool of this.#pools.values()) pool.close();
  }

  #setHead(head: JournalHead): void {
    const { position, deployment } = this.head;
    this.head = head;
    if (head.position !== position) this.emitEvent({ type: "position", position: head.position });
    if (head.deployment !== deployment) this.emitEvent({ type: "history" });
  }

  #setCurrent(id: string, load: Promise<LoadedWorkspaceVersion>): void {
    const current = (this.current = { id, load });
    const handleLoad = (loadedVersion: LoadedWorkspaceVersion): void => {
      if (this.current !== current || this.lastLoadedVersion?.version.id === id) return;
      this.lastLoadedVersion = loadedVersion;
      this.emitEvent({ type: "workspace", workspace: loadedVersion.workspace });
    };
    // Requests report the error. Without an id, the next refresh loads the active version again.
    const handleError = (): void => {
      if (this.current === current) this.current = { id: "", load };
    };
    load.then(handleLoad, handleError);
  }

  /** RULE-22: switches to the active version once the journal is pinned or has a new deployment. */
  #followActiveVersion(): void {
    const { version: id, pinned, deployment } = this.head;
    if (!this.#followsDeployments || id === undefined || id === this.current.id) return;
    if (!pinned && deployment === this.#initialDeployment) return;
    const loadActiveVersion = async (): Promise<LoadedWorkspaceVersion> => {
      const { listRedirectedDrivers } = await import("../drivers/redirected-drivers");
      const { definitions: trustedDefinitions } = await this.loadVersion(this.#ownVersion);
      const loadedVersion = await this.loadVersionById(id);
      const redirectedDrivers = listRedirectedDrivers(
        trustedDefinitions,
        loadedVersion.definitions,
      );
      return { ...loadedVersion, workspace: { ...loadedVersion.workspace, redirectedDrivers } };
    };
    this.#setCurrent(id, loadActiveVersion());
  }

  #resetState(head: JournalHead): void {
    if (this.#followsDeployments && head.sequence === 0) {
      throw new Halt("failed", {
        code: "journal-unavailable",
        message: `The journal is empty, but it had ${this.head.position} Acts.`,
        fix: "Restore it from a backup, or restart this process to begin a new one.",
      });
    }
    this.#resetCount++;
    this.#initialDeployment = -1;
    for (const pool of this.#pools.values()) pool.close();
    this.#pools.clear();
    this.previews.clear();
    this.journal.clearCaches();
    this.emitEvent({ type: "replaced" });
  }
}

function buildLoadedVersion(
  version: WorkspaceVersion,
  loadedWorkspace: LoadedWorkspace,
): LoadedWorkspaceVersion {
  const { definitions, recipes, problems } = loadedWorkspace;
  const testPaths = [...loadedWorkspace.tests.keys()];
  const workspace = {
    version: version.id,
    files: version.files,
    definitions,
    recipes,
    tests: testPaths,
    problems,
    redirectedDrivers: [],
  };
  return { ...loadedWorkspace, version, workspace, ruleFunctions: getRuleFunctions(definitions) };
}
