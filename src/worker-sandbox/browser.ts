import type { StartWorker } from "./worker/thread";

export const startWorker: StartWorker = (engine, onCrash) => {
  const worker =
    engine === "native"
      ? new Worker(new URL("./entries/native.worker.ts", import.meta.url), { type: "module" })
      : new Worker(new URL("./entries/sandbox.worker.ts", import.meta.url), { type: "module" });
  worker.addEventListener("error", ({ message }) =>
    onCrash(new Error(message || "The worker script failed to load.")),
  );
  return { endpoint: worker, terminate: () => worker.terminate() };
};
