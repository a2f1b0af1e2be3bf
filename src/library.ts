// The package entry point, for programs that embed Ringside. See docs/library.md.
import type { Session, Settings } from "./host";
import { isUntrustedDirectory, getJournalPath } from "./host/directory";
import { createMemoryJournal, openJournal, openSession } from "./host/node";
import { readWorkspaceDirectory } from "./workspace/node";

export type { Deployment, DeploymentReview, DeployOptions } from "./host";
export type { ActionRequest, RequestOptions, Replay, PreviewResult, Settings } from "./host";
export { copyJournal } from "./journal/node";
export { Halt } from "./kernel-sim";
export type { ActRecord, Call, Edit, EditSet, Json, Outcome, Problem, Row } from "./kernel-sim";

/**
 * An open workspace. Call `close()`, or its workers keep the process alive.
 *
 * A method that runs an Act resolves with its record for every outcome, so check `outcome`. Any
 * other expected failure rejects with a `Halt`, which has `outcome` and `problems`. Besides the
 * errors that it lists, a request can reject with `stopped` if its `signal` aborts or the workspace
 * is closed, and with `failed` if the journal is unavailable.
 */
export type Workspace = Pick<
  Session,
  | "check"
  | "preview"
  | "apply"
  | "act"
  | "query"
  | "history"
  | "record"
  | "replay"
  | "deploy"
  | "listDeployments"
  | "close"
>;

/** Options for `openWorkspace`. Each request can override any of them except the two below. */
export interface OpenOptions extends Omit<Settings, "untrusted"> {
  /**
   * A SQLite file path, a `postgres://` URL, or `false` for an in-memory journal. Default:
   * `.ringside/journal.db` in the workspace directory.
   */
  readonly journal?: string | false;
  /**
   * Runs the journal's active version instead of the directory's files if the journal is pinned,
   * and after any deployment, as `ringside serve` does. Default: `false`.
   */
  readonly followsDeployments?: boolean;
}

/**
 * Opens the workspace in `directory`. Its files are read once; open it again to load later edits.
 * Errors in definitions, data and types do not reject: `check()` returns them.
 *
 * @param directory The directory that contains `ringside.yaml`.
 * @param options Default: the directory's own journal, all capabilities, mocked drivers and the
 * sandbox engine.
 * @throws {Halt} `invalid` if `directory` has no `ringside.yaml` (`no-workspace`), a file is not
 * UTF-8 or links outside the directory, or the journal's format is unsupported (`unknown-format`);
 * `failed` if the journal cannot be read (`journal-unavailable`).
 */
export async function openWorkspace(
  directory: string,
  options: OpenOptions = {},
): Promise<Workspace> {
  const { journal = getJournalPath(directory), followsDeployments, ...settings } = options;
  return openSession({
    files: readWorkspaceDirectory(directory),
    journal: journal === false ? createMemoryJournal() : openJournal(journal),
    followsDeployments,
    settings: { ...settings, untrusted: isUntrustedDirectory(directory) },
  });
}
