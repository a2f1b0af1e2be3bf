import type { Guest } from "../guest";
import { initializeNativeGuest } from "./guest";

export function createNativeGuest(wasm: WebAssembly.Module): Guest {
  const { port1, port2 } = new MessageChannel();
  const waitForNextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  return initializeNativeGuest(wasm, {
    // An unhandled rejection is reported in a task that is queued after the first of these two.
    async waitUntilIdle() {
      await waitForNextTask();
      await waitForNextTask();
    },
    watchRejections(onUnhandled, onHandled) {
      addEventListener("unhandledrejection", (event) => {
        event.preventDefault();
        onUnhandled(event.promise);
      });
      addEventListener("rejectionhandled", (event) => onHandled(event.promise));
    },
  });
}
