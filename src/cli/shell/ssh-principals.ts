import { createRequire } from "node:module";
import { resolveJournalLocation } from "../../journal/node";
import type { Definitions } from "../../kernel-sim";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { assertSafeForRemoteCallers } from "../serving/remote-callers";

/**
 * Builds the text of sshd's AuthorizedPrincipalsFile. sshd accepts a certificate only for a name
 * listed here, and runs that line's forced command regardless of the command requested. The
 * certificate therefore selects the principal, and Ringside never has to parse one.
 */
export function buildAuthorizedPrincipalsFile(
  cli: Cli,
  { principals }: Definitions,
  { apply }: { apply?: boolean },
): string {
  assertSafeForRemoteCallers(cli, "A shell over SSH");
  const {
    as,
    time,
    seed,
    journal,
    caps,
    limit = {},
    live,
    mock,
    secret,
    baseUrl = {},
  } = cli.options;
  if ((as ?? time ?? seed) !== undefined) {
    throw new UsageError(
      "--ssh-principals does not accept --as, --time or --seed: the certificate determines the principal.",
    );
  }
  const repeatFlag = (flag: string, values: readonly string[] = []): string[] =>
    values.flatMap((value) => [flag, value]);
  const formatKeyValuePairs = (settings: object): string[] =>
    Object.entries(settings).map((settingEntry) => settingEntry.join("="));
  const command = [
    process.execPath,
    createRequire(import.meta.url).resolve("#built/ringside"),
    "shell",
    ...repeatFlag("--workspace", [cli.getWorkspaceDirectory()]),
    ...(journal === undefined
      ? []
      : ["--journal", resolveJournalLocation(journal, cli.processContext.cwd)]),
    ...repeatFlag("--caps", caps),
    ...repeatFlag("--limit", formatKeyValuePairs(limit)),
    ...repeatFlag("--live", live),
    ...repeatFlag("--mock", mock),
    ...repeatFlag("--secret", secret),
    ...repeatFlag("--base-url", formatKeyValuePairs(baseUrl)),
    ...(apply ? ["--apply"] : []),
  ];
  const lines = [...principals.keys()].map((name) => {
    const forcedCommand = [...command, `--as=${name}`].map(quoteShellArgument).join(" ");
    if (/\s/.test(name) || /[#\r\n]/.test(forcedCommand)) {
      throw new UsageError(
        `Cannot write an sshd entry for ${JSON.stringify(name)}: the name must not contain whitespace, and the command must not contain # or a line break.`,
      );
    }
    return `restrict,pty,command="${forcedCommand.replaceAll('"', '\\"')}" ${name}`;
  });
  return lines.join("\n");
}

/** sshd passes the command to the Unix user's shell. */
function quoteShellArgument(text: string): string {
  return /^[\w=:/.@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
