import { Option, type Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import type { ShellCommandOptions } from "../shell/open-shell";

export function registerCommand(program: Command, cli: Cli): void {
  const sshPrincipalsOption = new Option(
    "--ssh-principals",
    "print sshd's AuthorizedPrincipalsFile, which starts this shell for each principal",
  );
  program
    .command("shell")
    .helpGroup(HELP_GROUPS.hosts)
    .description(
      "run TypeScript blocks, interactive or piped, with only a principal's exports in scope",
    )
    .option("--apply", "commit each block as it runs")
    .option(
      "--resend",
      "resend a live write with an unknown outcome, using its original idempotency key",
    )
    .option("--remote <url>", "run the blocks on this server")
    .option("--token <token>", "the token for that server (default: RINGSIDE_TOKEN)")
    .addOption(sshPrincipalsOption.conflicts(["remote", "resend"]))
    .action(async (options: ShellCommandOptions) => {
      const { openShell } = await import("../shell/open-shell");
      await openShell(cli, options);
    });
}
