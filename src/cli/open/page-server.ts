import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import sirv from "sirv";
import type { JournalStorage } from "../../host";
import { captureResult } from "../../kernel-sim";
import type { ServedDirectory } from "../../workspace/sharing";

/** These enable cross-origin isolation, which "Run in Node" requires. */
const SECURITY_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Frame-Options": "DENY",
  "X-Content-Type-Options": "nosniff",
};

/**
 * Derives a stable port from `id`, because the browser stores file history and unsaved edits per
 * origin.
 */
function getDefaultPort(id: string): number {
  return 20_000 + (Number.parseInt(id.slice(-6), 16) % 10_000);
}

/**
 * Serves the built page on loopback, and `servedDirectory` only to that page. Every request must
 * have this server's `Host`, which prevents DNS rebinding. A directory request must also have this
 * `Origin` and the key from the printed URL, which other local users do not have.
 */
export async function servePage(
  servedDirectory: ServedDirectory<JournalStorage>,
  port?: number,
): Promise<{ url: string; close: () => Promise<void> }> {
  const bundlePath = createRequire(import.meta.url).resolve("#built/ringside");
  const serveStaticFile = sirv(join(bundlePath, "../../site"), { dev: true, etag: true });
  const methodsByName = new Map<string, (...args: never[]) => unknown>(
    Object.entries(servedDirectory).map(([name, method]) => [`/folder/${name}`, method]),
  );
  const key = randomBytes(24).toString("hex");
  const httpServer = createServer();
  const listenOnPort = (listenPort: number): Promise<unknown> =>
    once(httpServer.listen(listenPort, "127.0.0.1"), "listening");
  await (port === undefined
    ? listenOnPort(getDefaultPort(servedDirectory.about().id)).catch(() => listenOnPort(0))
    : listenOnPort(port));
  const { origin, host } = new URL(
    `http://127.0.0.1:${(httpServer.address() as AddressInfo).port}`,
  );

  const isAuthorized = ({ method, headers }: IncomingMessage): boolean => {
    const [actualAuthorization, expectedAuthorization] = [
      Buffer.from(headers.authorization ?? ""),
      Buffer.from(`Bearer ${key}`),
    ];
    const hasKey =
      actualAuthorization.length === expectedAuthorization.length &&
      timingSafeEqual(actualAuthorization, expectedAuthorization);
    return method === "POST" && headers.origin === origin && hasKey;
  };

  async function handleRequest(
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<unknown> {
    const method = methodsByName.get(request.url ?? "");
    if (request.headers.host !== host || (method && !isAuthorized(request))) {
      return response.writeHead(403).end("Use the URL that ringside open printed.\n");
    }
    response.setHeaders(new Headers(SECURITY_HEADERS));
    if (method === undefined) return serveStaticFile(request, response);
    const args = (await json(request)) as never[];
    const result = await captureResult(() => method(...args));
    return response.setHeader("Content-Type", "application/json").end(JSON.stringify(result));
  }

  httpServer.on("request", (request, response) => {
    handleRequest(request, response).catch(() => response.writeHead(400).end());
  });
  return {
    url: `${origin}/?folder#key=${key}`,
    async close() {
      httpServer.close().closeAllConnections();
      await once(httpServer, "close");
    },
  };
}
