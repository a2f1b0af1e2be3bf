import { getState, useRingside } from "./state";

/** Long enough that background loading does not compete with the user's first click for CPU. */
const IDLE_DELAY_MS = 150;
const MAX_WAIT_MS = 2000;

let startupPromise: Promise<void> | undefined;

/**
 * Resolves once the page has painted and no first preview is running, or after `MAX_WAIT_MS`. Await
 * it before background loading.
 */
export function waitForStartup(): Promise<void> {
  return (startupPromise ??= new Promise((resolve) => {
    setTimeout(resolve, MAX_WAIT_MS);
    setTimeout(() => {
      if (getState().pendingOperation === undefined) return resolve();
      const unsubscribe = useRingside.subscribe(({ pendingOperation }) => {
        if (pendingOperation !== undefined) return;
        unsubscribe();
        setTimeout(resolve, IDLE_DELAY_MS);
      });
    }, IDLE_DELAY_MS);
  }));
}
