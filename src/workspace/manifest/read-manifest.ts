import { isObject, formatValueForError, type Problem } from "../../kernel-sim";
import { parseWithSchema, type SourceLocator } from "../../kernel-sim/grammar";
import { checkPath, isWorkspaceFile, MANIFEST_FILE } from "../files";
import { memoizeByFile } from "../memoize-by-file";
import { readYaml } from "../yaml/read-yaml";
import { normalizeDataPath, MANIFEST_FORMAT, manifestSchema, type RawManifest } from "./grammar";

export interface ManifestFile {
  /** Absent if there are problems. */
  readonly rawManifest?: RawManifest;
  readonly locate: SourceLocator;
  readonly problems: readonly Problem[];
}

const readManifestYaml = memoizeByFile(readYaml);

export const readManifest = memoizeByFile((file, text): ManifestFile => {
  const { data, locate, problems } = readManifestYaml(file, text);
  if (data === undefined) return { locate, problems };
  const formatVersion = isObject(data) ? data.format : undefined;
  if (formatVersion === MANIFEST_FORMAT || (data !== null && !isObject(data))) {
    const parseResult = parseWithSchema(manifestSchema, data, locate);
    return { rawManifest: parseResult.value, locate, problems: parseResult.problems };
  }
  const isNewer = typeof formatVersion === "number" && formatVersion > MANIFEST_FORMAT;
  const problem = {
    code: "unknown-format",
    message: `${file} has ${formatVersion === undefined ? "no format" : `format ${formatValueForError(formatVersion)}`}, but this release of Ringside reads format ${MANIFEST_FORMAT}.`,
    fix: isNewer ? "Update Ringside." : `Start the file with format: ${MANIFEST_FORMAT}.`,
  };
  return { locate, problems: [{ ...problem, ...locate(["format"]) }] };
});

/** The safe paths in the kinds' `from` keys, even if `manifest` has other errors. */
export function listDataFiles(manifest: string): string[] {
  const { data } = readManifestYaml(MANIFEST_FILE, manifest);
  const kinds = isObject(data) && isObject(data.kinds) ? Object.values(data.kinds) : [];
  const paths = kinds.flatMap((kind) =>
    isObject(kind) && typeof kind.from === "string" ? normalizeDataPath(kind.from) : [],
  );
  return [...new Set(paths)].filter((path) => checkPath(path) === undefined);
}

/**
 * The `paths` that belong to the workspace, sorted. A data file is included only if a kind names
 * it.
 */
export function filterWorkspacePaths(
  paths: Iterable<string>,
  manifest: string,
  dataFiles = listDataFiles(manifest),
): string[] {
  const dataFileSet = new Set(dataFiles);
  const isIncluded = (path: string): boolean =>
    dataFileSet.has(path) || (isWorkspaceFile(path) && !path.startsWith("data/"));
  return [...new Set(paths)].filter(isIncluded).sort();
}
