/** One row of the results table: the measurement of one `implementation` in one `scenario`. */
export interface BenchmarkRow {
  readonly scenario: string;
  readonly implementation: string;
  readonly median: number;
  readonly p95?: number;
  /** Default: "ms". */
  readonly unit?: string;
  /** The performance target's description, and whether this run met it. */
  readonly target?: { readonly text: string; readonly isMet: boolean };
}

export interface Timing {
  readonly median: number;
  readonly p95: number;
}

export function summarizeSamples(samples: readonly number[]): Timing {
  const sortedSamples = samples.toSorted((a, b) => a - b);
  const getQuantile = (quantile: number): number =>
    sortedSamples[Math.ceil(quantile * sortedSamples.length) - 1] ?? NaN;
  return { median: getQuantile(0.5), p95: getQuantile(0.95) };
}

/**
 * Times `task` `runCount` times, after a warm-up. `assertResult` is called with every result,
 * outside the timed section, and throws if the result is wrong.
 */
export async function measureTiming<T>(
  task: () => T | Promise<T>,
  { runCount, assertResult }: { runCount: number; assertResult: (result: T) => void },
): Promise<Timing> {
  const warmUpCount = Math.ceil(runCount / 5);
  const samples: number[] = [];
  for (let runIndex = 0; runIndex < warmUpCount + runCount; runIndex++) {
    const startMs = performance.now();
    const result = await task();
    samples.push(performance.now() - startMs);
    assertResult(result);
  }
  return summarizeSamples(samples.slice(warmUpCount));
}
