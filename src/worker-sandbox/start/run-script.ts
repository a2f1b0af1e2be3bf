import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { getBuildStamp } from "./build-stamp";
import { createDiskCache } from "./disk-cache";

const BYTECODE_CACHE_MEBIBYTES = 128;

/**
 * Runs the built `NAME.script.ts`, using the V8 bytecode cached by the last run with the same
 * `cacheTag`. Compilation is half of a short command's run time, and Node 20 has no built-in
 * compile cache.
 */
export function runBuiltScript(name: string, cacheTag: string): void {
  const requireExternal = createRequire(import.meta.url);
  const entry = requireExternal.resolve(`#built/${name}.script`);
  const key = `${name}-${cacheTag}-${getBuildStamp()}`;
  const bytecodeCache = createDiskCache<Map<string, Buffer>>("bytecode", BYTECODE_CACHE_MEBIBYTES);
  const bytecodeBySpecifier = bytecodeCache.read(key) ?? new Map<string, Buffer>();
  const loadedModules = new Map<string, { script: Script; module: { exports: unknown } }>();

  function require(specifier: string): unknown {
    if (!specifier.startsWith("./")) return requireExternal(specifier);
    const loadedModule = loadedModules.get(specifier);
    if (loadedModule !== undefined) return loadedModule.module.exports;
    const filename = join(dirname(entry), specifier);
    const source = `(function (exports, require, module, __filename) {${readFileSync(filename, "utf8")}\n})`;
    const script = new Script(source, { filename, cachedData: bytecodeBySpecifier.get(specifier) });
    const module = { exports: {} };
    loadedModules.set(specifier, { script, module });
    script.runInThisContext()(module.exports, require, module, filename);
    return module.exports;
  }

  // Written on exit, so that the bytecode includes every function that was called.
  process.once("exit", () => {
    if ([...loadedModules.values()].every(({ script }) => script.cachedDataRejected === false))
      return;
    for (const [specifier, { script }] of loadedModules)
      bytecodeBySpecifier.set(specifier, script.createCachedData());
    bytecodeCache.write(key, bytecodeBySpecifier);
  });
  require(`./${basename(entry)}`);
}
