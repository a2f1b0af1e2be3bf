import { Halt, isJsonEqual, type Kind, type Row } from "../../kernel-sim";
import { setYamlValues } from "../../recipes/edits";
import { normalizeColumnName } from "../data/columns";
import { openSheet } from "../data/open-sheet";
import { readData } from "../data/read-data";
import { MANIFEST_FILE, type Files } from "../files";
import { splitWords } from "../import";
import { loadWorkspace } from "../load";
import { createNotExportableError, DataFileWriter, getExportColumns } from "./data-file-writer";
import { KindExporter } from "./kind-exporter";

export interface ExportedKind {
  readonly kind: string;
  readonly file: string;
  readonly count: number;
  /** The kind's previous data file, if it differs from `file`. */
  readonly replaces?: string;
}

/** Consecutive objects of one kind. */
export interface ObjectBatch {
  readonly kind: string;
  readonly rows: readonly Row[];
}

/** Receives the new files. They must not replace the current ones until the export has returned. */
export interface ExportOutput {
  /** Whether `path` neither exists nor has been passed to `appendText`. */
  isPathAvailable(path: string): boolean;
  appendText(path: string, text: string): void;
}

/**
 * Streams each kind whose objects differ from its data file to `output`, and then the manifest if it
 * changes. The format is JSON, which is lossless. A file that contains data that its kind does not
 * read is never overwritten. The batches of one kind must be consecutive.
 */
export async function exportToDataFiles(
  files: Files,
  batches: AsyncIterable<ObjectBatch> | Iterable<ObjectBatch>,
  output: ExportOutput,
): Promise<ExportedKind[]> {
  const originalManifest = files.get(MANIFEST_FILE) ?? "";
  let manifest = originalManifest;
  const loadKinds = (): ReadonlyMap<string, Kind> => {
    const { definitions, fatal } = loadWorkspace(new Map(files).set(MANIFEST_FILE, manifest));
    if (fatal.length > 0) throw new Halt("invalid", fatal);
    return definitions.kinds;
  };
  const originalKinds = loadKinds();
  const expectedKinds = new Map(originalKinds);
  const writers = new Map<string, DataFileWriter>();

  const openWriter = (kind: Kind): DataFileWriter => {
    const file = findReplaceableFile(kind, originalKinds, files) ?? findAvailablePath(kind, output);
    manifest = setDataFile(manifest, kind, file);
    const updatedKind = loadKinds().get(kind.name) ?? kind;
    const writer = new DataFileWriter(updatedKind, file, (text) => output.appendText(file, text));
    expectedKinds.set(kind.name, updatedKind);
    writers.set(kind.name, writer);
    return writer;
  };
  const remainingKinds = new Map(originalKinds);
  const startKind = (name: string): KindExporter => {
    const kind = remainingKinds.get(name);
    if (kind === undefined) throw new Error(`Kind ${name} is unknown or was already exported.`);
    remainingKinds.delete(name);
    const fileRows = readData({ kinds: new Map([[name, kind]]) }, files).rows.get(name) ?? [];
    return new KindExporter(name, fileRows, () => openWriter(kind));
  };

  let exporter: KindExporter | undefined;
  for await (const { kind, rows } of batches) {
    if (exporter?.kindName !== kind) {
      exporter?.finish();
      exporter = startKind(kind);
    }
    exporter.addRows(rows);
  }
  exporter?.finish();
  // A kind with no objects has no batch.
  for (const name of remainingKinds.keys()) startKind(name).finish();

  assertSameDataSources(loadKinds(), expectedKinds);
  if (manifest !== originalManifest) output.appendText(MANIFEST_FILE, manifest);
  return [...originalKinds.values()].flatMap(({ name, data }) => {
    const writer = writers.get(name);
    if (writer === undefined) return [];
    const { file, rowCount: count } = writer;
    return { kind: name, file, count, ...(data?.file !== file && { replaces: data?.file }) };
  });
}

/** Returns the data file of `kind` if it is JSON, and has no data but that kind's. */
function findReplaceableFile(
  kind: Kind,
  kinds: ReadonlyMap<string, Kind>,
  files: Files,
): string | undefined {
  const file = kind.data?.file;
  if (file === undefined || !/\.json$/i.test(file)) return undefined;
  if ([...kinds.values()].some((otherKind) => otherKind !== kind && otherKind.data?.file === file))
    return undefined;
  const names = new Set(getExportColumns(kind).map(({ name }) => normalizeColumnName(name)));
  const { headers } = openSheet(file, files.get(file) ?? "");
  return headers.every((header) => names.has(normalizeColumnName(header))) ? file : undefined;
}

function findAvailablePath({ name }: Kind, output: ExportOutput): string {
  for (let suffix = 1; ; suffix++) {
    const path = `data/${splitWords(name).join("-")}${suffix > 1 ? `-${suffix}` : ""}.json`;
    if (output.isPathAvailable(path)) return path;
  }
}

function setDataFile(manifest: string, { name, keyProps }: Kind, file: string): string {
  const keyOrder = ["description", "from", "key", "props"];
  const updatedManifest = setYamlValues(manifest, [[["kinds", name, "from"], file]], keyOrder);
  if (keyProps.length > 0) return updatedManifest;
  return setYamlValues(updatedManifest, [[["kinds", name, "key"], undefined]]);
}

/** Through a YAML alias, an edit to one kind's `from` can also change another's. */
function assertSameDataSources(
  kinds: ReadonlyMap<string, Kind>,
  expectedKinds: ReadonlyMap<string, Kind>,
): void {
  for (const { name, data } of kinds.values()) {
    const expectedData = expectedKinds.get(name)?.data;
    if (data?.file === expectedData?.file && isJsonEqual(data?.key ?? [], expectedData?.key ?? []))
      continue;
    throw createNotExportableError(
      `${name} shares its definition with another kind, and would read that kind's data file`,
    );
  }
}
