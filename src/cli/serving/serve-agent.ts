import { finished } from "node:stream/promises";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { OWNER_PRINCIPAL } from "../../kernel-sim";
import type { Cli } from "../cli";
import {
  assertSafeForRemoteCallers,
  assertRemotePrincipal,
  openLoadedSession,
} from "./remote-callers";
import { createMcpServer } from "../../server";

/** Serves until the agent closes stdin, or Ctrl-C. */
export async function serveAgent(cli: Cli, canApply: boolean): Promise<void> {
  assertSafeForRemoteCallers(cli, "mcp");
  const { as: principal = OWNER_PRINCIPAL, time, seed } = cli.options;
  const session = await openLoadedSession(cli);
  assertRemotePrincipal(session.workspace.definitions, principal);

  const { stdin, stdout, signal } = cli.processContext;
  const stdioServer = serveStdio(
    () => createMcpServer(session, { principal, time, seed, apply: canApply }),
    {
      transport: new StdioServerTransport(stdin, stdout),
      onerror: ({ message }) => cli.printToStderr(message),
    },
  );
  try {
    await finished(stdin, { signal, writable: false });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await stdioServer.close();
  }
}
