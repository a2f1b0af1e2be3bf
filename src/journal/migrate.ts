import type { ActRecord } from "../kernel-sim";
import type { CheckpointInterval } from "./checkpoint-store";
import { buildDeletionEntries, buildHeadSwap } from "./commit";
import { EMPTY_HEAD } from "./head";
import { JOURNAL_KEYS, getActRange } from "./keys";
import { HistoryBuilder } from "./rebuild/history-builder";
import { FORMAT_ENTRY, createDamagedStorageError } from "./storage/guarded";
import { iterateRange } from "./storage/iterate-range";
import { createJsonEntry, readJson } from "./storage/json";
import type { JournalStorage, StorageEntry } from "./storage/storage";
import type { WorkspaceVersion } from "./version";
import { VersionStore } from "./version-store";

const FORMAT_1_ENTRY = createJsonEntry(JOURNAL_KEYS.format, 1);
const FORMAT_1_POSITION_KEY = "head";
const FORMAT_1_CHECKPOINT_KEYS = ["checkpoint", "checkpoint-edits"];
/** A process of the earlier release that is still running fails on this position. */
const FENCED_POSITION = -1;
const BYTES_PER_WRITE = 4 * 2 ** 20;

/**
 * Adds deployments, checkpoints and a head to a journal of format 1. It changes no record. Format 1
 * ignores all the new keys and the last transaction switches the format, so an interruption loses
 * nothing. If another process writes first, it returns with the format as that process left it.
 */
export async function migrateFormat1(
  storage: JournalStorage,
  checkpointInterval: CheckpointInterval,
  bytesPerWrite = BYTES_PER_WRITE,
): Promise<void> {
  const position = await readJson<number>(storage, FORMAT_1_POSITION_KEY);
  if (position === FENCED_POSITION) return;
  const pendingEntries = new Map<string, string>();
  let pendingBytes = 0;
  const writeEntries = async (entries: readonly StorageEntry[]): Promise<void> => {
    for (const [key, value] of entries) {
      pendingEntries.set(key, value);
      pendingBytes += value.length;
    }
    if (pendingBytes < bytesPerWrite) return;
    await storage.write({ expect: FORMAT_1_ENTRY, put: [...pendingEntries] });
    pendingEntries.clear();
    pendingBytes = 0;
  };

  const options = { checkpointInterval, exportedFiles: [], hasFormat1Acts: true, writeEntries };
  const builder = new HistoryBuilder(options);
  const versions = new VersionStore(storage);
  let version: WorkspaceVersion | undefined;
  for await (const entries of iterateRange(storage, getActRange(0, position ?? 0))) {
    for (const [, text] of entries) {
      const record = JSON.parse(text) as ActRecord;
      if (record.version !== version?.id) {
        version = await versions.find(record.version, version);
        if (!version) throw createDamagedStorageError(`the files of Act ${record.id} are missing`);
        await builder.addDeployment(version, { time: record.time, cause: "migration" });
      }
      await builder.addAct(record, text.length);
      await writeEntries(buildDeletionEntries(record));
    }
  }

  const fenceEntry = createJsonEntry(FORMAT_1_POSITION_KEY, FENCED_POSITION);
  const put = [...pendingEntries, FORMAT_ENTRY];
  await storage.write(
    position === undefined
      ? { add: [fenceEntry], put }
      : {
          expect: createJsonEntry(FORMAT_1_POSITION_KEY, position),
          add: buildHeadSwap(EMPTY_HEAD, builder.head).batch.add,
          put: [...put, fenceEntry],
          remove: FORMAT_1_CHECKPOINT_KEYS,
        },
  );
}
