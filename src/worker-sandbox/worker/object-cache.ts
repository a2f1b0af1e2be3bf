import {
  CheckpointCodec,
  DataFileCache,
  adaptDataset,
  buildDataChange,
  getDeclaredRows,
  mergeDataset,
  type Checkpoint,
  type DataChange,
  type KindLayout,
  type MergeResult,
} from "../../dataset";
import { Store, type HashText, type Problem } from "../../kernel-sim";
import type { EvaluationTarget, HostDataSource, ObjectSelector } from "./evaluation-target";
import { JournalProjection, readDataset } from "./journal-projection";
import type { LoadedVersion } from "./loaded-version";

/** The objects that a target selects. */
export interface SelectedObjects {
  readonly store: Store;
  readonly kindLayouts: readonly KindLayout[];
  /** Set if the objects include a pending deployment. */
  readonly pendingMerge?: MergeResult;
}

interface PendingDeployment extends SelectedObjects {
  readonly key: string;
  readonly pendingMerge: MergeResult;
  readonly codec: CheckpointCodec;
  dataChange?: DataChange;
}

/** The current objects, those of a replay, and those of a backtest. */
const MAX_PROJECTIONS = 3;

/**
 * A worker's copies of the objects: a few projections of the journal, and one pending deployment.
 * RULE-23: the size of each is proportional to the objects, whatever the length of the journal.
 */
export class ObjectCache {
  readonly dataFiles = new DataFileCache();
  /** Most recently used first. */
  #projections: { readonly key: string; readonly projection: JournalProjection }[] = [];
  #pendingDeployment: PendingDeployment | undefined;
  #lastEpoch: { readonly epoch: number; readonly dataKey: string } | undefined;

  constructor(
    private readonly dataSource: HostDataSource,
    private readonly hashText: HashText,
  ) {}

