import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { EngineName } from "../worker/thread";
import { getCacheHome } from "./disk-cache";
import { compileForShortUse, compileQuickJs } from "./wasm";

export interface WorkerData {
  /** Selects the worker's bytecode cache. */
  readonly cacheTag: string;
  readonly wasm: WebAssembly.Module;
}

/**
 * Stored on the global object, because `startWorkerEarly` and `takeWorker` are in separate bundles.
 */
const globalState = globalThis as { ringsideEarlyWorker?: Worker };

/**
 * Starts the first session's worker, so that it loads in parallel with this thread. It does not
 * keep the process alive.
 */
export function startWorkerEarly(cacheTag: string): void {
  const worker = spawnWorker("sandbox", { cacheTag, wasm: compileForShortUse() }).once(
    "error",
    () => delete globalState.ringsideEarlyWorker,
  );
  worker.unref();
  globalState.ringsideEarlyWorker = worker;
}

/** Shared by the workers of this process, so that V8 optimizes QuickJS only once. */
let sharedWasm: WebAssembly.Module | undefined;

export function takeWorker(engine: EngineName): Worker {
  const earlyWorker = engine === "sandbox" ? globalState.ringsideEarlyWorker : undefined;
  if (earlyWorker !== undefined) delete globalState.ringsideEarlyWorker;
  return (
    earlyWorker ??
    spawnWorker(engine, { cacheTag: "session", wasm: (sharedWasm ??= compileQuickJs()) })
  );
}

function spawnWorker(engine: EngineName, workerData: WorkerData): Worker {
  const scriptPath = createRequire(import.meta.url).resolve(`#built/${engine}.node-worker`);
  // The worker inherits no environment variables, so that secrets stay in the host.
  const env = { XDG_CACHE_HOME: getCacheHome() };
  return new Worker(scriptPath, {
    execArgv: [],
    env,
    workerData,
    resourceLimits: { stackSizeMb: 4 },
  });
}
