import type { StepQuery } from "./pause";

export interface TracedStep {
  readonly siteIndex: number;
  readonly frameId: number;
  /** The number of timeline events before this step. */
  readonly eventCount: number;
}

/** A longer Act can be stepped only up to this step. */
export const MAX_TRACED_STEPS = 5_000_000;

/** Every step of one run, at 12 bytes each. Variables are not stored: a replay recomputes them. */
export class StepTrace {
  length = 0;
  /** The first step of each invocation. */
  readonly invocationStarts = new Set<number>();
  #buffer = new Int32Array(3 * 1024);

  add(siteIndex: number, frameId: number, eventCount: number): void {
    const offset = 3 * this.length++;
    if (offset === this.#buffer.length) {
      const grownBuffer = new Int32Array(Math.min(2 * offset, 3 * MAX_TRACED_STEPS));
      grownBuffer.set(this.#buffer);
      this.#buffer = grownBuffer;
    }
    this.#buffer[offset] = siteIndex;
    this.#buffer[offset + 1] = frameId;
    this.#buffer[offset + 2] = eventCount;
  }

  getStep(stepIndex: number): TracedStep {
    const buffer = this.#buffer;
    return {
      siteIndex: buffer[3 * stepIndex]!,
      frameId: buffer[3 * stepIndex + 1]!,
      eventCount: buffer[3 * stepIndex + 2]!,
    };
  }

  /**
   * Returns the step that `query` selects. `breakpointSites` holds the indices of the sites that
   * have a breakpoint.
   */
  findStep(query: StepQuery, breakpointSites: ReadonlySet<number>): number {
    const lastStep = this.length - 1;
    const clampStep = (stepIndex: number): number =>
      Math.max(0, Math.min(Math.trunc(stepIndex) || 0, lastStep));
    if ("step" in query) return clampStep(query.step);
    if ("event" in query) {
      let stepIndex = lastStep;
      while (stepIndex > 0 && this.getStep(stepIndex).eventCount > query.event) stepIndex--;
      return stepIndex;
    }

    const startStepIndex = clampStep(query.from);
    const stride = query.direction === "forward" ? 1 : -1;
    const maxFrameId = this.getStep(startStepIndex).frameId - (query.by === "out" ? 1 : 0);
    for (
      let stepIndex = startStepIndex + stride;
      stepIndex > 0 && stepIndex < lastStep;
      stepIndex += stride
    ) {
      const { siteIndex, frameId } = this.getStep(stepIndex);
      if (breakpointSites.has(siteIndex)) return stepIndex;
      if (query.by === "breakpoint") continue;
      if (frameId <= maxFrameId || (stride > 0 && this.invocationStarts.has(stepIndex)))
        return stepIndex;
    }
    return stride > 0 ? lastStep : 0;
  }
}
