import * as fs from "node:fs";
import * as nodePath from "node:path";
import { Halt } from "../kernel-sim";
import { MAX_DATA_LENGTH } from "./data/sheet";
import { checkPath, decodeText, MANIFEST_FILE, type Files } from "./files";
import { listDataFiles, filterWorkspacePaths } from "./manifest/read-manifest";

/** Finds the nearest directory that contains a manifest, from `startDirectory` upward. */
export function findWorkspaceDirectory(startDirectory: string): string | undefined {
  for (
    let directory = nodePath.resolve(startDirectory);
    ;
    directory = nodePath.dirname(directory)
  ) {
    if (fs.existsSync(nodePath.join(directory, MANIFEST_FILE))) return directory;
    if (directory === nodePath.dirname(directory)) return undefined;
  }
}

/**
 * Reads a workspace's files. Throws a `Halt` if there is no manifest, or if a file is not UTF-8 or
 * is a symbolic link to outside the workspace.
 */
export function readWorkspaceDirectory(directory: string, getDataFiles = listDataFiles): Files {
  const entries = [...readFiles(directory, listWorkspaceFiles(directory, getDataFiles))];
  return new Map(entries.filter((file): file is [string, string] => file[1] !== null));
}

/** The paths of the manifest, the code, recipes and tests, and the data files that a kind names. */
export function listWorkspaceFiles(directory: string, getDataFiles = listDataFiles): string[] {
  if (!fs.existsSync(nodePath.join(directory, MANIFEST_FILE))) {
    throw new Halt("invalid", {
      code: "no-workspace",
      message: `There is no ${MANIFEST_FILE} in ${nodePath.resolve(directory)}.`,
      fix: "Use a directory that contains a workspace, or create a workspace there.",
    });
  }
  const rootDirectory = fs.realpathSync.native(directory);
  const manifest = readTextFile(resolveSafePath(rootDirectory, MANIFEST_FILE), MANIFEST_FILE);
  const sourcePaths = ["functions", "recipes", "tests"].flatMap((subdirectory) =>
    listFilesRecursively(rootDirectory, subdirectory, []),
  );
  const dataPaths = getDataFiles(manifest).filter((path) =>
    fs.existsSync(nodePath.join(rootDirectory, path)),
  );
  return filterWorkspacePaths([MANIFEST_FILE, ...sourcePaths, ...dataPaths], manifest, dataPaths);
}

/** Reads each of `paths` in `directory`. A missing file is `null`. */
export function readFiles(directory: string, paths: Iterable<string>): Map<string, string | null> {
  const rootDirectory = fs.realpathSync.native(directory);
  return new Map(
    Array.from(paths, (path) => {
      const absolutePath = resolveSafePath(rootDirectory, path);
      return [path, fs.existsSync(absolutePath) ? readTextFile(absolutePath, path) : null];
    }),
  );
}

/** Reads any UTF-8 text file. `name` is the file name used in problems. */
export function readTextFile(absolutePath: string, name = absolutePath): string {
  return decodeText(name, readBytes(absolutePath, name));
}

export function readBytes(absolutePath: string, name: string): Uint8Array {
  return runFileOperation(name, "read", () => {
    if (fs.statSync(absolutePath).size <= MAX_DATA_LENGTH) return fs.readFileSync(absolutePath);
    const message = `${name} has more than ${MAX_DATA_LENGTH} bytes.`;
    throw new Halt("invalid", {
      code: "file-too-large",
      message,
      fix: "Split it into smaller files.",
      file: name,
    });
  });
}

/**
 * Writes `changes` to `directory`, creating it if needed; `null` deletes a file. All paths are
 * checked before the first write, and each file is replaced atomically.
 */
export function writeFiles(directory: string, changes: ReadonlyMap<string, string | null>): void {
  runFileOperation(directory, "created", () => fs.mkdirSync(directory, { recursive: true }));
  const rootDirectory = fs.realpathSync.native(directory);
  const resolvedChanges = [...changes].map(([path, text]) => ({
    path,
    text,
    location: resolveSafePath(rootDirectory, path),
  }));
  for (const { path, text, location: absolutePath } of resolvedChanges) {
    runFileOperation(path, "written", () => {
      if (text === null) return fs.rmSync(nodePath.join(rootDirectory, path), { force: true });
      const parent = nodePath.dirname(absolutePath);
      const temporaryPath = nodePath.join(parent, `.${crypto.randomUUID()}.draft`);
      const fileMode = fs.statSync(absolutePath, { throwIfNoEntry: false })?.mode;
      fs.mkdirSync(parent, { recursive: true });
      try {
        fs.writeFileSync(temporaryPath, text, { flag: "wx", mode: fileMode, flush: true });
        fs.renameSync(temporaryPath, absolutePath);
      } finally {
        fs.rmSync(temporaryPath, { force: true });
      }
    });
  }
}

/**
 * Resolves `path`, which need not exist, following symbolic links. Throws a `Halt` if the result is
 * outside `rootDirectory`.
 */
export function resolveSafePath(rootDirectory: string, path: string): string {
  const pathProblem = checkPath(path);
  if (pathProblem) throw new Halt("invalid", pathProblem);
  let existingAncestor = nodePath.join(rootDirectory, path);
  while (!fs.existsSync(existingAncestor)) existingAncestor = nodePath.dirname(existingAncestor);
  const realPath = nodePath.join(
    fs.realpathSync.native(existingAncestor),
    nodePath.relative(existingAncestor, nodePath.join(rootDirectory, path)),
  );
  if (
    checkPath(nodePath.relative(rootDirectory, realPath).replaceAll(nodePath.sep, "/")) ===
    undefined
  )
    return realPath;
  throw new Halt("invalid", {
    code: "unsafe-path",
    message: `${path} is a symbolic link that points outside the workspace.`,
    fix: "Replace the link with a copy of its target.",
    file: path,
  });
}

/**
 * Lists the files under `path`. `ancestorPaths` are the real paths of its parent directories, used
 * to detect symbolic link cycles.
 */
function listFilesRecursively(
  rootDirectory: string,
  path: string,
  ancestorPaths: readonly string[],
): string[] {
  const stats = fs.statSync(nodePath.join(rootDirectory, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const realPath = resolveSafePath(rootDirectory, path);
  if (ancestorPaths.includes(realPath)) return [];
  return runFileOperation(path, "read", () => fs.readdirSync(realPath))
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .flatMap((name) =>
      listFilesRecursively(rootDirectory, `${path}/${name}`, [...ancestorPaths, realPath]),
    );
}

/**
 * Runs `operation`, and converts a file system error to a `Halt`: "`file` cannot be
 * `pastParticiple`".
 */
export function runFileOperation<T>(file: string, pastParticiple: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof Error && "errno" in error)) throw error;
    const cause = /^\w+: ([^,]+)/.exec(error.message)?.[1] ?? error.message;
    const message = `${file} cannot be ${pastParticiple}: ${cause}.`;
    throw new Halt("invalid", {
      code: "file-error",
      message,
      fix: "Check its path and permissions.",
    });
  }
}
