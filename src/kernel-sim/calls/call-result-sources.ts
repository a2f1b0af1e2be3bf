import type { Json, JsonObject } from "../json";
import type { CallResult } from "../record/record";

/**
 * The sources of an Act's Call results. Previews, applies, replays and tests differ only in these.
 */
export interface CallResultSources {
  /**
   * Tried first. Each matches at most one Call with the same op and input. Accepts a record's
   * `calls`.
   */
  readonly knownCalls?: readonly KnownCall[];
  /**
   * If true, a Call with no match in `knownCalls` ends the Act as `diverged` instead of using its
   * mock.
   */
  readonly strict?: boolean;
  /**
   * Drivers whose `http` ops are passed to `send`. Without `send`, such a Call ends the Act as
   * `diverged`.
   */
  readonly live?: readonly string[];
  /** Sends a live Call. A failed Call resolves with `error`; only a `Halt` may be thrown. */
  readonly send?: (call: LiveCall) => Promise<CallResult>;
}

/**
 * Without `output` or `error`, a mock Call is recomputed and a live Call's result stays unknown.
 */
export interface KnownCall extends CallResult {
  readonly op: string;
  /** Default: matches any input. */
  readonly input?: Json;
  readonly mode?: "mock" | "live";
  readonly settled?: number;
}

export interface LiveCall {
  readonly index: number;
  readonly op: string;
  readonly input: JsonObject;
}
