import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Page } from "@playwright/test";

/**
 * The client uses an older Comlink protocol than Ringside, so the stub serves the client's copy.
 */
const COMLINK_PATH = "node_modules/@webcontainer/api/dist/vendor/index.js";

const IFRAME_SCRIPT = `
  import { Comlink } from "/comlink.js";
  const { expose, proxy } = Comlink;
  const post = async (path, body) => (await fetch(path, { method: "POST", body })).json();
  const instance = {
    fs: () => proxy({}),
    previewScript() {},
    runtimeInfo: () => ({}),
    teardown() {},
    loadFiles: (tree) => post("/mount", tree),
    run(command, stdout, stderr, output) {
      const onExit = post("/run", JSON.stringify(command)).then(async ({ code, text }) => {
        await output(new TextEncoder().encode(text));
        return code;
      });
      return proxy({ onExit });
    },
  };
  const { port1, port2 } = new MessageChannel();
  expose({ build: () => proxy(instance) }, port1);
  parent.postMessage({ type: "init" }, "*", [port2]);`;

/** The client's wire format: a directory `d`, or a file `f` whose content `c` is binary if `b`. */
type FileTreeNode = { d: Record<string, FileTreeNode> } | { f: { c: string; b?: boolean } };

function writeFileTree(path: string, node: FileTreeNode): void {
  if ("f" in node) return writeFileSync(path, node.f.c, node.f.b ? "latin1" : "utf8");
  mkdirSync(path);
  for (const [name, child] of Object.entries(node.d)) writeFileTree(join(path, name), child);
}

/**
 * Stubs StackBlitz on loopback: receives the files and the command, and runs them with the local
 * Node.
 */
export async function startWebContainerStub(
  page: Page,
  directory: string,
  { shouldRespond = true } = {},
) {
  const cwd = join(directory, "container");
  let requestCount = 0;
  const httpServer = createServer(async (request, response) => {
    requestCount++;
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    response.setHeader("Cross-Origin-Resource-Policy", "cross-origin");
    if (request.url === "/comlink.js") {
      response.setHeader("Content-Type", "text/javascript").end(readFileSync(COMLINK_PATH));
    } else if (request.url === "/mount") {
      writeFileTree(cwd, await json(request));
      response.end("null");
    } else if (request.url === "/run") {
      const { command, args, env } = await json(request);
      // A separate `HOME` gives an empty cache, so the type check must use the mounted files.
      const isolatedEnv = { PATH: process.env.PATH, HOME: cwd, ...env };
      execFile(command, args, { cwd, env: isolatedEnv }, (error, stdout, stderr) =>
        response.end(JSON.stringify({ code: error?.code ?? 0, text: stdout + stderr })),
      );
    } else {
      response
        .setHeader("Content-Type", "text/html")
        .end(shouldRespond ? `<script type="module">${IFRAME_SCRIPT}</script>` : "");
    }
  });
  await once(httpServer.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(httpServer.address() as AddressInfo).port}`;
  await page.addInitScript(
    (url) => Object.assign(globalThis, { WEBCONTAINER_API_IFRAME_URL: url }),
    origin,
  );
  return { getRequestCount: () => requestCount };
}
