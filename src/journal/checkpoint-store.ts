import { getCheckpointBytes, type Checkpoint, type Chunk } from "../dataset";
import type { JournalHead } from "./head";
import { JOURNAL_KEYS } from "./keys";
import { createDamagedStorageError } from "./storage/guarded";
import { createJsonEntry, readJson, readJsonRange } from "./storage/json";
import type { JournalStorage, StorageEntry } from "./storage/storage";

/** The least number of Acts, or else of their bytes, between two checkpoints. */
export interface CheckpointInterval {
  readonly acts: number;
  readonly bytes: number;
}

export const DEFAULT_CHECKPOINT_INTERVAL: CheckpointInterval = { acts: 1000, bytes: 2 ** 20 };

/** The head's counters at a checkpoint, and the size of its objects. */
export interface CheckpointMark extends Pick<JournalHead, "position" | "actBytes"> {
  readonly objectBytes: number;
}

/** A checkpoint is due when the later Acts cost about this fraction of the time to load it. */
const REPLAY_COST_RATIO = 1 / 4;
const TYPICAL_ACT_BYTES = 1000;

/** The interval grows with the objects, so that the amortized cost per Act is constant. */
export function isCheckpointDue(
  interval: CheckpointInterval,
  mark: CheckpointMark,
  { position, actBytes }: JournalHead,
): boolean {
  const replayBytes = mark.objectBytes * REPLAY_COST_RATIO;
  return (
    actBytes - mark.actBytes >= Math.max(interval.bytes, replayBytes) ||
    position - mark.position >= Math.max(interval.acts, replayBytes / TYPICAL_ACT_BYTES)
  );
}

export function buildCheckpointMark(head: JournalHead, checkpoint: Checkpoint): CheckpointMark {
  const { position, actBytes } = head;
  return { position, actBytes, objectBytes: getCheckpointBytes(checkpoint) };
}

export function buildCheckpointEntries(head: JournalHead, checkpoint: Checkpoint): StorageEntry[] {
  return [
    createJsonEntry(JOURNAL_KEYS.getCheckpointKey(head.epoch, head.position), checkpoint),
    createJsonEntry(JOURNAL_KEYS.lastCheckpoint, buildCheckpointMark(head, checkpoint)),
  ];
}

export function buildChunkEntries(chunks: readonly Chunk[]): StorageEntry[] {
  return chunks.map(([hash, text]) => [JOURNAL_KEYS.getChunkKey(hash), text]);
}

/** Stores the objects at some positions, so that opening a journal does not read all its Acts. */
export class CheckpointStore {
  #lastMark: CheckpointMark = { position: 0, actBytes: 0, objectBytes: 0 };

  constructor(
    private readonly storage: JournalStorage,
    readonly interval: CheckpointInterval,
  ) {}

  /** Returns the newest checkpoint of `epoch` that is not past `lastPosition`. */
  async read(epoch: number, lastPosition: number): Promise<Checkpoint> {
    const [checkpoint] = await readJsonRange<Checkpoint>(this.storage, {
      from: JOURNAL_KEYS.getCheckpointKey(epoch, 0),
      to: JOURNAL_KEYS.getCheckpointKey(epoch, lastPosition + 1),
      limit: 1,
      reverse: true,
    });
    if (checkpoint !== undefined) return checkpoint;
    throw createDamagedStorageError(`the objects of deployment ${epoch} are missing`);
  }

  async readChunks(hashes: readonly string[]): Promise<string[]> {
    const texts = await this.storage.get(hashes.map(JOURNAL_KEYS.getChunkKey));
    if (!texts.includes(undefined)) return texts as string[];
    throw createDamagedStorageError(`chunk ${hashes[texts.indexOf(undefined)]} is missing`);
  }

  /** A chunk has no effect until a checkpoint refers to it. */
  async writeChunks(chunks: readonly Chunk[]): Promise<void> {
    await this.storage.write({ put: buildChunkEntries(chunks) });
  }

  async isDue(head: JournalHead): Promise<boolean> {
    if (!isCheckpointDue(this.interval, this.#lastMark, head)) return false;
    this.#lastMark = (await readJson(this.storage, JOURNAL_KEYS.lastCheckpoint)) ?? this.#lastMark;
    return isCheckpointDue(this.interval, this.#lastMark, head);
  }

  /** Stores the `checkpoint` of the objects at `head`, unless the journal no longer has `head`. */
  async write(head: JournalHead, checkpoint: Checkpoint): Promise<void> {
    await this.storage.write({
      expect: createJsonEntry(JOURNAL_KEYS.getCommitKey(head.sequence), head.commitId),
      put: buildCheckpointEntries(head, checkpoint),
    });
  }
}
