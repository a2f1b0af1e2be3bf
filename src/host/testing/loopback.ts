import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface ReceivedRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
  /** Sends the response. A `body` that is not a string is sent as JSON. */
  readonly reply: (body: unknown, status?: number, headers?: Record<string, string>) => void;
  readonly response: ServerResponse;
}

export interface LoopbackServer {
  readonly url: string;
  readonly requests: ReceivedRequest[];
  /** Resolves with the request at `index` once it has arrived. */
  waitForRequest(index: number): Promise<ReceivedRequest>;
}

/**
 * Starts an HTTP server for the current test. A request that `handleRequest` does not reply to
 * stays open.
 */
export async function startLoopbackServer(
  handleRequest: (request: ReceivedRequest, index: number) => void = () => {},
): Promise<LoopbackServer> {
  const requests: ReceivedRequest[] = [];
  const httpServer = createServer(async (request, response) => {
    const { method = "", url = "", headers } = request;
    const sendReply: ReceivedRequest["reply"] = (body, status = 200, responseHeaders = {}) =>
      void response
        .writeHead(status, responseHeaders)
        .end(typeof body === "string" ? body : JSON.stringify(body));
    const receivedRequest = {
      method,
      url,
      headers,
      body: await text(request),
      reply: sendReply,
      response,
    };
    handleRequest(receivedRequest, requests.push(receivedRequest) - 1);
    httpServer.emit("received");
  });
  await once(httpServer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    httpServer.closeAllConnections();
    httpServer.close();
  });
  return {
    url: `http://127.0.0.1:${(httpServer.address() as AddressInfo).port}`,
    requests,
    async waitForRequest(index) {
      while (requests[index] === undefined) await once(httpServer, "received");
      return requests[index];
    },
  };
}

export const SECRET_TOKEN = "s3cr3t/t0ken+x";

/** Returns settings that send the fixture workspace's `bank` Calls to this server. */
export function buildLiveSettings({ url }: LoopbackServer) {
  return { live: ["bank"], baseUrls: { bank: url }, secrets: { BANK_TOKEN: SECRET_TOKEN } };
}
