import { setTimeout as sleep } from "node:timers/promises";
import type { KeyRange, WriteBatch } from "../storage";
import { AttachmentFlags } from "./attachment-flags";
import { SqliteConnection } from "./connection";
import { createJournalFile } from "./create-file";
import { createInvalidFileError, createLockTimeoutError, hasResultCode } from "./errors";

export type SqliteOperation =
  | { readonly type: "get"; readonly keys: readonly string[] }
  | { readonly type: "scan"; readonly keyRange: KeyRange }
  | { readonly type: "write"; readonly batch: WriteBatch; readonly shouldCreate: boolean }
  | { readonly type: "close" };

export interface SqliteRequest {
  readonly file: string;
  readonly timeoutMs: number;
  readonly operation: SqliteOperation;
  /** The buffer of the file's `AttachmentFlags`, if another thread also reads the file. */
  readonly flagsBuffer?: SharedArrayBuffer;
}

interface FileState {
  readonly connection: SqliteConnection;
  /** Settles after the last queued write. */
  writeQueue: Promise<unknown>;
}

const MAX_RETRY_DELAY_MS = 16;

/**
 * The storages of one file share a connection. SQLite shares a WAL index within a process, so a
 * second connection would keep the index of an overwritten file in use.
 */
const statesByFile = new Map<string, FileState>();

/** Executes `request` on this thread. Writes run in order, and reads do not wait for them. */
export async function executeRequest(request: SqliteRequest): Promise<unknown> {
  const { file, operation } = request;
  if (operation.type === "close") return closeConnection(file);
  const state = statesByFile.get(file) ?? {
    connection: new SqliteConnection(file, new AttachmentFlags(request.flagsBuffer)),
    writeQueue: Promise.resolve(),
  };
  statesByFile.set(file, state);
  const { connection } = state;
  const startMs = performance.now();

  switch (operation.type) {
    case "get":
      return retryWhileLocked(request, startMs, () => connection.get(operation.keys));
    case "scan":
      return retryWhileLocked(request, startMs, () => connection.scan(operation.keyRange));
    case "write": {
      if (operation.shouldCreate) createJournalFile(file);
      const writePromise = state.writeQueue.then(() =>
        retryWhileLocked(request, startMs, () => connection.write(operation.batch)),
      );
      state.writeQueue = writePromise.catch(() => {});
      return writePromise;
    }
  }
}

async function closeConnection(file: string): Promise<void> {
  const state = statesByFile.get(file);
  if (state === undefined) return;
  const { connection, writeQueue } = state;
  await writeQueue;
  // Another storage may have queued a write meanwhile.
  if (statesByFile.get(file)?.writeQueue === writeQueue) statesByFile.delete(file);
  connection.closeFile();
}

/** Polls for the lock, because SQLite's `busy_timeout` would block the thread. */
async function retryWhileLocked<T>(
  { file, timeoutMs }: SqliteRequest,
  startMs: number,
  task: () => T,
): Promise<T> {
  for (let delayMs = 1; ; delayMs = Math.min(delayMs * 2, MAX_RETRY_DELAY_MS)) {
    try {
      return task();
    } catch (error) {
      if (hasResultCode(error, "NOTADB"))
        throw createInvalidFileError(file, "is not a SQLite database");
      if (hasResultCode(error, "CORRUPT"))
        throw createInvalidFileError(file, "is truncated or corrupt");
      if (!hasResultCode(error, "BUSY")) throw error;
      if (performance.now() - startMs >= timeoutMs) throw createLockTimeoutError(file, timeoutMs);
    }
    await sleep(delayMs);
  }
}
