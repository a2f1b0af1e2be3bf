import { Shell, type ShellBackend } from "../../host/shell";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { openLoadedSession } from "../serving/remote-callers";
import { runShellScript } from "./run-script";
import { buildAuthorizedPrincipalsFile } from "./ssh-principals";
import { runInteractiveShell } from "./interactive-shell";

export interface ShellCommandOptions {
  readonly apply?: boolean;
  readonly resend?: boolean;
  readonly remote?: string;
  readonly token?: string;
  readonly sshPrincipals?: boolean;
}

export async function openShell(cli: Cli, options: ShellCommandOptions): Promise<void> {
  const { apply, resend, remote } = options;
  const runPrompt = (shellBackend: ShellBackend): Promise<void> =>
    cli.processContext.stdin.isTTY
      ? runInteractiveShell(cli, shellBackend)
      : runShellScript(cli, shellBackend);

  if (remote === undefined) {
    if (options.token !== undefined) throw new UsageError("--token requires --remote.");
    const session = await openLoadedSession(cli);
    if (options.sshPrincipals)
      return cli.printLine(
        buildAuthorizedPrincipalsFile(cli, session.workspace.definitions, options),
      );
    return runPrompt(new Shell(session, { ...cli.requestOptions, apply, resend }));
  }

  const { json: _json, workspace: _workspace, ...settings } = cli.options;
  const [settingName] =
    Object.entries({ ...settings, resend }).find(([, value]) => value !== undefined) ?? [];
  if (settingName !== undefined) {
    const flagName = settingName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(
      `A remote caller cannot set --${flagName}: it is determined by the token and the server.`,
    );
  }
  const [{ RemoteShell }, { ServerClient }] = await Promise.all([
    import("./remote-shell"),
    import("../../server/client"),
  ]);
  const client = new ServerClient(remote, options.token ?? cli.processContext.env.RINGSIDE_TOKEN);
  const shell = await RemoteShell.connect(client, { apply });
  try {
    await runPrompt(shell);
  } finally {
    shell.close();
  }
}
