import type { Readable, Writable } from "node:stream";

export interface TtyProperties {
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Everything that a command uses from its process, so that tests can run commands in-process. */
export interface ProcessContext {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: Readable & TtyProperties;
  readonly stdout: Writable & TtyProperties;
  readonly stderr: Writable & TtyProperties;
  /** Aborted by Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
}
