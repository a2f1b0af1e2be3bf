import type { Json, Limits } from "../../kernel-sim";
import type { Files } from "../../workspace";
import type { LiveRequest } from "../drivers/request";

/**
 * Settings chosen by the host's operator. They must never come from a file, a link or a remote
 * client.
 */
export interface Settings {
  /**
   * The ceiling on the capabilities of every Act and read, as patterns such as `Order.*`. Default:
   * `["*"]`.
   */
  readonly caps?: readonly string[];
  /** Overrides the workspace's `limits`, by name. Default: no overrides. */
  readonly limits?: Partial<Limits>;
  /** The drivers whose `http` ops send real requests. Default: none, so all ops are mocked. */
  readonly live?: readonly string[];
  /**
   * The drivers whose `http` ops may be mocked in an applied Act. Applying an Act with any other
   * mocked `http` op is `refused` (`mock-not-chosen`), unless the principal's role declares the
   * mock. Default: none.
   */
  readonly mock?: readonly string[];
  /**
   * Values for `{secret.NAME}`, by name. They never reach a worker, a record or an error. A live
   * Call that needs a missing secret ends the Act as `invalid` (`secret-missing`). Default: none.
   */
  readonly secrets?: Readonly<Record<string, string>>;
  /**
   * Base URLs that replace the origin of a driver's requests, by driver name. Each must be `http`
   * or `https`, with no credentials, query or fragment (`bad-base-url`). Default: none.
   */
  readonly baseUrls?: Readonly<Record<string, string>>;
  /**
   * The engine that runs Functions. `"native"` is `denied` for an untrusted workspace
   * (`native-engine-refused`). Default: `"sandbox"`.
   */
  readonly engine?: "sandbox" | "native";
  /**
   * Marks the workspace as untrusted: its `limits` are ignored, and tables, queries and `check` run
   * none of its Functions unless `runFunctions` is set. Previews, replays and tests still run them.
   * Default: `false`.
   */
  readonly untrusted?: boolean;
  /**
   * Lets tables, queries and `check` run the Functions of an untrusted workspace. Default: `false`.
   */
  readonly runFunctions?: boolean;
}

export interface SessionOptions {
  readonly files: Files;
  /**
   * Asserts that every Function in `files` type-checks, so that the check is skipped. Default:
   * `false`.
   */
  readonly checked?: boolean;
  readonly settings?: Settings;
  /**
   * Runs the journal's active version instead of `files` if the journal is pinned, and after any
   * deployment. Default: `false`.
   */
  readonly followsDeployments?: boolean;
}

/** Per-request options. A setting given here replaces the session's value for this request. */
export interface RequestOptions extends Omit<Settings, "untrusted"> {
  /** The principal that makes the request. Results are redacted for it. Default: `"owner"`. */
  readonly principal?: string;
  /**
   * Aborts the request. An Act ends as `stopped` within a second; other requests reject with that
   * outcome.
   */
  readonly signal?: AbortSignal;
}

/** An Action and its input. */
export interface ActionRequest {
  /** The name of the Action. */
  readonly action: string;
  /** The Action's input. It must be JSON. Default: `{}`. */
  readonly input?: Json;
}

/**
 * A position or the id of an applied Act, for the objects right after that Act; or a snapshot name,
 * for those right before its Act.
 */
export type PositionSpecifier = number | string;

/** Options for a request that evaluates a new Act, and so can make Calls. */
export interface CallOptions extends RequestOptions {
  /** The Act's frozen time, as an ISO 8601 datetime. Default: the current time. */
  readonly time?: string;
  /** The seed of the Act's random numbers and generated ids. Default: a random seed. */
  readonly seed?: string;
  /**
   * Called before each live write, one at a time. Returning `false` ends the Act as `stopped`.
   * Default: `act` approves every write; other methods end the Act as `refused`.
   */
  readonly approve?: (request: LiveRequest) => boolean | Promise<boolean>;
  /**
   * Resends a live write whose outcome is unknown, with its original idempotency key. Default:
   * `false`, which ends the Act as `conflict` (`call-unknown`).
   */
  readonly resend?: boolean;
}

export interface PreviewOptions extends CallOptions {
  /** Also returns the `timeline`. Default: `false`. */
  readonly trace?: boolean;
  /**
   * The recipe step after which to stop. Such a preview cannot be applied. Default: run all steps.
   */
  readonly until?: string;
  /**
   * The position to evaluate at. If it is set, the preview cannot be applied. Default: the current
   * position.
   */
  readonly at?: PositionSpecifier;
}
