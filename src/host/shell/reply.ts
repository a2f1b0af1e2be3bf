import type { ActRecord, Definitions, Json, Outcome, Problem } from "../../kernel-sim";
import type { BlockCompletions } from "../../languages/typescript";

/**
 * The shell's response to one entry. It is JSON, and the same in a terminal, the page and the
 * server protocol.
 */
export interface ShellReply {
  readonly outcome: Outcome;
  /** The block number that problems use for this entry, as in `block 3`. */
  readonly block?: number;
  /** Whether edits are now waiting for `:apply`. */
  readonly unapplied?: boolean;
  /** The value of the block's last expression. Absent if there is none, or it is `undefined`. */
  readonly value?: Json;
  /** The output of a command such as `:type`. */
  readonly text?: string;
  /** The Act that ran or was applied, with its edits, Calls and logs. */
  readonly record?: ActRecord;
  /** Located in the blocks as they were typed, unlike `record.errors`. */
  readonly errors?: readonly Problem[];
  readonly warnings?: readonly Problem[];
}

/** The interface that front ends use for a local or a remote shell. */
export interface ShellBackend {
  /** Whether blocks run on a server. Default: `false`. */
  readonly isRemote?: boolean;
  readonly principal: string;
  /** Used to format decimals with their declared scale. Absent for a remote shell. */
  readonly definitions?: Definitions;
  /** Runs one block or command. An expected failure resolves as a reply, and never rejects. */
  submitEntry(text: string, signal?: AbortSignal): Promise<ShellReply>;
  /** Returns the completions at the end of `text`. */
  getCompletions(text: string): Promise<BlockCompletions>;
}

/** Includes redacted edits, because applying commits them too. */
export function countEdits({ edits, redacted }: ActRecord): number {
  return edits.length + (redacted?.edits ?? 0);
}
