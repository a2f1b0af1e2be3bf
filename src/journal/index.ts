import { Journal } from "./journal";
import { createMemoryStorage } from "./storage/memory";

export { getUniqueKeys, type JournalCommit, type UniqueKeys } from "./commit";
export type { CheckpointInterval } from "./checkpoint-store";
export { isPinningCause, wasExportedBy } from "./deployment-store";
export type {
  Deployment,
  DeploymentCause,
  DeploymentState,
  NewDeployment,
} from "./deployment-store";
export { EMPTY_HEAD, type JournalHead } from "./head";
export type { JournalDump } from "./dump";
export { hashJson } from "./hash";
export { Journal, type CommitConflict } from "./journal";
export { parseCursorPosition } from "./keys";
export { hashCall, type PortableRecord } from "./records/portable-record";
export type { JournalStorage } from "./storage/storage";
export { buildActSummary, type ActSummary } from "./summary";
export type { LiveWrite, UnappliedAct } from "./unapplied-act-store";
export { createVersion, type WorkspaceVersion } from "./version";

/** Creates a journal that is not persisted. */
export function createMemoryJournal(): Journal {
  return new Journal(createMemoryStorage());
}
