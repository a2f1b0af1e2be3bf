import {
  DatasetBuilder,
  EMPTY_DATASET,
  getCheckpointBytes,
  type Checkpoint,
  type CheckpointCodec,
  type Dataset,
} from "../../dataset";
import {
  Halt,
  applyPatch,
  type ActRecord,
  type Edit,
  type EditSet,
  type Store,
} from "../../kernel-sim";
import type { HostDataSource, EvaluationTarget, ObjectSelector } from "./evaluation-target";

type PositionRange = Pick<EvaluationTarget, "position" | "upTo" | "latest">;
type ActSource = Pick<HostDataSource, "readAppliedActs">;

/** The objects of one epoch, from a checkpoint up to the last position that was requested. */
export class JournalProjection {
  /** The size of the Acts that `store` has applied. */
  #historyBytes = 0;
  #maxHistoryBytes: number;

  constructor(
    readonly store: Store,
    readonly checkpoint: Checkpoint,
    private readonly minHistoryBytes: number,
    private readonly adaptPatches = (patches: EditSet): EditSet => patches,
  ) {
    this.#maxHistoryBytes = this.#getHistoryBudget();
  }

  /** Lets `advance` continue, because no newer checkpoint can replace this projection. */
  extendHistoryBudget(): void {
    this.#maxHistoryBytes = this.#historyBytes + this.#getHistoryBudget() / 8;
  }

  /**
   * Applies Acts until the store holds `range`. Returns `false` if it stopped early, because it
   * outgrew its history budget.
   */
  async advance(actSource: ActSource, range: PositionRange): Promise<boolean> {
    const { store } = this;
    const { position, upTo: lastPosition = position, latest } = range;
    while (store.position < lastPosition) {
      if (this.#historyBytes > this.#maxHistoryBytes && store.position < position) return false;
      const canUseLatest = latest?.length && store.position + latest.length === position;
      for (const text of canUseLatest
        ? latest
        : await readActBatch(actSource, store.position, lastPosition)) {
        this.#historyBytes += text.length;
        store.commit(this.adaptPatches(parsePatches(text)).map((patch) => this.#toEdit(patch)));
      }
    }
    return true;
  }

  #toEdit(patch: Edit): Edit {
    const object = this.store.getTable(patch.kind).find(patch.id, this.store.position);
    return { ...patch, after: applyPatch(object?.row, patch) };
  }

  #getHistoryBudget(): number {
    return Math.max(this.minHistoryBytes, getCheckpointBytes(this.checkpoint));
  }
}

/** Reads the whole dataset at a position: its checkpoint, with the later Acts applied. */
export async function readDataset(
  dataSource: HostDataSource,
  codec: CheckpointCodec,
  { epoch, position }: ObjectSelector,
): Promise<Dataset> {
  if (epoch === 0) return EMPTY_DATASET;
  const checkpoint = await dataSource.readCheckpoint(epoch, position);
  const builder = new DatasetBuilder(await codec.decode(checkpoint));
  for (let appliedPosition = checkpoint.position; appliedPosition < position;) {
    const recordTexts = await readActBatch(dataSource, appliedPosition, position);
    for (const text of recordTexts) builder.applyPatches(parsePatches(text));
    appliedPosition += recordTexts.length;
  }
  return builder.build();
}

function parsePatches(recordText: string): EditSet {
  return (JSON.parse(recordText) as ActRecord).edits;
}

async function readActBatch(
  actSource: ActSource,
  afterPosition: number,
  lastPosition: number,
): Promise<readonly string[]> {
  const recordTexts = await actSource.readAppliedActs(afterPosition, lastPosition);
  if (recordTexts.length > 0) return recordTexts;
  throw new Halt("invalid", {
    code: "unknown-position",
    message: `Position ${lastPosition} is required, but this journal ends at position ${afterPosition}.`,
    fix: "Use the journal that the record came from, or an exported record that embeds its objects.",
  });
}
