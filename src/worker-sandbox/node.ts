import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import { takeWorker } from "./start/spawn";
import type { StartWorker } from "./worker/thread";

export const startWorker: StartWorker = (engine, onCrash) => {
  const worker = takeWorker(engine).once("error", onCrash);
  let isIdle = false;
  return {
    endpoint: nodeEndpoint(worker),
    setBusy(isBusy) {
      isIdle = !isBusy;
      worker[isBusy ? "ref" : "unref"]();
    },
    terminate() {
      if (!isIdle) return void worker.terminate();
      // An idle worker is sent an exit request, so that it can save its bytecode cache first.
      worker.ref();
      worker.postMessage(null);
      setTimeout(() => void worker.terminate(), 1000).unref();
    },
  };
};
