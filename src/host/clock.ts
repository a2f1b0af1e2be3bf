import { sleep } from "./abort";

/** The host's source of time. Tests replace it, so that no commit depends on real durations. */
export interface Clock {
  /** Returns epoch milliseconds. */
  now(): number;
  /** Returns monotonic milliseconds, for measuring a duration. */
  getElapsedMs(): number;
  sleep(durationMs: number): Promise<void>;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  getElapsedMs: () => performance.now(),
  sleep,
};
