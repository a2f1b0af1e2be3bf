import type { Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { createCountParser, parseCount, parsePort } from "../option-values";
import type { ServeCommandOptions } from "../serving/serve";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("serve")
    .helpGroup(HELP_GROUPS.hosts)
    .description("serve Acts, queries, records and the shell to callers with a token")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <n>", "the port; 0 picks a free one", parsePort, 7464)
    .option(
      "--message-bytes <n>",
      "maximum size of a request or shell message",
      createCountParser(1),
      1_048_576,
    )
    .option("--rate <n>", "maximum requests per second, per principal", createCountParser(1), 5000)
    .option("--sessions <n>", "maximum open shells, per principal", parseCount, 8)
    .action(async (options: ServeCommandOptions) => {
      const { runServer } = await import("../serving/serve");
      await runServer(cli, options);
    });
}
