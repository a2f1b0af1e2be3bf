import { once, setMaxListeners } from "node:events";
import { createServer, IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import manifest from "../../package.json" with { type: "json" };
import type { Session } from "../host";
import { Halt } from "../kernel-sim";
import type { ServerLogger } from "./responses";
import { Authenticator } from "./authenticator";
import { PROTOCOL_VERSION, type ServerLimits } from "./protocol";
import { createHttpApp } from "./routes";
import { ShellSocketServer } from "./shell-socket-server";

/** How long a shutdown waits for running Acts before it aborts them. */
const SHUTDOWN_GRACE_MS = 10_000;

export interface ServerOptions {
  readonly host: string;
  readonly port: number;
  readonly limits: ServerLimits;
  readonly log: ServerLogger;
}

export interface RunningServer {
  readonly url: string;
  /** Stops accepting requests, and resolves once in-flight requests are complete. */
  close(): Promise<void>;
}

/**
 * Node emits `upgrade` for every request with an Upgrade header. Java's client and `curl --http2`
 * request an HTTP/2 upgrade each time, and must be handled as ordinary requests.
 */
class WebSocketOnlyUpgradeRequest extends IncomingMessage {
  declare isUpgradeRequested: boolean;

  get upgrade(): boolean {
    return this.isUpgradeRequested && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(isUpgradeRequested: boolean) {
    this.isUpgradeRequested = isUpgradeRequested;
  }
}

export async function startServer(
  session: Session,
  { host, port, limits, log }: ServerOptions,
): Promise<RunningServer> {
  const shutdownController = new AbortController();
  setMaxListeners(Infinity, shutdownController.signal);
  const serverInfo = {
    protocol: PROTOCOL_VERSION,
    version: manifest.version,
    get limits() {
      return { ...session.getLimits(), ...limits };
    },
  };
  const serverContext = {
    session,
    authenticator: new Authenticator(session, limits.rate),
    info: serverInfo,
    log,
    signal: shutdownController.signal,
  };
  const shellServer = new ShellSocketServer(serverContext);
  const httpServer = createServer(
    { requestTimeout: 60_000, IncomingMessage: WebSocketOnlyUpgradeRequest },
    getRequestListener(createHttpApp(serverContext).fetch),
  );
  httpServer.on(
    "upgrade",
    (request, socket, head) => void shellServer.handleUpgrade(request, socket, head),
  );

  await once(httpServer.listen({ host, port, backlog: 4096 }), "listening").catch(
    (error: Error) => {
      const message = `Cannot listen on ${host}, port ${port}: ${error.message}`;
      throw new Halt("failed", {
        code: "cannot-listen",
        message,
        fix: "Use a different port or host.",
      });
    },
  );
  const { address, family, port: boundPort } = httpServer.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${boundPort}`,
    async close() {
      const closePromise = new Promise((resolve) => httpServer.close(resolve));
      // A keep-alive connection becomes idle only after its response, so poll for idle connections.
      const idleCloseTimer = setInterval(() => httpServer.closeIdleConnections(), 50);
      const graceTimer = setTimeout(() => {
        shutdownController.abort();
        shellServer.terminate();
        httpServer.closeAllConnections();
      }, SHUTDOWN_GRACE_MS);
      await Promise.all([closePromise, shellServer.close()]);
      clearInterval(idleCloseTimer);
      clearTimeout(graceTimer);
    },
  };
}
