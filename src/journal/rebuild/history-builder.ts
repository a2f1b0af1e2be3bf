import {
  CheckpointCodec,
  DataFileCache,
  DatasetBuilder,
  EMPTY_DATASET,
  buildDataChange,
  buildDataSchema,
  mergeDataset,
  type DataChange,
  type Dataset,
  type RowsByKind,
} from "../../dataset";
import { Halt, computeSha256, getOrInsertComputed } from "../../kernel-sim";
import type { ActRecord, Definitions } from "../../kernel-sim";
import { waitForNextTask } from "../../worker-sandbox";
import { loadWorkspace } from "../../workspace";
import {
  buildCheckpointEntries,
  buildCheckpointMark,
  buildChunkEntries,
  isCheckpointDue,
  type CheckpointInterval,
  type CheckpointMark,
} from "../checkpoint-store";
import {
  buildDeploymentEntries,
  wasExportedBy,
  type Deployment,
  type ExportedFile,
  type NewDeployment,
} from "../deployment-store";
import { EMPTY_HEAD, type JournalHead } from "../head";
import type { StorageEntry } from "../storage/storage";
import type { WorkspaceVersion } from "../version";
import { Format1Objects, findRevivals } from "./format-1-objects";

export interface HistoryBuilderOptions {
  readonly checkpointInterval: CheckpointInterval;
  readonly exportedFiles: readonly ExportedFile[];
  /** Whether any deployment has the cause `migration`. */
  readonly hasFormat1Acts: boolean;
  readonly writeEntries: (entries: readonly StorageEntry[]) => Promise<void> | void;
}

/**
 * Computes the deployments and checkpoints of a history from its Acts and its versions' files, for
 * an import or a migration. The same history always gives the same entries.
 */
export class HistoryBuilder {
  head: JournalHead = EMPTY_HEAD;
  #datasetBuilder = new DatasetBuilder(EMPTY_DATASET);
  #dataKey = "";
  #lastMark: CheckpointMark = { position: 0, actBytes: 0, objectBytes: 0 };
  readonly #deletions = new Map<string, { id: string; position: number }[]>();
  readonly #dataFiles = new DataFileCache();
  readonly #format1Objects = new Format1Objects();
  /** The deployed data files, if format 1 deployed them. */
  #format1Data: { definitions: Definitions; fileRows: RowsByKind } | undefined;
  readonly #codec: CheckpointCodec;

  constructor(private readonly options: HistoryBuilderOptions) {
    this.#codec = new CheckpointCodec(
      {
        readChunks: () => Promise.reject(new Error("A HistoryBuilder decodes no checkpoint.")),
        writeChunks: async (chunks) => options.writeEntries(buildChunkEntries(chunks)),
      },
      computeSha256,
    );
  }

  /** @throws {Halt} `invalid` if the manifest or a data file of `version` is invalid. */
  async addDeployment(
    version: WorkspaceVersion,
    { time, cause }: Pick<Deployment, "time" | "cause">,
  ): Promise<void> {
    // Such a deployment revives objects, and the next Act adds it again.
    if (cause === "migration" && version.id === this.head.version) return;
    const dataChange = await this.#changeData(version, cause === "migration");
    await this.#appendDeployment({ version: version.id, time, cause, dataChange });
  }

  async addAct(record: ActRecord, recordBytes: number): Promise<void> {
    await this.#reviveObjects(record);
    const { edits } = record;
    const { position, actBytes } = this.head;
    this.head = { ...this.head, position: position + 1, actBytes: actBytes + recordBytes };
    this.#datasetBuilder.applyPatches(edits);
    if (this.options.hasFormat1Acts) this.#format1Objects.addEdits(edits);
    for (const { kind, id, after } of edits)
      if (after === null)
        getOrInsertComputed(this.#deletions, kind, () => []).push({
          id,
          position: this.head.position,
        });

    if (!isCheckpointDue(this.options.checkpointInterval, this.#lastMark, this.head)) return;
    const checkpoint = await this.#codec.encode(this.#datasetBuilder.build(), this.head.position);
    this.#lastMark = buildCheckpointMark(this.head, checkpoint);
    await this.options.writeEntries(buildCheckpointEntries(this.head, checkpoint));
  }

  async #appendDeployment(newDeployment: NewDeployment): Promise<void> {
    const { head, entries } = buildDeploymentEntries(this.head, newDeployment);
    this.head = head;
    const { dataChange } = newDeployment;
    if (dataChange) this.#lastMark = buildCheckpointMark(head, dataChange.checkpoint);
    await this.options.writeEntries(entries);
  }

  /** Adds a deployment that creates the deleted objects that an Act of format 1 used. */
  async #reviveObjects({ edits, version, time }: ActRecord): Promise<void> {
    if (this.#format1Data === undefined || this.#deletions.size === 0) return;
    const { definitions, fileRows } = this.#format1Data;
    const revivals = findRevivals(edits, definitions, fileRows, (kind, id) =>
      this.#datasetBuilder.hasObject(kind, id),
    );
    if (revivals.length === 0) return;
    this.#format1Objects.resetObjects(revivals, definitions);
    const dataset = this.#format1Objects.overlay(
      this.#datasetBuilder.build(),
      definitions,
      fileRows,
    );
    this.#datasetBuilder = new DatasetBuilder(dataset);
    const dataChange = buildDataChange(
      await this.#codec.encode(dataset, this.head.position),
      revivals,
    );
    await this.#appendDeployment({ version, time, cause: "migration", dataChange });
  }

  async #changeData(
    version: WorkspaceVersion,
    isFormat1: boolean,
  ): Promise<DataChange | undefined> {
    const { definitions, fatal } = loadWorkspace(version.files);
    if (fatal.length > 0) throw new Halt("invalid", fatal);
    const dataSchema = buildDataSchema(definitions, version.hashes, computeSha256);
    if (dataSchema.dataKey === this.#dataKey) return undefined;
    // Keeps the page responsive during a long history.
    await waitForNextTask();
    const rows = this.#dataFiles.readRows({ files: version.files, dataSchema });

    const merge = await mergeDataset(this.#datasetBuilder.build(), dataSchema, {
      readFileRows: () => rows,
      position: this.head.position,
      readDeletedIds: async (kind, afterPosition, lastPosition) =>
        (this.#deletions.get(kind) ?? [])
          .filter(({ position }) => afterPosition < position && position <= lastPosition)
          .map(({ id }) => id),
      isExportedFile: async (fileHash) =>
        wasExportedBy(
          this.options.exportedFiles.find(({ hash }) => hash === fileHash),
          this.head,
        ),
    });
    const dataset: Dataset = isFormat1
      ? this.#format1Objects.overlay(merge.dataset, definitions, rows)
      : merge.dataset;
    this.#datasetBuilder = new DatasetBuilder(dataset);
    this.#dataKey = dataSchema.dataKey;
    this.#format1Data = isFormat1 ? { definitions, fileRows: rows } : undefined;
    return buildDataChange(await this.#codec.encode(dataset, this.head.position), merge.edits);
  }
}
