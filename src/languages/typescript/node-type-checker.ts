import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { Halt } from "../../kernel-sim";
import type { Compiler } from "./checker/compiler";
import { TypeChecker, type CompilerWorker } from "./type-checker";

/** Additional workers are started only while a slow check delays another. */
const MAX_WORKERS = 3;
const MAX_HEAP_MB = 1024;
const SPARE_LIFETIME_MS = 10_000;

/**
 * An idle worker of a closed checker. A reopened workspace takes it, and skips loading TypeScript.
 */
let spareWorker: { readonly worker: CompilerWorker; readonly timer: NodeJS.Timeout } | undefined;

/**
 * The checker starts its worker on the first request. An idle worker does not keep the process
 * alive.
 */
export function createNodeTypeChecker(): TypeChecker {
  return new TypeChecker(() => takeSpareWorker() ?? startWorker(), MAX_WORKERS);
}

function takeSpareWorker(): CompilerWorker | undefined {
  const worker = spareWorker?.worker;
  clearTimeout(spareWorker?.timer);
  spareWorker = undefined;
  return worker;
}

function storeSpareWorker(worker: CompilerWorker): void {
  const terminateSpare = (): void => takeSpareWorker()?.terminate();
  terminateSpare();
  spareWorker = { worker, timer: setTimeout(terminateSpare, SPARE_LIFETIME_MS).unref() };
}

function startWorker(): CompilerWorker {
  const worker = new Worker(createRequire(import.meta.url).resolve("#built/compiler.node-worker"), {
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  const compilerWorker: CompilerWorker = {
    compiler: wrap<Compiler>(nodeEndpoint(worker)),
    failure: new Promise((_, reject) =>
      worker.once("error", (error) => reject(translateWorkerError(error))),
    ),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    release: () => storeSpareWorker(compilerWorker),
    terminate: () => void worker.terminate(),
  };
  return compilerWorker;
}

function translateWorkerError(error: NodeJS.ErrnoException): Error {
  if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") return error;
  const message = `Type checking took more than ${MAX_HEAP_MB} MB of memory.`;
  return new Halt("limit", { code: "too-large", message, fix: "Simplify the largest types." });
}
