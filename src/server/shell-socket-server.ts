import { STATUS_CODES, type IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer, type RawData, type WebSocket } from "ws";
import { z } from "zod";
import { Shell } from "../host/shell";
import { toErrorResponse, buildResponseHeaders } from "./responses";
import { withCallerFixes } from "./caller-fixes";
import {
  ENDPOINT_PATHS,
  PROTOCOL_VERSION,
  PROTOCOL_HEADER,
  HttpError,
  type ShellMessage,
} from "./protocol";
import { createBadRequestError } from "./read-body";
import type { ServerContext } from "./routes";

const HEARTBEAT_INTERVAL_MS = 30_000;
/** Maximum number of messages per shell that are awaiting a response. */
const MAX_PENDING_MESSAGES = 16;

const SHELL_MESSAGE_SCHEMA: z.ZodType<ShellMessage> = z.discriminatedUnion("type", [
  z.strictObject({ id: z.int(), type: z.literal("enter"), text: z.string() }),
  z.strictObject({ id: z.int(), type: z.literal("complete"), text: z.string() }),
  z.strictObject({ id: z.int(), type: z.literal("stop") }),
]);

/**
 * Serves shells over WebSockets. A client sends source, which is type-checked and run here as its
 * principal.
 */
export class ShellSocketServer {
  readonly #serverContext: ServerContext;
  readonly #server: WebSocketServer;
  readonly #principalsBySocket = new Map<WebSocket, string>();
  readonly #pendingResponses = new Set<Promise<void>>();
  #isClosing = false;

  constructor(serverContext: ServerContext) {
    this.#serverContext = serverContext;
    this.#server = new WebSocketServer({
      noServer: true,
      maxPayload: serverContext.info.limits.messageBytes,
    });
    this.#server.on("headers", (headers) =>
      headers.push(`${PROTOCOL_HEADER}: ${PROTOCOL_VERSION}`),
    );
  }

  async handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const { authenticator, log } = this.#serverContext;
    socket.on("error", () => socket.destroy());
    try {
      authenticator.validateHeaders(request);
      const [path, query = ""] = (request.url ?? "").split("?");
      if (path !== ENDPOINT_PATHS.shell) {
        throw new HttpError(404, {
          code: "unknown-route",
          message: `The shell is at ${ENDPOINT_PATHS.shell}.`,
        });
      }
      if (!/^(apply=(true|false))?$/.test(query))
        throw createBadRequestError(
          "The only query parameter that the shell accepts is apply=true or apply=false.",
        );
      const principal = await this.#authenticateRequest(request);
      this.#assertWithinSessionLimit(principal);
      const shell = new Shell(this.#serverContext.session, {
        principal,
        apply: query === "apply=true",
      });
      this.#server.handleUpgrade(request, socket, head, (webSocket) =>
        this.#handleConnection(webSocket, request, shell),
      );
    } catch (error) {
      const { status, body } = toErrorResponse(error, log);
      log("shell-refused", { status, code: body.errors[0]?.code });
      const headers = Object.entries({ ...buildResponseHeaders(status), connection: "close" });
      const lines = [
        `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
        ...headers.map((header) => header.join(": ")),
      ];
      socket.end(`${lines.join("\r\n")}\r\n\r\n${JSON.stringify(body)}`, () => socket.destroy());
    }
  }

  /** Sends all pending responses, then closes every WebSocket. */
  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.all(this.#pendingResponses);
    for (const webSocket of this.#principalsBySocket.keys())
      webSocket.close(1001, "The server is shutting down.");
  }

  terminate(): void {
    for (const webSocket of this.#principalsBySocket.keys()) webSocket.terminate();
  }

  #handleConnection(webSocket: WebSocket, request: IncomingMessage, shell: Shell): void {
    const { log } = this.#serverContext;
    const { principal } = shell;
    const controllersById = new Map<number, AbortController>();
    let pendingCount = 0;
    let messageQueue: Promise<void> = Promise.resolve();
    let isAlive = true;
    const heartbeatTimer = setInterval(() => {
      if (!isAlive) return webSocket.terminate();
      isAlive = false;
      webSocket.ping();
    }, HEARTBEAT_INTERVAL_MS);

    this.#principalsBySocket.set(webSocket, principal);
    log("shell-opened", { principal });
    webSocket.on("pong", () => (isAlive = true));
    webSocket.on("error", ({ message }) => log("shell-error", { principal, error: message }));
    webSocket.on("close", () => {
      clearInterval(heartbeatTimer);
      for (const controller of controllersById.values()) controller.abort();
      this.#principalsBySocket.delete(webSocket);
      log("shell-closed", { principal });
    });
    webSocket.on("message", (rawMessage) => {
      const message = parseMessage(rawMessage);
      if (message === undefined) return webSocket.close(1008, "Invalid shell message.");
      if (message.type === "stop") return controllersById.get(message.id)?.abort();
      if (++pendingCount > MAX_PENDING_MESSAGES)
        return webSocket.close(1008, "Too many pending messages.");
      const controller = new AbortController();
      controllersById.set(message.id, controller);
      const responsePromise = (messageQueue = messageQueue.then(async () => {
        const response = await this.#handleMessage(request, shell, message, controller.signal);
        // Awaiting the write applies backpressure, so a client that never reads cannot exhaust
        // memory.
        await new Promise((resolve) =>
          webSocket.send(JSON.stringify({ id: message.id, answer: response }), resolve),
        );
        pendingCount--;
        controllersById.delete(message.id);
        this.#pendingResponses.delete(responsePromise);
      }));
      this.#pendingResponses.add(responsePromise);
    });
    webSocket.send(JSON.stringify({ protocol: PROTOCOL_VERSION, principal }));
  }

  async #handleMessage(
    request: IncomingMessage,
    shell: Shell,
    { type, text }: Exclude<ShellMessage, { type: "stop" }>,
    signal: AbortSignal,
  ): Promise<object> {
    const { log } = this.#serverContext;
    try {
      // Authenticate every message, so that revoking a token also affects open shells.
      await this.#authenticateRequest(request);
      if (type === "complete") return await shell.getCompletions(text);
      const reply = await shell.submitEntry(text, signal);
      const { outcome, record } = reply;
      log("block", {
        principal: shell.principal,
        outcome,
        act: record?.id,
        applied: record?.applied,
      });
      return withCallerFixes(reply);
    } catch (error) {
      return toErrorResponse(error, log).body;
    }
  }

  async #authenticateRequest(request: IncomingMessage): Promise<string> {
    if (this.#isClosing)
      throw new HttpError(503, { code: "shutting-down", message: "The server is shutting down." });
    return this.#serverContext.authenticator.authenticateRequest(request);
  }

  #assertWithinSessionLimit(principal: string): void {
    const { sessions: maxSessions } = this.#serverContext.info.limits;
    if (
      [...this.#principalsBySocket.values()].filter(
        (socketPrincipal) => socketPrincipal === principal,
      ).length < maxSessions
    )
      return;
    throw new HttpError(429, {
      code: "too-many-sessions",
      message: `${principal} is limited to ${maxSessions} shells open at once.`,
      fix: "Close another shell, or ask the server's operator to raise the session limit.",
    });
  }
}

function parseMessage(rawMessage: RawData): ShellMessage | undefined {
  try {
    return SHELL_MESSAGE_SCHEMA.parse(JSON.parse((rawMessage as Buffer).toString()));
  } catch {
    return undefined;
  }
}
