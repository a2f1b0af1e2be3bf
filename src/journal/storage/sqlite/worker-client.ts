import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { SqliteFileError } from "./errors";
import type { SqliteRequest } from "./execute-request";

export interface RequestMessage {
  readonly id: number;
  readonly request: SqliteRequest;
}

export interface ResponseMessage {
  readonly id: number;
  readonly result?: unknown;
  readonly error?: { readonly message: string; readonly fix: string | undefined };
}

/** One worker serves every file. It keeps the process alive only while a request is pending. */
let sharedWorker: Worker | undefined;
let lastRequestId = 0;
const pendingRequests = new Map<
  number,
  { resolve(result: unknown): void; reject(error: Error): void }
>();

/** Like `executeRequest`, but on a worker thread, which starts with the first request. */
export function executeRequestInWorker(request: SqliteRequest): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const worker = (sharedWorker ??= startWorker());
    const id = ++lastRequestId;
    worker.postMessage({ id, request } satisfies RequestMessage);
    if (pendingRequests.size === 0) worker.ref();
    pendingRequests.set(id, { resolve, reject });
  });
}

function startWorker(): Worker {
  const scriptPath = createRequire(import.meta.url).resolve("#built/sqlite.node-worker");
  const worker = new Worker(scriptPath, { execArgv: [] });
  let exitError = new Error("The SQLite worker thread exited.");
  worker.on("message", ({ id, result, error }: ResponseMessage) => {
    const pendingRequest = pendingRequests.get(id)!;
    pendingRequests.delete(id);
    if (pendingRequests.size === 0) worker.unref();
    if (error === undefined) pendingRequest.resolve(result);
    else if (error.fix === undefined) pendingRequest.reject(new Error(error.message));
    else pendingRequest.reject(new SqliteFileError(error.message, error.fix));
  });
  worker.on("error", (error) => (exitError = error));
  worker.once("exit", () => {
    sharedWorker = undefined;
    for (const pendingRequest of pendingRequests.values()) pendingRequest.reject(exitError);
    pendingRequests.clear();
  });
  return worker;
}
