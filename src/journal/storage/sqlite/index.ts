import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Halt } from "../../../kernel-sim";
import type { JournalStorage } from "../storage";
import { SqliteFileError } from "./errors";
import { executeRequest, type SqliteOperation } from "./execute-request";
import { executeWithoutBlocking } from "./execute-without-blocking";

export interface SqliteOptions {
  /** Runs SQLite on a worker thread, so that it never blocks the event loop. Default: `true`. */
  readonly useWorker?: boolean;
  /** How long an operation waits for another process's lock. Default: 10,000. */
  readonly timeoutMs?: number;
}

/**
 * SQLite is loaded, and the file is created, only when there is something to read or write. A file
 * that has existed is never created again.
 */
export function createSqliteStorage(
  path: string,
  { useWorker = true, timeoutMs = 10_000 }: SqliteOptions = {},
): JournalStorage {
  const file = resolve(path);
  const sendRequest = useWorker ? executeWithoutBlocking : executeRequest;
  let hasExisted = false;
  let isInUse = false;

  const hasFileExisted = (): boolean =>
    (hasExisted ||= statSync(file, { throwIfNoEntry: false }) !== undefined);

  async function runOperation<T>(operation: SqliteOperation): Promise<T> {
    isInUse = true;
    try {
      const result = await sendRequest({ file, timeoutMs, operation });
      hasExisted = true;
      return result as T;
    } catch (error) {
      if (!(error instanceof SqliteFileError)) throw error;
      const { message, fix } = error;
      throw new Halt("failed", { code: "journal-unavailable", message, fix });
    }
  }

  return {
    get: async (keys) =>
      hasFileExisted() ? runOperation({ type: "get", keys }) : keys.map(() => undefined),
    scan: async (keyRange) => (hasFileExisted() ? runOperation({ type: "scan", keyRange }) : []),
    write: async (batch) => runOperation({ type: "write", batch, shouldCreate: !hasFileExisted() }),
    async close() {
      if (!isInUse) return;
      isInUse = false;
      await sendRequest({ file, timeoutMs, operation: { type: "close" } });
    },
  };
}
