import { setImmediate } from "node:timers/promises";
import type { Guest } from "../guest";
import { initializeNativeGuest } from "./guest";

export function createNativeGuest(wasm: WebAssembly.Module): Guest {
  return initializeNativeGuest(wasm, {
    waitUntilIdle: () => setImmediate(),
    watchRejections(onUnhandled, onHandled) {
      process.on("unhandledRejection", (_reason, promise) => onUnhandled(promise));
      process.on("rejectionHandled", onHandled);
    },
  });
}
