import type { Command } from "commander";
import { BUILT_IN_ACTIONS } from "../../kernel-sim";
import { runActCommand, addActOptions, type ActCommandOptions } from "../run-act";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";

export function registerCommand(program: Command, cli: Cli): void {
  const command = program
    .command("revert")
    .helpGroup(HELP_GROUPS.acts)
    .description("undo an Act, or return to a snapshot, as a new Act; commit it with --apply")
    .argument("<id|snapshot>", "an Act id or a snapshot name from ringside log");
  addActOptions(command).action(async (actId: string, options: ActCommandOptions) =>
    runActCommand(
      cli,
      await cli.openSession(),
      { action: BUILT_IN_ACTIONS.revert, input: { act: actId } },
      options,
    ),
  );
}
