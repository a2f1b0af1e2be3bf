import type { DataChange, EditCounts } from "../dataset";
import type { EditSet } from "../kernel-sim";
import { buildCheckpointEntries } from "./checkpoint-store";
import { EMPTY_HEAD, type JournalHead } from "./head";
import { JOURNAL_KEYS, getPrefixRange } from "./keys";
import { createJsonEntry, readJson, readJsonRange } from "./storage/json";
import type { JournalStorage, StorageEntry } from "./storage/storage";

/** A `migration` deployment stands for a change of version between two Acts of format 1. */
export const DEPLOYMENT_CAUSES = [
  "act",
  "serve",
  "export",
  "deploy",
  "rollback",
  "migration",
] as const;

export type DeploymentCause = (typeof DEPLOYMENT_CAUSES)[number];

/** A journal entry that activates a version. */
export interface Deployment {
  /** Starts at 1. */
  readonly number: number;
  /** The number of Acts before it. */
  readonly position: number;
  readonly version: string;
  readonly time: string;
  readonly cause: DeploymentCause;
  /** The objects that its data files changed. */
  readonly editCounts: EditCounts;
}

export interface NewDeployment extends Pick<Deployment, "version" | "time" | "cause"> {
  /** Absent if the kinds and the data files are unchanged. */
  readonly dataChange?: DataChange;
}

/** The fields of the head right after a deployment. */
export type DeploymentState = Pick<JournalHead, "position" | "deployment" | "epoch" | "version">;

/** A data file that is a copy of the objects, and the head at which it was first written. */
export interface ExportedFile extends Pick<JournalHead, "epoch" | "position"> {
  /** Its SHA-256. */
  readonly hash: string;
}

/** A later export of the same text must not change the result of an earlier merge. */
export function wasExportedBy(
  exportedFile: ExportedFile | undefined,
  { epoch, position }: Pick<JournalHead, "epoch" | "position">,
): boolean {
  return (
    exportedFile !== undefined && exportedFile.epoch <= epoch && exportedFile.position <= position
  );
}

export function isPinningCause(cause: DeploymentCause): boolean {
  return cause === "deploy" || cause === "rollback";
}

/** Reads deployments, and the marks of exported files that their merges depend on. */
export class DeploymentStore {
  constructor(private readonly storage: JournalStorage) {}

  /** Returns up to `limit` deployments with a number below `before`, newest first. */
  list({ limit, before }: { limit?: number; before?: number } = {}): Promise<Deployment[]> {
    return readJsonRange(this.storage, {
      from: JOURNAL_KEYS.getDeploymentKey(0),
      to: JOURNAL_KEYS.getDeploymentKey(before ?? MAX_DEPLOYMENT_NUMBER),
      limit,
      reverse: true,
    });
  }

  async readFirstEdits(number: number): Promise<EditSet> {
    return (await readJson(this.storage, JOURNAL_KEYS.getDeploymentEditsKey(number))) ?? [];
  }

  /** Returns the state at `position`, ignoring its deployments after number `lastNumber`. */
  async findStateAt(position: number, lastNumber = Infinity): Promise<DeploymentState> {
    const endNumber = Math.min(lastNumber + 1, MAX_DEPLOYMENT_NUMBER);
    const [state] = await readJsonRange<DeploymentState>(this.storage, {
      from: JOURNAL_KEYS.getDeploymentIndexKey(0, 0),
      to: JOURNAL_KEYS.getDeploymentIndexKey(position, endNumber),
      limit: 1,
      reverse: true,
    });
    return state ?? EMPTY_HEAD;
  }

  /** Returns the positions from `firstPosition` to `lastPosition` that have a deployment. */
  async listPositions(firstPosition: number, lastPosition: number): Promise<number[]> {
    const states = await readJsonRange<DeploymentState>(this.storage, {
      from: JOURNAL_KEYS.getDeploymentIndexKey(firstPosition, 0),
      to: JOURNAL_KEYS.getDeploymentIndexKey(lastPosition + 1, 0),
    });
    return states.map(({ position }) => position);
  }

  findExportedFile(hash: string): Promise<ExportedFile | undefined> {
    return readJson(this.storage, JOURNAL_KEYS.exportedFilePrefix + hash);
  }

  listExportedFiles(): Promise<ExportedFile[]> {
    return readJsonRange(this.storage, getPrefixRange(JOURNAL_KEYS.exportedFilePrefix));
  }
}

const MAX_DEPLOYMENT_NUMBER = 10 ** 13;

export function buildExportEntry(exportedFile: ExportedFile): StorageEntry {
  return createJsonEntry(JOURNAL_KEYS.exportedFilePrefix + exportedFile.hash, exportedFile);
}

/** Returns the entries that append `newDeployment` to `previousHead`, and the resulting head. */
export function buildDeploymentEntries(
  previousHead: JournalHead,
  { dataChange, version, time, cause }: NewDeployment,
): { head: JournalHead; deployment: Deployment; entries: StorageEntry[] } {
  const { position } = previousHead;
  const number = previousHead.deployment + 1;
  const state = {
    position,
    deployment: number,
    epoch: dataChange ? number : previousHead.epoch,
    version,
  };
  const head = { ...previousHead, ...state, pinned: previousHead.pinned || isPinningCause(cause) };
  const editCounts = dataChange?.editCounts ?? { created: 0, updated: 0, deleted: 0 };
  const deployment = { number, position, version, time, cause, editCounts };
  const entries = [
    createJsonEntry(JOURNAL_KEYS.getDeploymentKey(number), deployment),
    createJsonEntry(JOURNAL_KEYS.getDeploymentIndexKey(position, number), state),
  ];
  if (dataChange !== undefined) {
    entries.push(
      createJsonEntry(JOURNAL_KEYS.getDeploymentEditsKey(number), dataChange.firstEdits),
      ...buildCheckpointEntries(head, dataChange.checkpoint),
    );
  }
  return { head, deployment, entries };
}
