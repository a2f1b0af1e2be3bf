import type { Definitions, Limits, Problem } from "../kernel-sim";

/** The text of each workspace file, by path. */
export type SourceFiles = ReadonlyMap<string, string>;

/**
 * A language in which Functions are written: its file conventions, SDK, type-check inputs, import
 * resolution and renames. No method loads a compiler or does I/O. The parts that do are a
 * `FunctionTypeChecker`, which the platform starts, and an engine in `worker-sandbox`.
 */
export interface Language {
  /** The extension of source files, with its dot. */
  readonly extension: string;
  /** Whether `path` is a module that a Function can be defined in or import. */
  isModulePath(path: string): boolean;

  /** Returns the SDK declarations, in which an undeclared capability is a type error. */
  generateSdk(definitions: Definitions): string;
  buildProject(definitions: Definitions, files: SourceFiles): TypeCheckProject;
  /**
   * Returns a key that is equal only for projects with equal type-check results.
   * @param hashText Returns the SHA-256 of a text. Default: a JavaScript implementation.
   */
  getTypeCheckCacheKey(project: TypeCheckProject, hashText?: (text: string) => string): string;

  /** Returns the path of the module that `specifier` names in `importerPath`, if `files` has it. */
  resolveImport(importerPath: string, specifier: string, files: SourceFiles): string | undefined;
  /** Returns the paths of the modules in `files` that the module at `path` imports directly. */
  listImports(path: string, files: SourceFiles): string[];

  /** Returns `source` with the references to kind `from` renamed to `to`. */
  renameKind(source: string, from: string, to: string): string;
  /** Returns `source` with the references to Function `from` renamed to `to`. */
  renameFunction(source: string, from: string, to: string): string;
  /** Returns `source` with the references to driver or op `from` renamed to `to`. */
  renameCall(source: string, from: string, to: string): string;
  /** Returns the module at `path` with its imports updated for a move of `from` to `to`. */
  rewriteMovedImports(files: SourceFiles, path: string, from: string, to: string): string;
}

/** Runs the compiler of a `Language`. */
export interface FunctionTypeChecker {
  /**
   * Returns the result for each Function in `names`.
   * @throws {Halt} `limit` if the check exceeds `limits.compileTime`.
   */
  checkFunctions(
    project: TypeCheckProject,
    names: readonly string[],
    limits: Limits,
  ): Promise<Map<string, TypeCheckResult>>;
}

/** The parts of a workspace that a type check depends on, as plain data. */
export interface TypeCheckProject {
  readonly sdk: string;
  readonly modules: ReadonlyMap<string, string>;
  readonly functions: ReadonlyMap<string, ProjectFunction>;
}

export interface ProjectFunction {
  readonly name: string;
  readonly file: string;
  readonly caps: readonly string[];
  readonly pure: boolean;
}

/**
 * The result of type-checking one Function. JSON-serializable, so that it can be cached on disk.
 */
export interface TypeCheckResult {
  /**
   * Problems in the Function's file and its imports. If there are any, the Function must not run.
   */
  readonly problems: readonly Problem[];
  /** Declared capabilities that no call in those files requires. */
  readonly unusedCaps: readonly string[];
}
