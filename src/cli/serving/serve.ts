import { once } from "node:events";
import type { Session, SessionWorkspace } from "../../host";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { startServer, type ServerLogger, type ServerLimits } from "../../server";
import { assertSafeForRemoteCallers, openLoadedSession } from "./remote-callers";

export interface ServeCommandOptions extends ServerLimits {
  readonly host: string;
  readonly port: number;
}

/**
 * Serves until Ctrl-C or SIGTERM. Prints the URL to stdout, and the log to stderr as JSON lines.
 */
export async function runServer(
  cli: Cli,
  { host, port, ...limits }: ServeCommandOptions,
): Promise<void> {
  assertSafeForRemoteCallers(cli, "serve");
  const { as, time, seed, json } = cli.options;
  if ((as ?? time ?? seed) !== undefined) {
    throw new UsageError(
      "serve does not accept --as, --time or --seed: the token determines the principal, and each Act gets its own time and seed.",
    );
  }
  const { log, flush } = createBufferedLogger(cli);
  const session = await openLoadedSession(cli, { shared: true });
  await session.commitDeployment("serve");
  logDeployments(session, log);
  for (const problem of await session.check()) log("problem", { ...problem });

  const runningServer = await startServer(session, { host, port, limits, log });
  const { url } = runningServer;
  log("listening", { url, version: session.workspace.version });
  if (!/^http:\/\/(127\.|\[::1\])/.test(url)) {
    log("warning", {
      message:
        "Tokens will be sent over the network unencrypted. Run the server behind a TLS proxy.",
    });
  }
  if (json) cli.printJson({ url });
  else cli.printLine(url);

  const { signal } = cli.processContext;
  if (!signal.aborted) await once(signal, "abort");
  log("stopping");
  await runningServer.close();
  log("stopped");
  flush();
}

/** Logs each change of version and each replacement of the journal. */
function logDeployments(session: Session, log: ServerLogger): void {
  const logRedirectedDrivers = ({ redirectedDrivers }: SessionWorkspace): void => {
    for (const driver of session.settings.live?.filter((name) =>
      redirectedDrivers.includes(name),
    ) ?? []) {
      const message = `Driver ${driver} is not live, because the active version sends its requests or secrets to another origin. Restart with that version's files to allow it.`;
      log("warning", { message, driver });
    }
  };
  logRedirectedDrivers(session.workspace);
  session.subscribe((event) => {
    if (event.type === "replaced") log("journal-replaced");
    if (event.type !== "workspace") return;
    log("deployed", { version: event.workspace.version });
    logRedirectedDrivers(event.workspace);
  });
}

/** Lines logged in the same event loop iteration are flushed in one write. */
function createBufferedLogger(cli: Cli): { log: ServerLogger; flush: () => void } {
  const lines: string[] = [];
  const flushLogLines = (): void => cli.printToStderr(...lines.splice(0));
  const logEvent: ServerLogger = (event, fields) => {
    const line = JSON.stringify({ time: new Date().toISOString(), event, ...fields });
    if (lines.push(line) === 1) setImmediate(flushLogLines);
  };
  return { log: logEvent, flush: flushLogLines };
}
