import { collectRefs, getOrInsertComputed, getOwnProperty, isJsonEqual } from "../kernel-sim";
import type { Edit, EditSet, Json, Kind, Problem, Row } from "../kernel-sim";
import * as conflicts from "./conflicts";
import { isCloserTo } from "./similarity";
import type { DataSchema, KindSchema } from "./data-schema";
import { indexById, type Dataset, type KindData, type NameSpan } from "./dataset";
import { isEqualToBase, mergeKind, type FileOrigin, type KindMergeInput } from "./merge-kind";
import { findById, renameKindData, renameLayout } from "./renames";

/** What a merge reads besides the dataset. */
export interface MergeSources {
  /** @throws {Halt} If a data file of `kinds` is invalid. */
  readFileRows(kinds: readonly KindSchema[]): ReadonlyMap<string, readonly Row[]>;
  /** The number of Acts in the dataset. */
  readonly position: number;
  /** Returns the ids that the Acts in a range of positions deleted from the kind of that name. */
  readDeletedIds(
    kind: string,
    afterPosition: number,
    lastPosition: number,
  ): Promise<readonly string[]>;
  isExportedFile(fileHash: string): Promise<boolean>;
}

export interface MergeResult {
  /** Complete even if there are errors: each conflict is resolved in favour of the Acts. */
  readonly dataset: Dataset;
  /** What the data files change in the objects. */
  readonly edits: EditSet;
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

const MAX_EARLIER_KEYS = 1000;

/** A stored kind under the names of the new version. */
interface RenamedKind {
  readonly kindData: KindData;
  /** Absent for a kind that is new. */
  readonly storedKind?: KindData;
}

type PendingKindMerge = Omit<KindMergeInput, "references" | "report">;
type ReferencesByKind = ReadonlyMap<string, ReadonlyMap<string, conflicts.Reference>>;

/** Returns the objects that deploying a version with `dataSchema` would result in. */
export async function mergeDataset(
  dataset: Dataset,
  dataSchema: DataSchema,
  sources: MergeSources,
): Promise<MergeResult> {
  const { kinds: kindLayouts, kindBindings } = renameLayout(dataset, dataSchema);
  const renamedKinds = kindLayouts.map((kindLayout): RenamedKind => {
    const { id, name, nameSpans } = kindLayout;
    const storedKind = findById(dataset.kinds, id);
    const newSpans = storedKind?.name === name ? [] : [{ name, position: sources.position }];
    const kindData = renameKindData(storedKind, {
      ...kindLayout,
      nameSpans: [...nameSpans, ...newSpans],
    });
    return { kindData, storedKind };
  });
  const pendingMerges = await prepareKindMerges(dataset, dataSchema, renamedKinds, sources);

  const runMerge = (references: ReferencesByKind): MergeResult => {
    const report = new conflicts.ConflictReport();
    const editSets: EditSet[] = [];
    const kinds = renamedKinds.map((renamedKind, kindIndex): KindData => {
      const { kindData } = renamedKind;
      const kindSchema = dataSchema.kinds[kindIndex];
      const problem = findHiddenActResult(renamedKind, kindSchema?.kind, dataSchema);
      const wasDeployedBefore = dataset.earlierKeys.includes(dataSchema.schemaKey);
      if (problem) report.addResolved(problem, "Its values are retained.", wasDeployedBefore);
      const pendingMerge = pendingMerges.get(kindData.name);
      if (kindSchema === undefined || pendingMerge === undefined) return kindData;
      const { edits, ...mergedKind } = mergeKind({
        ...pendingMerge,
        references: references.get(kindData.name) ?? new Map(),
        report,
      });
      editSets.push(edits);
      const { schemaKey, file } = kindSchema;
      return trackExport(
        { ...kindData, ...mergedKind, schemaKey, file },
        kindData,
        pendingMerge.origin,
      );
    });
    const { schemaKey, dataKey } = dataSchema;
    return {
      dataset: { kinds, schemaKey, dataKey, kindBindings, earlierKeys: listEarlierKeys(dataset) },
      edits: editSets.flat(),
      errors: report.errors,
      warnings: report.warnings,
    };
  };

  const result = runMerge(new Map());
  const references = findReferencesToDeleted(result, dataSchema);
  return references.size === 0 ? result : runMerge(references);
}

/** Reads the inputs of each kind whose declaration or data file has changed. */
async function prepareKindMerges(
  dataset: Dataset,
  dataSchema: DataSchema,
  renamedKinds: readonly RenamedKind[],
  sources: MergeSources,
): Promise<Map<string, PendingKindMerge>> {
  const changedKinds = dataSchema.kinds.flatMap((kindSchema, kindIndex) => {
    const { kindData: stored, storedKind } = renamedKinds[kindIndex] as RenamedKind;
    const isUnchanged =
      !storedKind?.hidden &&
      stored.schemaKey === kindSchema.schemaKey &&
      stored.file?.hash === kindSchema.file?.hash;
    return isUnchanged ? [] : [{ kindSchema, stored, isNew: storedKind === undefined }];
  });
  const rowsByKind = sources.readFileRows(changedKinds.map(({ kindSchema }) => kindSchema));

  const getOrigin = async ({ file }: KindSchema, stored: KindData): Promise<FileOrigin> => {
    if (file !== undefined && file.hash === stored.file?.hash) return "edit";
    if (dataset.earlierKeys.includes(file?.hash ?? dataSchema.schemaKey)) return "earlier";
    if (file === undefined) return "unrelated";
    if (await sources.isExportedFile(file.hash)) return "export";
    if (file.path !== stored.file?.path) return "unrelated";
    const { preExportRows, fileRows } = stored.tables;
    const isMadeFromPreExportFile =
      stored.hasPreExportRows &&
      isCloserTo(rowsByKind.get(stored.name) ?? [], preExportRows, fileRows);
    return isMadeFromPreExportFile ? "unrelated" : "edit";
  };
  const pendingMerges = new Map<string, PendingKindMerge>();
  for (const { kindSchema, stored, isNew } of changedKinds) {
    const { kind } = kindSchema;
    pendingMerges.set(kind.name, {
      kind,
      stored,
      fileRows: rowsByKind.get(kind.name) ?? [],
      origin: isNew ? "unrelated" : await getOrigin(kindSchema, stored),
      deletedIds: await readDeletedIds(stored.nameSpans, sources),
    });
  }
  return pendingMerges;
}

async function readDeletedIds(
  nameSpans: readonly NameSpan[],
  sources: MergeSources,
): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const [index, { name, position }] of nameSpans.entries()) {
    const lastPosition = nameSpans[index + 1]?.position ?? sources.position;
    if (lastPosition === position) continue;
    for (const id of await sources.readDeletedIds(name, position, lastPosition)) ids.add(id);
  }
  return ids;
}

