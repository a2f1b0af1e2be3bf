import { startWorker } from "../worker-sandbox/browser";
import type { TypeChecker } from "../languages/typescript";
import type { Journal } from "../journal";
import { SYSTEM_CLOCK } from "./clock";
import { openSession as openPlatformSession } from "./session/open-session";
import type { SessionOptions } from "./session/options";
import type { Session } from "./session/session";

export { createMemoryJournal } from "../journal";
export { deleteJournal, openJournal } from "../journal/browser";

export interface BrowserSessionOptions extends SessionOptions {
  /** The session closes both `journal` and `checker`. */
  readonly journal: Journal;
  readonly checker: TypeChecker;
}

/**
 * Two for the user's requests, so that tables load during a slow Act, and one for edits as they are
 * typed.
 */
const MAX_WORKERS = 3;

export function openSession({
  journal,
  checker,
  ...sessionOptions
}: BrowserSessionOptions): Promise<Session> {
  return openPlatformSession(
    {
      journal,
      checker,
      startWorker,
      clock: SYSTEM_CLOCK,
      maxWorkers: MAX_WORKERS,
      fetch: (url, requestInit) => fetch(url, requestInit),
    },
    sessionOptions,
  );
}
