import { loadWorkspace, type Files } from "../../../workspace";
import { renameProp } from "../../../workspace/renames";
import { renameInCode } from "../../checker";

/**
 * Returns `files` with a prop or link of `kind` renamed in the YAML and, by the compiler, in code.
 */
export async function renameMember(
  files: Files,
  kind: string,
  from: string,
  to: string,
): Promise<Files> {
  const renamedFiles = renameProp(files, kind, from, to);
  if (from === to) return renamedFiles;
  const { definitions } = loadWorkspace(files);
  return new Map([
    ...renamedFiles,
    ...(await renameInCode({ definitions, files }, { kind, from, to })),
  ]);
}
