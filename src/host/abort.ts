import { Halt, getOrInsertComputed } from "../kernel-sim";

export function createStoppedError(): Halt {
  return new Halt("stopped", {
    code: "stopped",
    message: "The request was stopped before it completed.",
  });
}

/** One abort listener per signal, because an Act may await thousands of promises at once. */
const rejectersBySignal = new WeakMap<AbortSignal, Set<(halt: Halt) => void>>();

/** Settles like `promise`, or rejects with a `stopped` `Halt` if `signal` aborts first. */
export function raceWithAbort<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (signal === undefined) return promise;
  const rejecters = getOrInsertComputed(rejectersBySignal, signal, () => {
    const rejectCallbacks = new Set<(halt: Halt) => void>();
    signal.addEventListener("abort", () =>
      rejectCallbacks.forEach((reject) => reject(createStoppedError())),
    );
    return rejectCallbacks;
  });
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(createStoppedError());
    rejecters.add(reject);
    void promise.then(resolve, reject).finally(() => rejecters.delete(reject));
  });
}

export async function sleep(durationMs: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timerPromise = new Promise<void>((resolve) => (timer = setTimeout(resolve, durationMs)));
  await raceWithAbort(timerPromise, signal).finally(() => clearTimeout(timer));
}
