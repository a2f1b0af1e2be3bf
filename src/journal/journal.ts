import { LRUCache } from "lru-cache";
import type { ActRecord } from "../kernel-sim";
import {
  CheckpointStore,
  DEFAULT_CHECKPOINT_INTERVAL,
  type CheckpointInterval,
} from "./checkpoint-store";
import { buildActEntries, buildHeadSwap, type UniqueKeys, type JournalCommit } from "./commit";
import { CommitPriorityLease } from "./commit-priority-lease";
import { DeploymentStore, buildDeploymentEntries, buildExportEntry } from "./deployment-store";
import type { Deployment, NewDeployment } from "./deployment-store";
import type { JournalDump } from "./dump";
import { EMPTY_HEAD, type JournalHead } from "./head";
import { JOURNAL_KEYS, getActRange, getPrefixRange, padNumber } from "./keys";
import { serializeRecord } from "./serialize-record";
import { GuardedStorage, createDamagedStorageError } from "./storage/guarded";
import { iterateJsonRange, readJson, readJsonValues, readJsonRange } from "./storage/json";
import type { JournalStorage } from "./storage/storage";
import { buildActSummary, type ActSummary } from "./summary";
import { UnappliedActStore } from "./unapplied-act-store";
import { VersionStore } from "./version-store";

/**
 * The position of an applied Act with the same id or idempotency key, or that holds one of the live
 * writes.
 */
export type CommitConflict =
  { readonly duplicatePosition: number } | { readonly holderPosition: number };

const RECENT_CACHE_CHARACTERS = 200_000;
const RECORD_BATCH_BYTES = 2 * 2 ** 20;

/**
 * Stores the applied Acts and the deployments in order, the unapplied Acts that made live Calls,
 * and the files of their versions. It returns an applied Act with its updates as patches.
 */
