import { wasExportedBy, type Journal } from "../../journal";
import type { Edit } from "../../kernel-sim";
import type { JournalDataSource } from "../pool/worker-client";

/** A store retains the history of this many checkpoint intervals, or more if its objects are large. */
const RETAINED_CHECKPOINT_INTERVALS = 8;

/** Returns the workers' access to `journal`. */
export function createDataSource(journal: Journal): JournalDataSource {
  return {
    readCheckpoint: (epoch, lastPosition) => journal.checkpoints.read(epoch, lastPosition),
    readChunks: (hashes) => journal.checkpoints.readChunks(hashes),
    writeChunks: (chunks) => journal.checkpoints.writeChunks(chunks),
    getMinHistoryBytes: async () =>
      journal.checkpoints.interval.bytes * RETAINED_CHECKPOINT_INTERVALS,
    readAppliedActs: async (afterPosition, lastPosition) =>
      journal.getRecentRecordTexts(afterPosition, lastPosition) ??
      journal.readRecordTexts(afterPosition, lastPosition),
    getRecentRecordTexts: (afterPosition, lastPosition) =>
      journal.getRecentRecordTexts(afterPosition, lastPosition),
    async readActiveLayout() {
      const { head } = await journal.readHead();
      return journal.checkpoints.read(head.epoch, head.position);
    },
    readDeletedIds: (...parameters) => journal.readDeletedIds(...parameters),
    isExportedFile: async (fileHash, selector) =>
      wasExportedBy(await journal.deployments.findExportedFile(fileHash), selector),
    async findCreatingAct(kindNames, id) {
      for (const position of await journal.findEditPositions(kindNames, id)) {
        const record = await journal.readRecord(position);
        const isCreate = (edit: Edit): boolean =>
          edit.id === id && edit.before === null && kindNames.includes(edit.kind);
        if (record.edits.some(isCreate)) return record.id;
      }
      return undefined;
    },
  };
}
