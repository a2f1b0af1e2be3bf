import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { onTestFinished } from "vitest";

export interface TcpProxy {
  /** `targetUrl` with the proxy's port. */
  readonly url: string;
  /** While it is set, connections stay open and all data is discarded. */
  isStalled: boolean;
}

/** Starts a proxy to the loopback server at `targetUrl`. It stops when the test ends. */
export async function startTcpProxy(targetUrl: string): Promise<TcpProxy> {
  const url = new URL(targetUrl);
  const targetPort = Number(url.port);
  const sockets = new Set<Socket>();

  function forwardData(source: Socket, destination: Socket): void {
    sockets.add(source);
    source.on("data", (chunk) => proxy.isStalled || destination.write(chunk));
    source.on("error", () => {}).on("close", () => destination.destroy());
  }
  const server = createServer((clientSocket) => {
    const serverSocket = connect(targetPort, "127.0.0.1");
    forwardData(clientSocket, serverSocket);
    forwardData(serverSocket, clientSocket);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server, "listening");
  url.port = String((server.address() as AddressInfo).port);
  const proxy = { url: url.href, isStalled: false };
  return proxy;
}
