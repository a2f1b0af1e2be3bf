import { createHash } from "node:crypto";
import { startWorker } from "../worker-sandbox/node";
import { createDiskCache } from "../worker-sandbox/start";
import { createNodeTypeChecker } from "../languages/typescript/node";
import { createMemoryJournal, type Journal } from "../journal";
import { SYSTEM_CLOCK, type Clock } from "./clock";
import type { HostPlatform } from "./session/host";
import { openSession as openPlatformSession } from "./session/open-session";
import type { SessionOptions } from "./session/options";
import type { Session } from "./session/session";
import type { TypeCheckResultMap } from "./session/type-gate";

export { openJournal } from "../journal/node";
export { createMemoryJournal };

export interface NodeSessionOptions extends SessionOptions {
  /** Default: an in-memory journal. The session closes it. */
  readonly journal?: Journal;
  /**
   * The maximum number of workers, each with a copy of the objects. With two or more, one principal
   * never holds all of them. Default: 3.
   */
  readonly workers?: number;
  readonly clock?: Clock;
}

export function openSession({
  journal = createMemoryJournal(),
  workers = 3,
  clock = SYSTEM_CLOCK,
  ...sessionOptions
}: NodeSessionOptions): Promise<Session> {
  const platform: HostPlatform = {
    journal,
    maxWorkers: workers,
    startWorker,
    clock,
    checker: createNodeTypeChecker(),
    typeCheckCache: createDiskCache<TypeCheckResultMap>("type-checks", 4),
    fetch: (url: string, requestInit: RequestInit) => fetch(url, requestInit),
    hashText: (text: string) => createHash("sha256").update(text).digest("hex"),
  };
  return openPlatformSession(platform, sessionOptions);
}
