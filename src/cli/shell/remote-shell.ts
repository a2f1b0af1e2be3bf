import { text as readText } from "node:stream/consumers";
import { WebSocket } from "ws";
import type { ShellBackend, ShellReply } from "../../host/shell";
import { Halt, type Problem } from "../../kernel-sim";
import type { BlockCompletions } from "../../languages/typescript";
import { CONNECT_TIMEOUT_MS, type ServerClient } from "../../server/client";
import { ENDPOINT_PATHS, PROTOCOL_HEADER, type ShellMessage } from "../../server";

const CLOSE_CODE_MESSAGE_TOO_BIG = 1009;

/** A shell that runs on a server. The client sends only source text and receives only replies. */
export class RemoteShell implements ShellBackend {
  readonly isRemote = true;
  readonly principal: string;
  readonly #socket: WebSocket;
  readonly #pendingRequests = new Map<
    number,
    { resolve: (response: never) => void; reject: (halt: Halt) => void }
  >();
  #lastId = 0;
  #connectionError: Halt | undefined;

  static connect(client: ServerClient, { apply }: { apply?: boolean }): Promise<RemoteShell> {
    const url = client.resolveUrl(ENDPOINT_PATHS.shell) + (apply ? "?apply=true" : "");
    const socket = new WebSocket(url, {
      headers: client.headers,
      handshakeTimeout: CONNECT_TIMEOUT_MS,
    });
    return new Promise<RemoteShell>((resolve, reject) => {
      socket.on("error", (error) => reject(client.createUnreachableError(error)));
      socket.once("close", (code, reason) => reject(createCloseError(code, String(reason))));
      socket.once("unexpected-response", (_, response) => {
        const throwServerError = (body: string): never => {
          client.assertProtocolMatches(response.headers[PROTOCOL_HEADER]);
          throw client.parseErrorResponse(body);
        };
        readText(response).then(throwServerError).catch(reject);
      });
      socket.once("upgrade", ({ headers }) => {
        try {
          client.assertProtocolMatches(headers[PROTOCOL_HEADER]);
        } catch (error) {
          reject(error);
        }
      });
      socket.once("message", (helloMessage: Buffer) => {
        const { principal } = JSON.parse(helloMessage.toString()) as { principal: string };
        resolve(new RemoteShell(socket, principal));
      });
    }).catch((error: unknown) => {
      socket.removeAllListeners("message").terminate();
      throw error;
    });
  }

  private constructor(socket: WebSocket, principal: string) {
    this.principal = principal;
    this.#socket = socket;
    socket.on("message", (messageBytes: Buffer) => {
      const { id, answer: response } = JSON.parse(messageBytes.toString()) as {
        id: number;
        answer: never;
      };
      this.#pendingRequests.get(id)?.resolve(response);
      this.#pendingRequests.delete(id);
    });
    socket.on("close", (code, reason) => {
      this.#connectionError = createCloseError(code, String(reason));
      for (const { reject } of this.#pendingRequests.values()) reject(this.#connectionError);
    });
  }

  /** Rejects with a `Halt` once the connection is lost, as no later entry could succeed. */
  async submitEntry(text: string, signal?: AbortSignal): Promise<ShellReply> {
    const id = ++this.#lastId;
    const sendStop = (): void => this.#sendMessage({ id, type: "stop" });
    signal?.addEventListener("abort", sendStop);
    try {
      return await this.#sendRequest<ShellReply>({ id, type: "enter", text });
    } finally {
      signal?.removeEventListener("abort", sendStop);
    }
  }

  async getCompletions(text: string): Promise<BlockCompletions> {
    const response = await this.#sendRequest<BlockCompletions | ShellReply>({
      id: ++this.#lastId,
      type: "complete",
      text,
    });
    return "names" in response ? response : { typed: "", names: [] };
  }

  close(): void {
    this.#socket.close();
  }

  #sendRequest<T>(message: ShellMessage): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#connectionError) return reject(this.#connectionError);
      this.#pendingRequests.set(message.id, { resolve, reject });
      this.#sendMessage(message);
    });
  }

  #sendMessage(message: ShellMessage): void {
    this.#socket.send(JSON.stringify(message));
  }
}

function createCloseError(code: number, reason: string): Halt {
  if (code === CLOSE_CODE_MESSAGE_TOO_BIG) {
    const fix = "Split it into several blocks. ringside probe shows the limit.";
    return new Halt("limit", {
      code: "too-large",
      message: "The block exceeds the server's message size limit.",
      fix,
    });
  }
  const problem: Problem = {
    code: "connection-lost",
    message: `The connection was closed. ${reason}`.trim(),
    fix: "Reconnect. If a block was being applied, /sys/records shows whether it committed.",
  };
  return new Halt("failed", problem);
}
