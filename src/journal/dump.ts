import * as z from "zod";
import {
  Halt,
  captureResult,
  getOwnProperty,
  isObject,
  toPatches,
  type ActRecord,
} from "../kernel-sim";
import { checkPath } from "../workspace";
import type { CheckpointInterval } from "./checkpoint-store";
import { buildActEntries, buildHeadSwap } from "./commit";
import { DEPLOYMENT_CAUSES, buildExportEntry } from "./deployment-store";
import type { Deployment, DeploymentStore, ExportedFile } from "./deployment-store";
import { EMPTY_HEAD, type JournalHead } from "./head";
import { JOURNAL_KEYS, getPrefixRange } from "./keys";
import { HistoryBuilder } from "./rebuild/history-builder";
import { parseVersionedData, recordSchema } from "./records/record-schema";
import { JOURNAL_FORMAT } from "./storage/guarded";
import type { JournalStorage, StorageEntry } from "./storage/storage";
import { buildUnappliedActEntries, type UnappliedActStore } from "./unapplied-act-store";
import { createVersion, type WorkspaceVersion } from "./version";
import { buildVersionEntries, type VersionStore } from "./version-store";

/** An import computes a deployment's edit-set again from its version's files. */
type DumpedDeployment = Pick<Deployment, "position" | "version" | "time" | "cause">;

/** A whole journal as plain JSON. */
export interface JournalDump {
  readonly format: number;
  /** With their updates as patches. */
  readonly applied: readonly ActRecord[];
  readonly attempts: readonly ActRecord[];
  readonly deployments: readonly DumpedDeployment[];
  readonly exportedFiles: readonly ExportedFile[];
  /** Each version's files as `[path, hash]` pairs. `files` maps each hash to its text. */
  readonly versions: Readonly<Record<string, readonly (readonly [string, string])[]>>;
  readonly files: Readonly<Record<string, string>>;
}

const format1Schema = z.strictObject({
  format: z.literal(1),
  applied: z.array(recordSchema),
  attempts: z.array(recordSchema),
  versions: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))),
  files: z.record(z.string(), z.string()),
});

const dumpSchema = format1Schema.extend({
  format: z.literal(JOURNAL_FORMAT),
  deployments: z.array(
    z.object({
      position: z.int().min(0),
      version: z.string(),
      time: z.iso.datetime(),
      cause: z.enum(DEPLOYMENT_CAUSES),
    }),
  ),
  exportedFiles: z.array(z.object({ hash: z.hash("sha256"), epoch: z.int(), position: z.int() })),
});

/** The parts of a `Journal` that an export reads. */
interface DumpSource {
  readonly unappliedActs: UnappliedActStore;
  readonly versions: VersionStore;
  readonly deployments: DeploymentStore;
  readHead(): Promise<{ head: JournalHead }>;
  iterateRecords(afterPosition: number, lastPosition: number): AsyncIterable<ActRecord[]>;
}

export async function exportJournal(journal: DumpSource): Promise<JournalDump> {
  const unappliedActs = (await journal.unappliedActs.listAll()).sort((a, b) => a.began - b.began);
  const { head } = await journal.readHead();
  const applied: ActRecord[] = [];
  for await (const records of journal.iterateRecords(0, head.position))
    for (const record of records) applied.push(record);
  const appliedIds = new Set(applied.map(({ id }) => id));
  const attempts = unappliedActs
    .map(({ record }) => record)
    .filter(({ id }) => !appliedIds.has(id));
  const deployments = (await journal.deployments.list({ before: head.deployment + 1 }))
    .reverse()
    .map(({ position, version, time, cause }) => ({ position, version, time, cause }));

  const versions: Record<string, [string, string][]> = {};
  const files: Record<string, string> = {};
  let baseVersion: WorkspaceVersion | undefined;
  for (const id of new Set([...deployments, ...attempts].map(({ version }) => version))) {
    baseVersion = await journal.versions.find(id, baseVersion);
    if (baseVersion === undefined) continue;
    versions[id] = [...baseVersion.hashes];
    for (const [path, hash] of baseVersion.hashes) files[hash] = baseVersion.files.get(path) ?? "";
  }
  const exportedFiles = await journal.deployments.listExportedFiles();
  return { format: JOURNAL_FORMAT, applied, attempts, deployments, exportedFiles, versions, files };
}