/** Retains the rows of the file that an export overwrites, for as long as the kind reads that path. */
function trackExport(mergedKind: KindData, storedKind: KindData, origin: FileOrigin): KindData {
  const isSamePath = mergedKind.file?.path === storedKind.file?.path;
  if (isSamePath && origin !== "export") return mergedKind;
  const preExportRows = isSamePath ? storedKind.tables.fileRows : [];
  return {
    ...mergedKind,
    hasPreExportRows: isSamePath,
    tables: { ...mergedKind.tables, preExportRows },
  };
}

function listEarlierKeys({ earlierKeys, schemaKey, kinds }: Dataset): string[] {
  const deployedKeys = [schemaKey, ...kinds.flatMap(({ file }) => file?.hash ?? [])];
  return [...earlierKeys.filter((key) => !deployedKeys.includes(key)), ...deployedKeys].slice(
    -MAX_EARLIER_KEYS,
  );
}

/**
 * Reports an Act's value in a kind or a prop that is no longer declared, and is not listed in
 * `dropped`. It is probably a rename that lacks `was`.
 */
function findHiddenActResult(
  { kindData, storedKind }: RenamedKind,
  kind: Kind | undefined,
  { droppedKinds }: DataSchema,
): Problem | undefined {
  if (storedKind === undefined || storedKind.hidden) return undefined;
  const findChangedRow = (isUnchanged: (row: Row, baseRow?: Row) => boolean): Row | undefined => {
    const baseRows = indexById(kindData.tables.fileRows);
    return kindData.tables.rows.find((row) => !isUnchanged(row, baseRows.get(row.id)));
  };
  if (kind === undefined) {
    if (droppedKinds.includes(storedKind.name)) return undefined;
    const row = findChangedRow((row, baseRow) => !!baseRow && isEqualToBase(row, baseRow));
    return row && conflicts.createRemovedKindProblem(storedKind.name, row.id);
  }
  for (const { id, name, hidden, default: defaultValue = null } of kindData.props) {
    const storedProp = findById(storedKind.props, id);
    if (!hidden || !storedProp || storedProp.hidden || kind.dropped.includes(storedProp.name))
      continue;
    const getValue = (row: Row | undefined): Json =>
      (row && getOwnProperty(row, name)) ?? defaultValue;
    const row = findChangedRow((row, baseRow) => isJsonEqual(getValue(row), getValue(baseRow)));
    if (row) return conflicts.createRemovedPropProblem(kind, row.id, storedProp.name);
  }
  return undefined;
}

/** Returns the deleted objects that a remaining one refers to, directly or through others. */
function findReferencesToDeleted(
  { dataset, edits }: MergeResult,
  dataSchema: DataSchema,
): ReferencesByKind {
  const references = new Map<string, Map<string, conflicts.Reference>>();
  const deletions = new Map<string, Edit>();
  for (const edit of edits) if (!edit.after) deletions.set(`${edit.kind} ${edit.id}`, edit);
  if (deletions.size === 0) return references;

  const kinds = new Map(dataSchema.kinds.map(({ kind }) => [kind.name, kind]));
  const unvisitedRows = dataset.kinds.map(({ name, tables }) => [name, tables.rows] as const);
  for (const [kindName, rows] of unvisitedRows) {
    const kind = kinds.get(kindName);
    for (const [prop, type] of kind?.props ?? []) {
      for (const row of rows) {
        for (const ref of collectRefs(type, row[prop])) {
          const deletedRow = deletions.get(`${ref.kind} ${ref.id}`)?.before;
          if (!kind || !deletedRow) continue;
          deletions.delete(`${ref.kind} ${ref.id}`);
          const referencesById = getOrInsertComputed(references, ref.kind, () => new Map());
          referencesById.set(ref.id, { kind, id: row.id, prop });
          unvisitedRows.push([ref.kind, [deletedRow]]);
        }
      }
    }
  }
  return references;
}
