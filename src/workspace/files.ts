import { Halt, type Problem } from "../kernel-sim";
import { DEFAULT_LANGUAGE, hasSourceExtension } from "../languages";

/** A workspace: the text of each file, by its `/`-separated path relative to the root. */
export type Files = ReadonlyMap<string, string>;

export const MANIFEST_FILE = "ringside.yaml";

export const getFunctionPath = (name: string): string =>
  `functions/${name}${DEFAULT_LANGUAGE.extension}`;
export const getRecipePath = (name: string): string => `recipes/${name}.yaml`;
export const getTestPath = (name: string): string => `tests/${name}.yaml`;

/** Maps a name to its file path, for each category of item that has its own file. */
export const PATH_BUILDERS: Readonly<Partial<Record<string, (name: string) => string>>> = {
  function: getFunctionPath,
  recipe: getRecipePath,
  test: getTestPath,
  file: (path) => path,
};

/**
 * Returns a problem if `path` is hidden, leaves the workspace, or is not valid on every platform.
 */
export function checkPath(path: string): Problem | undefined {
  const isSafe = (segment: string): boolean => /^(?!\.)[^\\:\p{Cc}]*[^\\:\p{Cc}. ]$/u.test(segment);
  if (path.length <= 1000 && path.split("/").every(isSafe)) return undefined;
  return {
    code: "unsafe-path",
    message: `${JSON.stringify(path.slice(0, 200))} is not a path inside the workspace.`,
    fix: "Use a path relative to the workspace root, like data/orders.csv, with no \\ or : and no segment that starts with a dot.",
  };
}

/** Whether `path` holds code or type declarations for Functions. */
export function isSourceFile(path: string): boolean {
  return path.startsWith("functions/") && hasSourceExtension(path);
}

/**
 * Whether `path` belongs to a workspace by convention. A file named in a kind's `from` also
 * belongs, at any path. Hidden files, such as `.env` and the journal, never do.
 */
export function isWorkspaceFile(path: string): boolean {
  if (/(^|\/)(\.|node_modules\/)/.test(path)) return false;
  return (
    path === MANIFEST_FILE ||
    isSourceFile(path.toLowerCase()) ||
    /^((recipes|tests)\/.+\.ya?ml|data\/.+\.(csv|tsv|json))$/i.test(path)
  );
}

/** Returns the YAML files under `directory`, sorted by path. */
export function listYamlFiles(directory: string, files: Files): [path: string, text: string][] {
  const pathPattern = new RegExp(`^${directory}/.+\\.ya?ml$`);
  return [...files].filter(([path]) => pathPattern.test(path)).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Decodes `bytes` and strips a byte-order mark. Throws a `Halt` if they are not UTF-8. */
export function decodeText(file: string, bytes: Uint8Array): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // UTF-16 without a byte-order mark can be valid UTF-8, with a NUL next to each letter.
    if (!text.includes("\0")) return text;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  const validPrefix = new TextDecoder().decode(bytes).split(/[\uFFFD\0]/, 1)[0] ?? "";
  throw new Halt("invalid", {
    code: "not-utf-8",
    message: `${file} is not UTF-8 text.`,
    fix: 'Save it again as UTF-8; in a spreadsheet, as "CSV UTF-8".',
    file,
    line: validPrefix.split("\n").length,
  });
}
