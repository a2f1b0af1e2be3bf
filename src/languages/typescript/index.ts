// No module here loads TypeScript: it is passed to `createCompiler` inside a worker.
export { ABSENT_GLOBALS } from "./absent-names";
export type {
  CheckedBlock,
  BlockModule,
  BlockRequest,
  BlockBinding,
  BlockCompletions,
  BlockDeclaration,
  SourceExcerpt,
} from "./blocks/block";
export { getCompletionPrefix } from "./blocks/block";
export { buildShellScope, type ExportedDefinitions, type ShellScope } from "./blocks/shell-scope";
export { Compilation } from "./checker/compilation";
export { createCompiler, type Compiler } from "./checker/compiler";
export { getCompilerOptions, type TypeScript } from "./compiler-options";
export type { CodeRename } from "./renames/by-type";
export { SDK_MODULE } from "./sdk/generate-sdk";
export type { ExposedKind } from "./sdk/kind-types";
export { buildStandardLibrary, type ReadLib } from "./standard-library";
export { TypeChecker, type CompilerJob, type CompilerWorker } from "./type-checker";
