import type { Command } from "commander";
import { runActCommand, addActOptions, type ActCommandOptions } from "../run-act";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { readActionRequest } from "../input";
import { parsePositionSpecifier } from "../option-values";

export function registerCommand(program: Command, cli: Cli): void {
  const command = program
    .command("act")
    .helpGroup(HELP_GROUPS.acts)
    .description("preview an Act and show its diff; commit it with --apply")
    .argument("<name>", "the Action")
    .option("--input <json|@file>", "the Action's input; @- reads stdin");
  addActOptions(command)
    .option(
      "--resend",
      "resend a live write with an unknown outcome, using its original idempotency key",
    )
    .option(
      "--at <snapshot|id|position>",
      "preview on the objects at that position",
      parsePositionSpecifier,
    )
    .action(async (action: string, options: ActCommandOptions & { input?: string }) => {
      const session = await cli.openSession();
      await runActCommand(
        cli,
        session,
        await readActionRequest(cli, session, action, options.input),
        options,
      );
    });
}
