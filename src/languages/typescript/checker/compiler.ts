import type { Result } from "../../../kernel-sim";
import { renameInFunctions, type CodeRename } from "../renames/by-type";
import type { CheckedBlock, BlockRequest, BlockCompletions } from "../blocks/block";
import { BlockChecker } from "../blocks/block-checker";
import type { TypeScript } from "../compiler-options";
import type { TypeCheckProject, TypeCheckResult } from "../../language";
import { buildStandardLibrary, type ReadLib } from "../standard-library";
import { Compilation } from "./compilation";
import { FunctionChecker } from "./function-checker";

/**
 * The operations that need TypeScript. It runs in a worker, so arguments and results are plain
 * data.
 */
export interface Compiler {
  /** Returns once the worker has loaded, so that load time does not count against `compileTime`. */
  ping(): true;
  checkFunctions(project: TypeCheckProject, names: readonly string[]): Map<string, TypeCheckResult>;
  /**
   * Returns the modules changed by renaming a prop, input or role. `project` is the state before
   * the rename.
   */
  renameInCode(project: TypeCheckProject, codeRename: CodeRename): Map<string, string>;
  checkBlock(request: BlockRequest): Result<CheckedBlock>;
  /** The type of the block's last expression, as text. */
  getBlockType(request: BlockRequest): Result<string>;
  /** Returns the completions at the end of the block's source. */
  completeBlock(request: BlockRequest): BlockCompletions;
}

export function createCompiler(ts: TypeScript, readLib: ReadLib): Compiler {
  const librarySource = buildStandardLibrary(readLib);
  const registry = ts.createDocumentRegistry(true, "", ts.JSDocParsingMode.ParseNone);
  const functionCompilation = new Compilation(ts, librarySource, registry);
  const functionChecker = new FunctionChecker(ts, functionCompilation);
  const blockChecker = new BlockChecker(ts, new Compilation(ts, librarySource, registry));
  return {
    ping: () => true,
    checkFunctions: (project, names) => functionChecker.check(project, names),
    renameInCode: (project, codeRename) =>
      renameInFunctions(ts, functionCompilation, project, codeRename),
    checkBlock: (request) => blockChecker.check(request),
    getBlockType: (request) => blockChecker.getResultType(request),
    completeBlock: (request) => blockChecker.complete(request),
  };
}
