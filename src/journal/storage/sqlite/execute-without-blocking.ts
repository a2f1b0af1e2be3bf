import { readStats } from "./attached-file";
import type { SqliteRequest } from "./execute-request";
import { InlineReader } from "./inline-reader";
import { executeRequestInWorker } from "./worker-client";

interface FileState {
  readonly reader: InlineReader;
  pendingCount: number;
  pendingCloseCount: number;
}

const statesByFile = new Map<string, FileState>();

/** Like `executeRequest`, but everything other than a small `get` runs on the worker thread. */
export async function executeWithoutBlocking(request: SqliteRequest): Promise<unknown> {
  const { file, operation } = request;
  const state = statesByFile.get(file) ?? {
    reader: new InlineReader(file),
    pendingCount: 0,
    pendingCloseCount: 0,
  };
  statesByFile.set(file, state);
  const { reader } = state;
  const values = operation.type === "get" ? reader.tryGet(operation.keys) : undefined;
  if (values !== undefined) return values;

  const stats = operation.type === "get" ? readStats(file) : undefined;
  const isClose = operation.type === "close";
  if (isClose) {
    reader.detach();
    state.pendingCloseCount++;
  }
  state.pendingCount++;
  try {
    const result = await executeRequestInWorker({ ...request, flagsBuffer: reader.flags.buffer });
    if (stats !== undefined && state.pendingCloseCount === 0) reader.tryAttach(stats);
    return result;
  } finally {
    state.pendingCount--;
    if (isClose) state.pendingCloseCount--;
    if (isClose && state.pendingCount === 0) statesByFile.delete(file);
  }
}
