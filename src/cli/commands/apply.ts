import type { Command } from "commander";
import { printRecord } from "../run-act";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { readRecord } from "../record-file";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("apply")
    .helpGroup(HELP_GROUPS.acts)
    .description("commit a previewed record without repeating its Calls")
    .argument("<file>", "a record file written by act --record")
    .action(async (file: string) => {
      const record = await readRecord(cli, file);
      const session = await cli.openSession();
      printRecord(cli, session, await session.apply(record, cli.requestOptions));
    });
}
