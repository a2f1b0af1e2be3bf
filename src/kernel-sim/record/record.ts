import type { Json, JsonObject } from "../json";
import type { Limits } from "../limits";
import type { Outcome, Problem } from "../problem";
import type { EditSet } from "../store/edit-set";

export const RECORD_FORMAT = 1;

/**
 * Actions that every workspace has. Their names contain a dot, so a workspace cannot declare them.
 */
export const BUILT_IN_ACTIONS = {
  /**
   * Direct edits, as from a table. Input: `{ steps: [{ do: "Order.update", with: { id, … } }] }`.
   */
  edit: "objects.edit",
  /** Undoes edit-sets. Input: `{ act, edits }`, where `edits` comes from the journal. */
  revert: "history.revert",
  /** One shell block. Input: `{ source }`, a module whose default export is the Function. */
  block: "shell.block",
} as const;

/** The parameters of an Act that are fixed before it runs. A record is also a valid request. */
export interface ActRequest {
  readonly id: string;
  readonly action: string;
  readonly input: Json;
  readonly principal: string;
  readonly time: string;
  readonly seed: string;
  readonly version: string;
  /**
   * The number of the journal's newest deployment when the Act started, or 0. With `version`
   * and the position, it identifies the objects that an unapplied Act ran on.
   */
  readonly deployment?: number;
  /** The capability patterns that the host allows. Default: `["*"]`. */
  readonly caps?: readonly string[];
  /** The limits that differ from the defaults. */
  readonly limits?: Partial<Limits>;
  /**
   * The recipe step after which the Act ends ("Preview up to here"). Such an Act cannot be applied.
   */
  readonly until?: string;
}

export interface ActRecord extends ActRequest {
  readonly format: typeof RECORD_FORMAT;
  /** The position at which the Act was evaluated. */
  readonly base: number;
  readonly outcome: Outcome;
  readonly applied: boolean;
  /** `null` if the Act returns nothing. */
  readonly value: Json;
  readonly calls: readonly Call[];
  readonly edits: EditSet;
  readonly logs: readonly LogLine[];
  readonly errors?: readonly Problem[];
  readonly warnings?: readonly Problem[];
  /** The name that a `versioned` Action gives to the position `base`. */
  readonly snapshot?: string;
  /** Set on a fork or a preview at an earlier position, which cannot be applied. */
  readonly hypothetical?: true;
  /** Set on a copy from which data that the viewer may not read was removed. */
  readonly redacted?: { readonly edits: number };
}

export interface CallFailure {
  /** The HTTP status, or 0 for a timeout or a network failure. */
  readonly status: number;
  readonly message: string;
  readonly body?: Json;
}

/** The result of a Call. It has `output` or `error`; with neither, the outcome is unknown. */
export interface CallResult {
  readonly output?: Json;
  readonly error?: CallFailure;
  /** The idempotency key of a live write. */
  readonly key?: string;
  /** The id of the earlier Act whose live write this Call reused. */
  readonly reused?: string;
  /**
   * Milliseconds from the Act's start to sending (`started`), and from sending to the result
   * (`duration`).
   */
  readonly started?: number;
  readonly duration?: number;
  /** Each failed attempt that was retried. */
  readonly attempts?: readonly (CallFailure & { readonly waited: number })[];
}

export interface Call extends CallResult {
  readonly op: string;
  readonly input: JsonObject;
  readonly mode: "mock" | "live";
  /** The 0-based index of this Call in the order in which the Act's Calls settled. */
  readonly settled?: number;
  /** Set if the Call was sent and its result is unknown. */
  readonly status?: "unknown";
}

export interface LogLine {
  readonly level: "log" | "info" | "warn" | "error" | "debug";
  readonly text: string;
}

/** A part of a record, reported while the Act is still running. */
export type ActProgress = { readonly call: Call } | { readonly log: LogLine };
