import { workerData } from "node:worker_threads";
import { runBuiltScript } from "../start/run-script";
import type { WorkerData } from "../start/spawn";

runBuiltScript("sandbox", (workerData as WorkerData).cacheTag);
