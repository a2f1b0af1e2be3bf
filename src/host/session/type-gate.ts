import {
  createByteCache,
  estimateMemoryBytes,
  filterMap,
  getOrInsertComputed,
  type Definitions,
  type Limits,
  type Problem,
} from "../../kernel-sim";
import type {
  FunctionTypeChecker,
  Language,
  TypeCheckProject,
  TypeCheckResult,
} from "../../languages";
import type { WorkspaceVersion } from "../../journal";
import { raceWithAbort } from "../abort";

/** A persistent cache of type-check results, keyed by the hash of the checked code. */
export interface TypeCheckCache {
  read(key: string): TypeCheckResultMap | undefined;
  write(key: string, results: TypeCheckResultMap): void;
}

export type TypeCheckResultMap = ReadonlyMap<string, TypeCheckResult>;

export type BlockedFunctions = ReadonlyMap<string, readonly Problem[]>;

interface TypeCheckSubject {
  readonly version: WorkspaceVersion;
  readonly definitions: Definitions;
}

interface ProjectCacheEntry {
  readonly project: TypeCheckProject;
  readonly key: string;
  readonly results: Map<string, TypeCheckResult>;
}

const PROJECT_CACHE_BYTES = 16 * 2 ** 20;
/** An allowance for the results. */
const PROJECT_OVERHEAD_BYTES = 2 ** 19;

/** Type-checks Functions, and calls the checker only for code with no cached result. */
export class TypeGate {
  readonly #projectCache = createByteCache<string, ProjectCacheEntry>(
    PROJECT_CACHE_BYTES,
    ({ project }) => PROJECT_OVERHEAD_BYTES + estimateMemoryBytes(project),
  );
  readonly #precheckedCodeKeys = new Set<string>();

  constructor(
    private readonly language: Language,
    private readonly checker: FunctionTypeChecker,
    private readonly cache?: TypeCheckCache,
    private readonly hashText?: (text: string) => string,
  ) {}

  markChecked(version: WorkspaceVersion): void {
    this.#precheckedCodeKeys.add(getCodeKey(version));
  }

  /** Returns the Functions in `names` that must not run, with their problems. */
  async findBlockedFunctions(
    typeCheckSubject: TypeCheckSubject,
    names: readonly string[],
    limits: Limits,
    signal?: AbortSignal,
  ): Promise<BlockedFunctions> {
    if (names.length === 0 || this.#precheckedCodeKeys.has(getCodeKey(typeCheckSubject.version)))
      return new Map();
    const results = await this.#checkFunctions(typeCheckSubject, names, limits, signal);
    const blockedFunctions = new Map<string, readonly Problem[]>();
    for (const name of names) {
      const problems = results.get(name)?.problems;
      if (problems?.length) blockedFunctions.set(name, problems);
    }
    return blockedFunctions;
  }

  async getResults(
    typeCheckSubject: TypeCheckSubject,
    names: readonly string[],
    limits: Limits,
    signal?: AbortSignal,
  ): Promise<ReadonlyMap<string, TypeCheckResult>> {
    const requestedNames = new Set(names);
    return filterMap(await this.#checkFunctions(typeCheckSubject, names, limits, signal), (name) =>
      requestedNames.has(name),
    );
  }

  /** Checks the uncached Functions in `names`, and returns all cached results for this code. */
  async #checkFunctions(
    typeCheckSubject: TypeCheckSubject,
    names: readonly string[],
    limits: Limits,
    signal?: AbortSignal,
  ): Promise<Map<string, TypeCheckResult>> {
    const codeKey = getCodeKey(typeCheckSubject.version);
    const { project, key, results } = getOrInsertComputed(this.#projectCache, codeKey, () =>
      this.#loadCacheEntry(typeCheckSubject),
    );
    const uncheckedNames = names.filter(
      (name) => project.functions.has(name) && !results.has(name),
    );
    if (uncheckedNames.length > 0) {
      // An abort does not terminate the checker: typing aborts many previews, and the checker is
      // slow to start.
      const newResults = await raceWithAbort(
        this.checker.checkFunctions(project, uncheckedNames, limits),
        signal,
      );
      for (const [name, result] of newResults) results.set(name, result);
      this.cache?.write(key, results);
    }
    return results;
  }

  #loadCacheEntry({ definitions, version }: TypeCheckSubject): ProjectCacheEntry {
    const project = this.language.buildProject(definitions, version.files);
    const key = this.language.getTypeCheckCacheKey(project, this.hashText);
    return { project, key, results: new Map(this.cache?.read(key)) };
  }
}

const codeKeyCache = new WeakMap<WorkspaceVersion, string>();

/** Returns a key that is equal for versions that differ only in their data, recipes or tests. */
function getCodeKey(version: WorkspaceVersion): string {
  return getOrInsertComputed(codeKeyCache, version, () =>
    [...version.hashes].filter(([path]) => /^(ringside\.yaml$|functions\/)/.test(path)).join(),
  );
}

/** Returns the Functions of derived props and kind validations, which any read or write may run. */
export function getRuleFunctions({ kinds }: Definitions): string[] {
  const rules = [...kinds.values()].flatMap((kind) => [...kind.derived.values(), ...kind.validate]);
  return [...new Set(rules.flatMap((rule) => ("function" in rule ? [rule.function] : [])))];
}
