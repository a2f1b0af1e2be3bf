import type { TypeScript } from "./compiler-options";

export function isModulePath(path: string): boolean {
  return path.startsWith("functions/") && path.endsWith(".ts") && !path.endsWith(".d.ts");
}

/** Resolves `specifier` to a workspace file. Shared by the type checker and the guest. */
export function resolveImport(
  importerPath: string,
  specifier: string,
  files: { has(path: string): boolean },
): string | undefined {
  if (!/^\.\.?(\/|$)/.test(specifier)) return undefined;
  const segments = importerPath.split("/").slice(0, -1);
  for (const segment of specifier.split("/")) {
    if (segment === "..") {
      if (segments.pop() === undefined) return undefined;
    } else if (segment !== "." && segment !== "") segments.push(segment);
  }
  const path = segments.join("/");
  const candidatePaths = [`${path.replace(/\.[jt]s$/, "")}.ts`, `${path}/index.ts`];
  return candidatePaths.find(
    (candidatePath) => isModulePath(candidatePath) && files.has(candidatePath),
  );
}

/** Returns the text of `entry` and its transitive imports, by path. */
export function collectModules(
  ts: TypeScript,
  entry: string,
  allModules: ReadonlyMap<string, string>,
): Map<string, string> {
  const reachableModules = new Map<string, string>();
  const addModule = (path: string | undefined): void => {
    const text = path && allModules.get(path);
    if (path && text !== undefined) reachableModules.set(path, text);
  };
  addModule(entry);
  for (const [path, text] of reachableModules) {
    const { importedFiles } = ts.preProcessFile(text);
    for (const { fileName } of importedFiles) addModule(resolveImport(path, fileName, allModules));
  }
  return reachableModules;
}
