import { Halt, type Problem } from "../../kernel-sim";
import { decodeText, isWorkspaceFile, MANIFEST_FILE } from "../files";
import { filterWorkspacePaths } from "../manifest/read-manifest";
import { assertSafePaths } from "./check-paths";
import { METADATA_FILES, readMetadataFiles } from "./metadata-files";
import type { WorkspaceBundle } from "./bundle";
import { createBundleTooLargeError } from "./bundle-schema";

const MAX_BUNDLE_BYTES = 256 * 2 ** 20;
const DATABASE_FILE = ".ringside/journal.db";

/** Tool and OS files, which are omitted without a warning. */
const IGNORED_PATH_PATTERN =
  /(^|\/)(\.ringside|\.git|\.gitignore|\.vscode|tsconfig\.json|node_modules|__MACOSX|\.DS_Store|Thumbs\.db)(\/|$)/;
const MAX_LISTED_PATHS = 8;

/** A file in a directory or a zip. Its content is read on demand. */
export interface BundleSourceEntry {
  readonly path: string;
  readonly size: number;
  /** A symbolic link is never followed, and is reported as omitted. */
  readonly isLink?: boolean;
  readonly readBytes: () => Promise<Uint8Array>;
}

/** Builds the bundle of the single workspace in `entries`, at any depth. */
export async function collectBundle(
  sourceType: "folder" | "zip",
  entries: readonly BundleSourceEntry[],
): Promise<WorkspaceBundle> {
  const rootPath = findWorkspaceRoot(sourceType, entries);
  const entriesByPath = new Map(
    entries
      .filter(({ path, isLink }) => path.startsWith(rootPath) && !isLink)
      .map((entry) => [entry.path.slice(rootPath.length), entry]),
  );
  let remainingBytes = MAX_BUNDLE_BYTES;
  const readTextFiles = async (paths: readonly string[]): Promise<Map<string, string>> => {
    const requestedPaths = new Set(paths);
    const matchingEntries = [...entriesByPath].filter(([path]) => requestedPaths.has(path));
    remainingBytes -= matchingEntries.reduce((sum, [, { size }]) => sum + size, 0);
    if (remainingBytes < 0)
      throw createBundleTooLargeError(
        sourceType,
        MAX_BUNDLE_BYTES,
        "Open the workspace directory in place instead of importing a copy.",
      );
    const textsByPath = new Map<string, string>();
    for (const [path, entry] of matchingEntries)
      textsByPath.set(path, decodeText(path, await entry.readBytes()));
    return textsByPath;
  };

  const workspaceFilePaths = filterWorkspacePaths(
    [...entriesByPath.keys()],
    (await readTextFiles([MANIFEST_FILE])).get(MANIFEST_FILE) ?? "",
  );
  // A zip may be the user's only copy, exported while its manifest was invalid and named no data
  // file.
  const conventionalPaths =
    sourceType === "zip" ? [...entriesByPath.keys()].filter(isWorkspaceFile) : [];
  const paths = [...new Set([...workspaceFilePaths, ...conventionalPaths])];
  assertSafePaths(paths);
  const files = await readTextFiles(paths);
  // Once the CLI has created its database from the journal export, the export is stale.
  const metadataFiles = await readTextFiles(entriesByPath.has(DATABASE_FILE) ? [] : METADATA_FILES);
  const omittedPaths = entries
    .map(({ path }) => (path.startsWith(rootPath) ? path.slice(rootPath.length) : `/${path}`))
    .filter((path) => !files.has(path) && !IGNORED_PATH_PATTERN.test(path));
  const omissions = [
    ...(entriesByPath.has(DATABASE_FILE) ? [OMITTED_ACTS_PROBLEM] : []),
    ...(omittedPaths.length > 0 ? [createOmittedFilesProblem(omittedPaths.sort())] : []),
  ];
  return {
    files,
    ...readMetadataFiles(sourceType, metadataFiles),
    ...(omissions.length > 0 && { leftOut: omissions }),
  };
}

const OMITTED_ACTS_PROBLEM: Problem = {
  code: "acts-left-out",
  message: `This copy does not include the Acts in ${DATABASE_FILE}, so its objects have the values in the data files.`,
  fix: "The Acts remain in the original directory. Open that directory in place, or export a zip with its journal.",
};

function createOmittedFilesProblem(paths: readonly string[]): Problem {
  const overflowText =
    paths.length > MAX_LISTED_PATHS ? ` and ${paths.length - MAX_LISTED_PATHS} more` : "";
  return {
    code: "files-left-out",
    message: `This copy omits files that are not part of the workspace: ${paths.slice(0, MAX_LISTED_PATHS).join(", ")}${overflowText}.`,
    fix: "Keep the original if you need those files.",
  };
}

function findWorkspaceRoot(sourceType: string, entries: readonly BundleSourceEntry[]): string {
  const getPathDepth = (path: string): number => path.split("/").length;
  const rootPaths = entries
    .filter(({ path, isLink }) => !isLink && `/${path}`.endsWith(`/${MANIFEST_FILE}`))
    .map(({ path }) => path.slice(0, -MANIFEST_FILE.length))
    .sort((a, b) => getPathDepth(a) - getPathDepth(b));
  const [rootPath, nextRoot] = rootPaths;
  if (
    rootPath !== undefined &&
    (nextRoot === undefined || getPathDepth(nextRoot) > getPathDepth(rootPath))
  )
    return rootPath;
  throw new Halt("invalid", {
    code: "no-workspace",
    message:
      rootPath === undefined
        ? `There is no ${MANIFEST_FILE} in this ${sourceType}.`
        : `This ${sourceType} contains more than one workspace: ${rootPath} and ${nextRoot}.`,
    fix: `Choose a ${sourceType} that contains exactly one workspace.`,
  });
}
