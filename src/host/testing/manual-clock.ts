import type { Clock } from "../clock";

/** Advances only by `sleep`, so no real duration affects a test. */
export class ManualClock implements Clock {
  #timeMs = Date.UTC(2027, 0, 1);
  readonly now = () => this.#timeMs;
  readonly getElapsedMs = () => this.#timeMs;
  readonly sleep = async (durationMs: number) => {
    this.#timeMs += durationMs;
    await new Promise(setImmediate);
  };
}
