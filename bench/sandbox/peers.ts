// Each peer runs one invocation on fresh state, using the fastest method that it documents.
// None of them checks authority or types, or produces a record.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import ivm from "isolated-vm";
import { getQuickJS } from "quickjs-emscripten";
import { createRunner } from "run";
import {
  buildInvocationScript,
  SDK_SCRIPT,
  type Item,
  type WorkloadResult,
  type WorkloadName,
} from "./workloads.ts";

export interface PeerSandbox {
  readonly name: string;
  readonly isWebAssembly: boolean;
  /** Slow peers get fewer runs. */
  readonly isSlow?: boolean;
  prepareRunner(
    workloadName: WorkloadName,
    rows: readonly Item[],
  ): Promise<() => WorkloadResult | Promise<WorkloadResult>>;
}

function createRowReader(rows: readonly Item[]): (id: string) => string {
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  return (id) => JSON.stringify(rowsById.get(id));
}

export const PEER_SANDBOXES: readonly PeerSandbox[] = [
  {
    name: "quickjs-emscripten, a new context",
    isWebAssembly: true,
    async prepareRunner(workloadName, rows) {
      const runtime = (await getQuickJS()).newRuntime();
      const script = `${SDK_SCRIPT};${buildInvocationScript(workloadName, "read")}`;
      const readRow = createRowReader(rows);
      return () => {
        const context = runtime.newContext();
        context
          .newFunction("read", (id) => context.newString(readRow(context.getString(id))))
          .consume((handle) => context.setProp(context.global, "read", handle));
        const text = context
          .unwrapResult(context.evalCode(script))
          .consume((handle) => context.getString(handle));
        context.dispose();
        return JSON.parse(text);
      };
    },
  },
  {
    name: "isolated-vm, a new context, compiled once",
    isWebAssembly: false,
    async prepareRunner(workloadName, rows) {
      // Its documentation advises against snapshots, which do not preserve closures.
      const isolate = new ivm.Isolate({ memoryLimit: 256 });
      const script = isolate.compileScriptSync(
        `${SDK_SCRIPT};${buildInvocationScript(workloadName, "read")}`,
      );
      const readRow = new ivm.Callback(createRowReader(rows));
      return () => {
        const context = isolate.createContextSync();
        context.global.setSync("read", readRow);
        const text = script.runSync(context);
        context.release();
        return JSON.parse(text);
      };
    },
  },
  {
    name: "run",
    isWebAssembly: true,
    isSlow: true,
    async prepareRunner(workloadName, rows) {
      const runner = createRunner({
        syncHostFunctions: { store: { read: createRowReader(rows) } },
        limits: { maxBridgeRequests: 2000 },
      });
      const source = `${SDK_SCRIPT}; return ${buildInvocationScript(workloadName, "store.read")}`;
      return async () => {
        const result = await runner.run({ source });
        return JSON.parse(result.status === "completed" ? (result.value as string) : "{}");
      };
    },
  },
  {
    name: "a new Worker, sent the rows that it reads",
    isWebAssembly: false,
    isSlow: true,
    async prepareRunner(workloadName, rows) {
      const script = `const { parentPort, workerData } = require("node:worker_threads");
        const read = (id) => workerData[id];
        ${SDK_SCRIPT}; parentPort.postMessage(${buildInvocationScript(workloadName, "read")});`;
      const workerData = rows
        .slice(0, workloadName === "small" ? 1 : undefined)
        .map((row) => JSON.stringify(row));
      return async () => {
        const worker = new Worker(script, { eval: true, workerData, execArgv: [] });
        const [text] = await once(worker, "message");
        void worker.terminate();
        return JSON.parse(text);
      };
    },
  },
];
