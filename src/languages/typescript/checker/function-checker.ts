import type ts from "typescript";
import type { TypeScript } from "../compiler-options";
import { collectModules } from "../imports";
import type { TypeCheckProject, ProjectFunction, TypeCheckResult } from "../../language";
import type { Compilation } from "./compilation";
import { createTooDeepProblem } from "./diagnostics";
import { buildSignatureCheckModule, checkFunction } from "./check-function";

/**
 * A file that augments the globals or the SDK would affect other Functions, so it is checked in a
 * separate program.
 */
const AUGMENTATION_PATTERN = /\bdeclare\b[^;]*?\b(global|module)\b/;

interface CheckUnit {
  readonly fn: ProjectFunction;
  /** The Function's file and its transitive imports. */
  readonly modules: ReadonlyMap<string, string>;
}

/**
 * Type-checks Functions, and caches each result until the SDK or one of the Function's files
 * changes.
 */
export class FunctionChecker {
  readonly #ts: TypeScript;
  readonly #compilation: Compilation;
  readonly #resultCache = new Map<string, CheckUnit & { result: TypeCheckResult }>();
  #sdk = "";

  constructor(ts: TypeScript, compilation: Compilation) {
    this.#ts = ts;
    this.#compilation = compilation;
  }

  check(project: TypeCheckProject, names: readonly string[]): Map<string, TypeCheckResult> {
    if (project.sdk !== this.#sdk) {
      this.#sdk = project.sdk;
      this.#resultCache.clear();
    }
    const units = names
      .flatMap((name) => project.functions.get(name) ?? [])
      .map((projectFunction) => ({
        fn: projectFunction,
        modules: collectModules(this.#ts, projectFunction.file, project.modules),
      }));
    const batch: CheckUnit[] = [];
    for (const unit of units.filter((checkUnit) => !this.#isCached(checkUnit))) {
      const hasAugmentation = [...unit.modules.values()].some((text) =>
        AUGMENTATION_PATTERN.test(text),
      );
      if (hasAugmentation) this.#checkUnits([unit]);
      else batch.push(unit);
    }
    if (batch.length > 0) this.#checkUnits(batch);
    return new Map(units.map(({ fn }) => [fn.name, this.#resultCache.get(fn.name)!.result]));
  }

  #isCached({ fn, modules }: CheckUnit): boolean {
    const cachedModules = this.#resultCache.get(fn.name)?.modules;
    return (
      cachedModules?.size === modules.size &&
      [...modules].every(([path, text]) => cachedModules.get(path) === text)
    );
  }

  /**
   * Loads only the files of `units`, so that the cost of an edit depends on the files it affects.
   */
  #checkUnits(units: readonly CheckUnit[]): void {
    const loadProgram = (batch: readonly CheckUnit[]): ts.Program =>
      this.#compilation.load([
        ["sdk.d.ts", this.#sdk],
        ...batch.flatMap(({ fn, modules }) => [...modules, buildSignatureCheckModule(fn)]),
      ]);
    try {
      const program = loadProgram(units);
      for (const unit of units) {
        const result = checkFunction(this.#ts, program, unit.fn, [...unit.modules.keys()]);
        this.#resultCache.set(unit.fn.name, { ...unit, result });
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      for (const unit of units) {
        if (units.length > 1) this.#checkUnits([unit]);
        else
          this.#resultCache.set(unit.fn.name, {
            ...unit,
            result: createTooDeepResult(unit.fn.file),
          });
      }
    }
  }
}

function createTooDeepResult(file: string): TypeCheckResult {
  return { problems: [createTooDeepProblem(file)], unusedCaps: [] };
}
