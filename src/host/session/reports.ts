import type { ActRecord, CallFailure, Json, Problem, TimelineEvent } from "../../kernel-sim";
import type { RequestOptions } from "./options";

/** The result of evaluating an Act without applying it. */
export interface PreviewResult {
  /** The Act's record. Check `record.outcome`: a failed Act does not reject. */
  readonly record: ActRecord;
  /** The Act's events, in order. Present if `trace` was set, unless the worker was terminated. */
  readonly timeline?: readonly TimelineEvent[];
}

export interface ReplayOptions extends RequestOptions {
  /** Runs the current code instead of the record's version. Default: `false`. */
  readonly current?: boolean;
  /** Also returns the `timeline`. Default: `false`. */
  readonly trace?: boolean;
}

/** The result of a replay. `record` and `timeline` belong to the new evaluation. */
export interface Replay extends PreviewResult {
  /** `"ok"` if the new evaluation matches the record, regardless of the Act's own outcome. */
  readonly outcome: "ok" | "diverged";
  /** The record that was replayed. */
  readonly original: ActRecord;
  /** The first difference, if `outcome` is `"diverged"`. */
  readonly difference?: Problem;
  /** The code that ran, by path: the version's files, or a portable record's sources. */
  readonly files: ReadonlyMap<string, string>;
}

/**
 * A replacement result for the Call at index `call`. Later Calls that are also in the record keep
 * their results. New Calls are mocked, unless the request's own `live` option names their driver.
 */
export type ForkOverride = { readonly call: number } & (
  { readonly output: Json } | { readonly error: CallFailure }
);

export interface BacktestOptions extends ReplayOptions {
  /** Replays only the Acts of these Actions. Default: all Actions. */
  readonly actions?: readonly string[];
  /** Replays only this many of the newest Acts. Default: all Acts. */
  readonly last?: number;
  /** Called after each batch. Both arguments are journal positions. */
  readonly onProgress?: (position: number, endPosition: number) => void;
}

export interface BacktestResult {
  /** The number of Acts replayed. */
  readonly total: number;
  /** The replays that diverged, oldest first. */
  readonly diverged: readonly Replay[];
}

export interface TestOptions extends RequestOptions {
  /** The paths of the tests to run. Default: all tests. */
  readonly files?: readonly string[];
  readonly trace?: boolean;
  readonly onResult?: (result: TestResult) => void;
}

export interface TestResult extends PreviewResult {
  /** The test's path: `tests/NAME.yaml`. */
  readonly file: string;
  readonly passed: boolean;
  /** One problem for each unmet expectation. */
  readonly failures: readonly Problem[];
  readonly milliseconds: number;
}