  async select(loadedVersion: LoadedVersion, target: EvaluationTarget): Promise<SelectedObjects> {
    const isPending =
      target.epoch === 0 ||
      (target.dataFiles === "merged" &&
        loadedVersion.dataSchema.dataKey !== (await this.#getDeployedDataKey(target)));
    if (isPending) return this.#getPendingDeployment(loadedVersion, target);
    const { store, checkpoint } = await this.#getProjection(loadedVersion, target);
    return { store, kindLayouts: checkpoint.kinds };
  }

  /** Stores the chunks of the pending deployment that `select` last returned. */
  async prepareDataChange(): Promise<DataChange> {
    const pendingDeployment = this.#pendingDeployment as PendingDeployment;
    const { codec, pendingMerge, store } = pendingDeployment;
    // If a write fails, the codec no longer knows which chunks are stored.
    this.#pendingDeployment = undefined;
    pendingDeployment.dataChange ??= buildDataChange(
      await codec.encode(pendingMerge.dataset, store.oldestPosition),
      pendingMerge.edits,
    );
    this.#pendingDeployment = pendingDeployment;
    return pendingDeployment.dataChange;
  }

  /** Stores the chunks of the objects at `selector`, and returns their checkpoint. */
  async prepareCheckpoint(selector: ObjectSelector): Promise<Checkpoint> {
    const codec = this.#createCodec();
    return codec.encode(await readDataset(this.dataSource, codec, selector), selector.position);
  }

  async #getDeployedDataKey({ epoch, position }: ObjectSelector): Promise<string> {
    if (this.#lastEpoch?.epoch !== epoch) {
      const { dataKey } = await this.dataSource.readCheckpoint(epoch, position);
      this.#lastEpoch = { epoch, dataKey };
    }
    return this.#lastEpoch.dataKey;
  }

  async #getPendingDeployment(
    loadedVersion: LoadedVersion,
    selector: ObjectSelector,
  ): Promise<PendingDeployment> {
    const { epoch, position } = selector;
    const { dataSchema, definitions } = loadedVersion;
    const key = [epoch, position, dataSchema.dataKey].join();
    if (this.#pendingDeployment?.key === key) return this.#pendingDeployment;
    this.#pendingDeployment = undefined;

    const { dataSource } = this;
    const codec = this.#createCodec();
    const merge = await mergeDataset(await readDataset(dataSource, codec, selector), dataSchema, {
      readFileRows: (kindSchemas) => this.dataFiles.readRows(loadedVersion, kindSchemas),
      position,
      readDeletedIds: (...parameters) => dataSource.readDeletedIds(...parameters),
      isExportedFile: (fileHash) => dataSource.isExportedFile(fileHash, { epoch, position }),
    });
    const { kinds: kindLayouts } = merge.dataset;
    const store = new Store(definitions, getDeclaredRows(merge.dataset), position);
    const errors: Problem[] = [];
    for (const error of merge.errors) errors.push(await this.#nameCreatingAct(error, kindLayouts));
    const pendingMerge = { ...merge, errors: [...errors, ...store.findDanglingRefs()] };
    return (this.#pendingDeployment = { key, store, kindLayouts, pendingMerge, codec });
  }

  async #nameCreatingAct(problem: Problem, kindLayouts: readonly KindLayout[]): Promise<Problem> {
    const { code, object, message } = problem;
    if (code !== "id-taken-by-act" || object === undefined) return problem;
    const { aliases = [] } = kindLayouts.find(({ name }) => name === object.kind) ?? {};
    const actId = await this.dataSource.findCreatingAct([object.kind, ...aliases], object.id);
    return { ...problem, message: actId ? `${message} The Act is ${actId}.` : message };
  }

  async #getProjection(
    loadedVersion: LoadedVersion,
    target: EvaluationTarget,
  ): Promise<JournalProjection> {
    const { epoch, position, dataFiles } = target;
    const { schemaKey, dataKey } = loadedVersion.dataSchema;
    const key = [epoch, dataFiles === "fallback" ? dataKey : schemaKey].join();
    let projection = this.#projections
      .filter((entry) => entry.key === key && entry.projection.store.oldestPosition <= position)
      .map((entry) => entry.projection)
      .sort((a, b) => b.store.position - a.store.position)[0];

    while (!projection || !(await projection.advance(this.dataSource, target))) {
      const checkpoint = await this.dataSource.readCheckpoint(epoch, position);
      if (projection && checkpoint.position <= projection.checkpoint.position) {
        projection.extendHistoryBudget();
      } else {
        this.#removeProjection(projection);
        projection = await this.#loadProjection(loadedVersion, checkpoint, target);
      }
    }
    this.#removeProjection(projection);
    this.#projections = [{ key, projection }, ...this.#projections].slice(0, MAX_PROJECTIONS);
    return projection;
  }

  #removeProjection(projection: JournalProjection | undefined): void {
    this.#projections = this.#projections.filter((entry) => entry.projection !== projection);
  }

  async #loadProjection(
    loadedVersion: LoadedVersion,
    checkpoint: Checkpoint,
    { dataFiles }: ObjectSelector,
  ): Promise<JournalProjection> {
    const { definitions, dataSchema } = loadedVersion;
    const minHistoryBytes = await this.dataSource.getMinHistoryBytes();
    const needsAdapting = dataSchema.schemaKey !== checkpoint.schemaKey;
    // A deployment that was just committed keeps its store, with its indexes and derived values.
    const { store, dataChange } = this.#pendingDeployment ?? {};
    if (
      store &&
      !needsAdapting &&
      JSON.stringify(dataChange?.checkpoint) === JSON.stringify(checkpoint)
    ) {
      this.#pendingDeployment = undefined;
      return new JournalProjection(store, checkpoint, minHistoryBytes);
    }
    const dataset = await this.#createCodec().decode(checkpoint, ["rows"]);
    const fallbackRows =
      needsAdapting && dataFiles === "fallback"
        ? this.dataFiles.readRows(loadedVersion)
        : undefined;
    const { rows, adaptPatches } = needsAdapting
      ? adaptDataset(dataset, await this.dataSource.readActiveLayout(), dataSchema, fallbackRows)
      : { rows: getDeclaredRows(dataset), adaptPatches: undefined };
    return new JournalProjection(
      new Store(definitions, rows, checkpoint.position),
      checkpoint,
      minHistoryBytes,
      adaptPatches,
    );
  }

  #createCodec(): CheckpointCodec {
    return new CheckpointCodec(this.dataSource, this.hashText);
  }
}
