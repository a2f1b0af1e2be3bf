import { hash } from "node:crypto";
import { parentPort, workerData, type MessagePort } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import type { Files, LoadedWorkspace } from "../../workspace";
import type { Guest } from "../guest";
import { getBuildStamp } from "../start/build-stamp";
import { createDiskCache } from "../start/disk-cache";
import type { WorkerData } from "../start/spawn";
import { serveRequests } from "../worker/service";

export function serveInNode(createGuest: (wasm: WebAssembly.Module) => Guest): void {
  const port = parentPort as MessagePort;
  port.on("message", (message) => message === null && process.exit());
  const guest = createGuest((workerData as WorkerData).wasm);
  serveRequests(
    {
      guest: Promise.resolve(guest),
      loadWorkspace: loadWorkspaceCached,
      hashText: (text) => hash("sha256", text),
    },
    nodeEndpoint(port),
  );
  // Warm up while the host is still loading or reading the workspace directory.
  guest.warmUp();
}

/** On a cache hit for `version`, neither the YAML parser nor the grammar is loaded. */
async function loadWorkspaceCached(files: Files, version: string): Promise<LoadedWorkspace> {
  const workspaceCache = createDiskCache<LoadedWorkspace>("workspaces", 16);
  const key = `${version}-${getBuildStamp()}`;
  const cachedWorkspace = workspaceCache.read(key);
  if (cachedWorkspace !== undefined) return cachedWorkspace;
  const { loadWorkspace } = await import("./load-workspace");
  const workspace = loadWorkspace(files);
  workspaceCache.write(key, workspace);
  return workspace;
}
