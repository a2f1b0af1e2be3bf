import type { Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import type { TokenCommandOptions } from "../serving/manage-tokens";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("token")
    .helpGroup(HELP_GROUPS.hosts)
    .description("create a principal's token for serve, or list or revoke tokens")
    .argument("[principal]", "the principal that the token authenticates")
    .option("--list", "list the tokens, by id")
    .option("--revoke [id]", "revoke this token, or all of the principal's tokens")
    .action(async (principal: string | undefined, options: TokenCommandOptions) => {
      const { manageTokens } = await import("../serving/manage-tokens");
      await manageTokens(cli, principal, options);
    });
}