export class Journal {
  /** `storage` with the format checked and database errors converted. */
  readonly guardedStorage: GuardedStorage;
  versions: VersionStore;
  checkpoints: CheckpointStore;
  readonly deployments: DeploymentStore;
  readonly unappliedActs: UnappliedActStore;
  readonly priorityLease: CommitPriorityLease;
  /** The JSON of the most recently appended records, by position. Workers request these next. */
  readonly #recentTexts = new LRUCache<number, string>({
    maxSize: RECENT_CACHE_CHARACTERS,
    sizeCalculation: (text) => text.length,
  });

  constructor(
    readonly storage: JournalStorage,
    checkpointInterval: CheckpointInterval = DEFAULT_CHECKPOINT_INTERVAL,
  ) {
    this.guardedStorage = new GuardedStorage(storage, async () =>
      (await import("./migrate")).migrateFormat1(storage, checkpointInterval),
    );
    this.versions = new VersionStore(this.guardedStorage);
    this.checkpoints = new CheckpointStore(this.guardedStorage, checkpointInterval);
    this.deployments = new DeploymentStore(this.guardedStorage);
    this.unappliedActs = new UnappliedActStore(this.guardedStorage);
    this.priorityLease = new CommitPriorityLease(this.guardedStorage);
  }

  /**
   * Returns the head. `isReplaced` is set if the journal no longer contains `knownHead`, because it
   * was removed, restored from a backup, or exchanged for another one.
   */
  async readHead(knownHead = EMPTY_HEAD): Promise<{ head: JournalHead; isReplaced: boolean }> {
    const [head = EMPTY_HEAD, commitId = ""] = (await readJsonValues(this.guardedStorage, [
      JOURNAL_KEYS.head,
      JOURNAL_KEYS.getCommitKey(knownHead.sequence),
    ])) as [JournalHead?, string?];
    if (commitId === knownHead.commitId) return { head, isReplaced: false };
    this.guardedStorage.forgetFormat();
    return { ...(await this.readHead()), isReplaced: true };
  }

  /**
   * Appends `newDeployment`, then `commits`, atomically. Returns `undefined` if `previousHead` is no
   * longer the head, or a unique key is taken.
   */
  async append(
    previousHead: JournalHead,
    commits: readonly JournalCommit[],
    newDeployment?: NewDeployment,
  ): Promise<{ head: JournalHead; deployment?: Deployment } | undefined> {
    const deployed = newDeployment && buildDeploymentEntries(previousHead, newDeployment);
    const recordTexts = await Promise.all(commits.map(({ record }) => serializeRecord(record)));
    const { head, batch } = buildHeadSwap(previousHead, {
      ...(deployed?.head ?? previousHead),
      position: previousHead.position + commits.length,
      actBytes: recordTexts.reduce((sum, text) => sum + text.length, previousHead.actBytes),
    });
    const { add, put, remove } = buildActEntries(commits, recordTexts);
    const isWritten = await this.guardedStorage.write({
      expect: batch.expect,
      add: [...batch.add, ...add],
      put: [...batch.put, ...put, ...(deployed?.entries ?? [])],
      remove,
    });
    if (!isWritten) return undefined;
    recordTexts.forEach((text, index) =>
      this.#recentTexts.set(previousHead.position + index + 1, text),
    );
    return { head, deployment: deployed?.deployment };
  }

  /**
   * Returns, for each entry of `uniqueKeys`, the conflict that prevents an append at any position.
   */
  async findConflicts(uniqueKeys: readonly UniqueKeys[]): Promise<(CommitConflict | undefined)[]> {
    const keys = uniqueKeys.flatMap(({ identity, writes }) => [...identity, ...writes]);
    const positions = await readJsonValues<number>(this.guardedStorage, keys);
    const positionsByKey = new Map(keys.map((key, keyIndex) => [key, positions[keyIndex]]));
    const findPosition = (candidateKeys: readonly string[]): number | undefined =>
      candidateKeys
        .map((key) => positionsByKey.get(key))
        .find((position) => position !== undefined);
    return uniqueKeys.map(({ identity, writes }) => {
      const [duplicatePosition, holderPosition] = [findPosition(identity), findPosition(writes)];
      if (duplicatePosition !== undefined) return { duplicatePosition };
      return holderPosition === undefined ? undefined : { holderPosition };
    });
  }

  /** Yields the Acts after `afterPosition`, up to `lastPosition`, in batches of a few megabytes. */
  iterateRecords(afterPosition: number, lastPosition: number): AsyncIterable<ActRecord[]> {
    return iterateJsonRange(this.guardedStorage, getActRange(afterPosition, lastPosition));
  }

  /** Returns the JSON of the first Acts of the range, up to a few megabytes. */
  async readRecordTexts(afterPosition: number, lastPosition: number): Promise<string[]> {
    const keyRange = { ...getActRange(afterPosition, lastPosition), maxBytes: RECORD_BATCH_BYTES };
    return (await this.guardedStorage.scan(keyRange)).map(([, text]) => text);
  }

  /**
   * Like `readRecordTexts`, but from the in-memory cache. Returns `undefined` unless all are
   * cached.
   */
  getRecentRecordTexts(afterPosition: number, lastPosition: number): string[] | undefined {
    const recordTexts: string[] = [];
    for (let position = afterPosition + 1; position <= lastPosition; position++) {
      const text = this.#recentTexts.get(position);
      if (text === undefined) return undefined;
      recordTexts.push(text);
    }
    return recordTexts;
  }

  async readRecord(position: number): Promise<ActRecord> {
    const record = await readJson<ActRecord>(this.guardedStorage, JOURNAL_KEYS.getActKey(position));
    if (record !== undefined) return record;
    throw createDamagedStorageError(`the Act at position ${position} is missing`);
  }

  async findAppliedRecord(id: string): Promise<ActRecord | undefined> {
    const position = await readJson<number>(this.guardedStorage, JOURNAL_KEYS.getIdKey(id));
    return position === undefined ? undefined : this.readRecord(position);
  }

  /** Returns up to `maxIdCount` ids of applied or unapplied Acts that start with `prefix`. */
  async findIdsByPrefix(prefix: string, maxIdCount: number): Promise<string[]> {
    const scanIds = async (buildKey: (id: string) => string): Promise<string[]> => {
      const entries = await this.guardedStorage.scan({
        ...getPrefixRange(buildKey(prefix)),
        limit: maxIdCount,
      });
      return entries.map(([storageKey]) => prefix + storageKey.slice(buildKey(prefix).length));
    };
    return [
      ...(await scanIds(JOURNAL_KEYS.getIdKey)),
      ...(await scanIds(JOURNAL_KEYS.getUnappliedActKey)),
    ].slice(0, maxIdCount);
  }

  findSnapshotPosition(name: string): Promise<number | undefined> {
    return readJson(this.guardedStorage, JOURNAL_KEYS.getSnapshotKey(name));
  }

  /**
   * Returns summaries, newest first, each with the cursor to pass as `beforeCursor` to continue
   * after it.
   */
  async readLog(
    maxEntryCount: number,
    beforeCursor?: string,
    principal?: string,
  ): Promise<[cursor: string, summary: ActSummary][]> {
    const { from, to } = getPrefixRange(JOURNAL_KEYS.getLogPrefix(principal));
    const keyRange = {
      from,
      to: beforeCursor === undefined ? to : from + beforeCursor,
      limit: maxEntryCount,
      reverse: true,
    };
    const logEntries = (await this.guardedStorage.scan(keyRange)).map(async ([key, text]) => {
      const { open: isUnfinished, ...summary } = JSON.parse(text) as ActSummary & {
        open?: boolean;
      };
      const unappliedAct = isUnfinished ? await this.unappliedActs.find(summary.id) : undefined;
      return [
        key.slice(from.length),
        unappliedAct ? buildActSummary(unappliedAct.record) : summary,
      ];
    });
    return Promise.all(logEntries) as Promise<[string, ActSummary][]>;
  }

  /**
   * Returns the positions that may have changed an object, newest first. `kinds` has its kind's
   * current and former names.
   */
  async findEditPositions(kinds: readonly string[], id: string): Promise<number[]> {
    const keyPrefixes = kinds.flatMap((kind) => [
      JOURNAL_KEYS.getTouchPrefix(kind, id),
      JOURNAL_KEYS.getTouchPrefix(kind),
    ]);
    const positionLists = await Promise.all(
      keyPrefixes.map((prefix) =>
        readJsonRange<number>(this.guardedStorage, getPrefixRange(prefix)),
      ),
    );
    return [...new Set(positionLists.flat())].sort((a, b) => b - a);
  }

  /** Returns the ids that the Acts after `afterPosition`, up to `lastPosition`, deleted from `kind`. */
  async readDeletedIds(
    kind: string,
    afterPosition: number,
    lastPosition: number,
  ): Promise<string[]> {
    const prefix = JOURNAL_KEYS.getDeletionPrefix(kind);
    const keyRange = {
      from: prefix + padNumber(afterPosition + 1),
      to: prefix + padNumber(lastPosition + 1),
    };
    const ids = new Set<string>();
    for await (const idLists of iterateJsonRange<string[]>(this.guardedStorage, keyRange))
      for (const id of idLists.flat()) ids.add(id);
    return [...ids];
  }

  /**
   * Records that the data files with these SHA-256 hashes are copies of this journal's objects.
   * Deploying one changes no object, even if Acts have been applied since it was written.
   */
  async markExported(fileHashes: readonly string[]): Promise<void> {
    const { epoch, position } = (await this.readHead()).head;
    for (const hash of fileHashes)
      await this.guardedStorage.write({ add: [buildExportEntry({ hash, epoch, position })] });
  }

  /** Returns the whole journal as plain JSON. */
  async export(): Promise<JournalDump> {
    return (await import("./dump")).exportJournal(this);
  }

  /**
   * Imports `dump` into an empty journal. It is untrusted, so its live Call results are never
   * reused. The copy is not pinned.
   */
  async import(dump: unknown): Promise<void> {
    const { importJournal } = await import("./dump");
    await importJournal(this.guardedStorage, dump, this.checkpoints.interval);
  }

  /** Clears cached state, after the journal was replaced. */
  clearCaches(): void {
    this.versions = new VersionStore(this.guardedStorage);
    this.checkpoints = new CheckpointStore(this.guardedStorage, this.checkpoints.interval);
    this.#recentTexts.clear();
  }

  close(): Promise<void> {
    return this.storage.close();
  }
}
