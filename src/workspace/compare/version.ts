import type { Definitions, FunctionDefinition } from "../../kernel-sim";
import { findModuleLanguage } from "../../languages";
import type { Files } from "../files";

/** One side of a comparison. */
export interface ComparedVersion {
  readonly definitions: Definitions;
  readonly files: Files;
}

/** What a first deployment is compared with. */
export const EMPTY_VERSION: ComparedVersion = {
  definitions: {
    name: "",
    kinds: new Map(),
    functions: new Map(),
    actions: new Map(),
    drivers: new Map(),
    ops: new Map(),
    roles: new Map(),
    principals: new Map(),
    limits: {},
  },
  files: new Map(),
};

/** Returns the text of a Function's module and of its transitive imports, by path. */
export function collectFunctionModules(
  { file }: FunctionDefinition,
  files: Files,
): Map<string, string> {
  const modules = new Map([[file, files.get(file) ?? ""]]);
  for (const path of modules.keys()) {
    for (const importedPath of findModuleLanguage(path)?.listImports(path, files) ?? [])
      modules.set(importedPath, files.get(importedPath) ?? "");
  }
  return modules;
}
