import type { Command } from "commander";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { HELP_GROUPS } from "../help-groups";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("export")
    .helpGroup(HELP_GROUPS.workspace)
    .description("write the current objects to data files, so that a clone includes them")
    .action(async () => {
      if (cli.options.as !== undefined)
        throw new UsageError(
          "export does not accept --as: objects that the principal cannot read would be lost.",
        );
      const { exportObjects } = await import("../export-objects");
      await exportObjects(cli);
    });
}