export async function importJournal(
  storage: JournalStorage,
  rawDump: unknown,
  checkpointInterval: CheckpointInterval,
): Promise<void> {
  const dump = parseDump(rawDump);
  const versions = parseVersions(dump);
  assertRecordOrder(dump);
  const records = dump.applied.map((record) => ({ ...record, edits: toPatches(record.edits) }));
  const recordTexts = records.map((record) => JSON.stringify(record));
  const history = await rebuildHistory(dump, versions, recordTexts, checkpointInterval);
  const storedHashes = new Set<string>();
  const actEntries = buildActEntries(
    records.map((record) => ({ record })),
    recordTexts,
  );
  // The pin protects the original's servers. A copy in a browser has no `deploy` to change version.
  const head = { ...history.head, pinned: false };
  const headEntries = head.deployment > 0 ? buildHeadSwap(EMPTY_HEAD, head).batch.add : [];
  const put = [
    ...actEntries.put,
    ...history.entries,
    ...new Map(dump.exportedFiles.map(buildExportEntry)),
    ...versions.flatMap((version) => buildVersionEntries(version, storedHashes)),
    ...dump.attempts.flatMap((record, startTime) =>
      buildUnappliedActEntries({ record, began: startTime, ended: true, imported: true }),
    ),
  ];
  const isEmpty =
    (await storage.scan({ ...getPrefixRange(JOURNAL_KEYS.getLogPrefix()), limit: 1 })).length === 0;
  if (isEmpty && (await storage.write({ add: [...headEntries, ...actEntries.add], put }))) return;
  throw new Halt("conflict", {
    code: "journal-not-empty",
    message: "Cannot import: this journal already has Acts.",
    fix: "Import it into a new workspace.",
  });
}

/** A dump of format 1 gets a deployment wherever the version changes between two Acts. */
function parseDump(rawDump: unknown): JournalDump {
  if (!isObject(rawDump) || rawDump.format !== 1)
    return parseVersionedData("journal", JOURNAL_FORMAT, dumpSchema, rawDump);
  const dump = parseVersionedData("journal", 1, format1Schema, rawDump);
  const deployments = dump.applied
    .filter(({ version }, index) => version !== dump.applied[index - 1]?.version)
    .map(
      ({ base, version, time }) => ({ position: base, version, time, cause: "migration" }) as const,
    );
  return { ...dump, deployments, exportedFiles: [] };
}

async function rebuildHistory(
  { applied, deployments, exportedFiles }: JournalDump,
  versions: readonly WorkspaceVersion[],
  recordTexts: readonly string[],
  checkpointInterval: CheckpointInterval,
): Promise<{ head: JournalHead; entries: Iterable<StorageEntry> }> {
  const entries = new Map<string, string>();
  const builder = new HistoryBuilder({
    checkpointInterval,
    exportedFiles,
    hasFormat1Acts: deployments.some(({ cause }) => cause === "migration"),
    writeEntries(newEntries) {
      for (const [key, value] of newEntries) entries.set(key, value);
    },
  });
  const addActsUpTo = async (position: number): Promise<void> => {
    for (const record of applied.slice(builder.head.position, position)) {
      if (record.version !== builder.head.version)
        throw createDamagedJournalError(`the version of Act ${record.id} was not deployed`);
      await builder.addAct(record, recordTexts[record.base]?.length ?? 0);
    }
  };
  const versionsById = new Map(versions.map((version) => [version.id, version]));
  for (const [index, deployment] of deployments.entries()) {
    await addActsUpTo(deployment.position);
    const version = versionsById.get(deployment.version);
    if (version === undefined || deployment.position !== builder.head.position)
      throw createDamagedJournalError(`deployment ${index + 1} is out of order, or has no files`);
    const result = await captureResult(() => builder.addDeployment(version, deployment));
    if (result.outcome !== "ok")
      throw createDamagedJournalError(
        `deployment ${index + 1} is invalid (${result.errors[0]?.message})`,
      );
  }
  await addActsUpTo(applied.length);
  return { head: builder.head, entries };
}

function parseVersions({ versions, files }: JournalDump): WorkspaceVersion[] {
  let baseVersion: WorkspaceVersion | undefined;
  return Object.entries(versions).map(([id, fileListing]) => {
    const fileEntries = fileListing.map(([path, hash]): [string, string] => [
      path,
      getOwnProperty(files, hash) ?? "",
    ]);
    baseVersion = createVersion(new Map(fileEntries), baseVersion);
    if (baseVersion.id === id && !fileListing.some(([path]) => checkPath(path))) return baseVersion;
    throw createDamagedJournalError(
      `the files of version ${id.slice(0, 40)} do not match its hash, or have an invalid path`,
    );
  });
}

function assertRecordOrder({ applied, attempts: unappliedActs, versions }: JournalDump): void {
  const ids = new Set<string>();
  [...applied, ...unappliedActs].forEach((record, recordIndex) => {
    const isInOrder =
      recordIndex < applied.length
        ? record.applied && record.outcome === "ok" && record.base === recordIndex
        : !record.applied && record.base <= applied.length;
    if (!isInOrder || ids.has(record.id))
      throw createDamagedJournalError(`Act ${record.id} is out of order`);
    if (!getOwnProperty(versions, record.version))
      throw createDamagedJournalError(`the files of Act ${record.id} are missing`);
    ids.add(record.id);
  });
}

function createDamagedJournalError(reason: string): Halt {
  return new Halt("invalid", {
    code: "damaged-journal",
    message: `This journal is damaged: ${reason}.`,
    fix: "Export it again from its source.",
  });
}
