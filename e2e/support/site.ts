import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

const SUB_PATH = "/some/where/";

export interface SiteServer {
  readonly url: string;
  close(): void;
}

/** Serves the built site as a plain static host would: from a sub-path, with no special headers. */
export async function serveSite(): Promise<SiteServer> {
  const serveStaticFiles = sirv("dist/site", { etag: true });
  const httpServer = createServer((request, response) => {
    if (!request.url?.startsWith(SUB_PATH)) return void response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    serveStaticFiles(request, response);
  });
  await once(httpServer.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(httpServer.address() as AddressInfo).port}${SUB_PATH}`,
    close: () => httpServer.close().closeAllConnections(),
  };
}
