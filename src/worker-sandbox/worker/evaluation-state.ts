import { createByteCache, estimateMemoryBytes, Halt } from "../../kernel-sim";
import type { HashText, Program } from "../../kernel-sim";
import type { Files, LoadedWorkspace } from "../../workspace";
import type { Guest } from "../guest";
import { LoadedVersion } from "./loaded-version";
import { ObjectCache, type SelectedObjects } from "./object-cache";
import { createEmbeddedStore, createOverlayStore } from "./scratch-store";
import type { HostDataSource, EvaluationTarget } from "./evaluation-target";

/** The platform-specific dependencies of a worker. */
export interface WorkerDependencies {
  /** A promise, so that the guest can download while the files are parsed. */
  readonly guest: Promise<Guest>;
  readonly loadWorkspace: (
    files: Files,
    version: string,
  ) => LoadedWorkspace | Promise<LoadedWorkspace>;
  readonly hashText: HashText;
}

export interface EvaluationState extends SelectedObjects {
  readonly loadedVersion: LoadedVersion;
  readonly program: Program;
}

const VERSION_CACHE_BYTES = 32 * 2 ** 20;
/** An allowance for a version's parsed definitions and compiled code. */
const VERSION_OVERHEAD_BYTES = 3 * 2 ** 20;

const HIDDEN_CONFLICT_PROBLEM = {
  code: "depends-on-hidden-data",
  message: "The data files conflict with objects that this principal may not read.",
  fix: "Check the workspace as `owner`.",
};

/** A worker's cache of loaded versions and their objects. */
export class EvaluationStateCache {
  readonly objects: ObjectCache;
  readonly #versions = createByteCache<string, LoadedVersion>(
    VERSION_CACHE_BYTES,
    ({ files }) => VERSION_OVERHEAD_BYTES + estimateMemoryBytes(files),
  );

  constructor(
    private readonly dependencies: WorkerDependencies,
    private readonly dataSource: HostDataSource,
  ) {
    this.objects = new ObjectCache(dataSource, dependencies.hashText);
  }

  async loadVersion(version: string): Promise<LoadedVersion> {
    const cachedVersion = this.#versions.get(version);
    if (cachedVersion !== undefined) return cachedVersion;
    const [lastUsedVersion] = this.#versions.values();
    const cachedTexts = new Map(
      Array.from(lastUsedVersion?.hashes ?? [], ([path, hash]) => [
        hash,
        lastUsedVersion?.files.get(path),
      ]),
    );
    const [files, hashes] = [new Map<string, string>(), new Map<string, string>()];
    for (const [path, hash, text] of await this.dataSource.readFiles([...cachedTexts.keys()])) {
      files.set(path, text ?? cachedTexts.get(hash) ?? "");
      hashes.set(path, hash);
    }
    const { loadWorkspace, hashText } = this.dependencies;
    const workspace = await loadWorkspace(files, version);
    const loadedVersion = new LoadedVersion(version, files, workspace, hashes, hashText);
    this.#versions.set(version, loadedVersion);
    return loadedVersion;
  }

  /** @throws {Halt} `invalid` if the manifest has fatal problems or the objects are invalid. */
  async getState(target: EvaluationTarget): Promise<EvaluationState> {
    const loadedVersion = await this.loadVersion(target.version);
    if (loadedVersion.workspace.fatal.length > 0)
      throw new Halt("invalid", loadedVersion.workspace.fatal);
    const objects = await this.#selectObjects(loadedVersion, target);
    if (!target.past) {
      const errors = target.objects
        ? objects.store.findDanglingRefs()
        : objects.pendingMerge?.errors;
      if (errors?.length && target.hidesConflicts)
        throw new Halt("invalid", HIDDEN_CONFLICT_PROBLEM);
      if (errors?.length) throw new Halt("invalid", loadedVersion.locateRows(errors));
    }
    const program = loadedVersion.getProgram(await this.dependencies.guest, target);
    return { ...objects, loadedVersion, program };
  }

  async #selectObjects(
    loadedVersion: LoadedVersion,
    target: EvaluationTarget,
  ): Promise<SelectedObjects> {
    const { objects, position } = target;
    if (objects === undefined) return this.objects.select(loadedVersion, target);
    const { definitions } = loadedVersion;
    const usesDataFiles = "overlay" in objects || objects.fallBackToDataFiles;
    const rows = usesDataFiles ? this.objects.dataFiles.readRows(loadedVersion) : new Map();
    const store =
      "overlay" in objects
        ? createOverlayStore(definitions, rows, objects)
        : createEmbeddedStore(definitions, rows, objects, position);
    return { store, kindLayouts: [] };
  }
}
