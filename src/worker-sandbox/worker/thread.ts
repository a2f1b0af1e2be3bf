import type { Endpoint } from "comlink";

export type EngineName = "sandbox" | "native";

/** A running worker, on any platform. */
export interface WorkerThread {
  readonly endpoint: Endpoint;
  /**
   * Called when a request starts and ends, so that an idle worker does not keep the process alive.
   */
  setBusy?(isBusy: boolean): void;
  terminate(): void;
}

/** `onCrash` is called if the worker fails to load or exits with an error. */
export type StartWorker = (engine: EngineName, onCrash: (error: Error) => void) => WorkerThread;
