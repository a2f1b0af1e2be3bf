import type { Session } from "../../host";
import { getAuthority, OWNER_PRINCIPAL, type Definitions } from "../../kernel-sim";
import type { Cli } from "../cli";
import { UsageError } from "../exit";

/** Enough that one caller's infinite loop leaves a worker for other callers. */
const SHARED_WORKER_COUNT = 4;

/**
 * Validates the options of a command that runs remote callers' code: `serve`, `mcp` or an SSH
 * shell.
 */
export function assertSafeForRemoteCallers({ options }: Cli, commandName: string): void {
  if (options.caps === undefined) {
    throw new UsageError(
      `${commandName} requires --caps, the capability ceiling for all callers: for example --caps '*.read', or --caps '*' to rely on their roles.`,
    );
  }
  if (options.engine === "native") {
    throw new UsageError(
      `${commandName} runs untrusted code, so it does not accept --engine native.`,
    );
  }
}

export function assertRemotePrincipal(definitions: Definitions, principal: string): void {
  if (principal === OWNER_PRINCIPAL) {
    const principalNames =
      [...definitions.principals.keys()].join(", ") || "ringside.yaml declares none";
    throw new UsageError(
      `A remote caller cannot be ${OWNER_PRINCIPAL}. Use a declared principal: ${principalNames}.`,
    );
  }
  getAuthority(definitions, principal);
}

/**
 * Opens a session and loads its workspace and data, so that an error in them fails the command at
 * startup. The session follows later deployments.
 */
export async function openLoadedSession(cli: Cli, { shared = false } = {}): Promise<Session> {
  const session = await cli.openSession({
    workers: shared ? SHARED_WORKER_COUNT : undefined,
    followsDeployments: true,
  });
  await session.query("true");
  return session;
}
