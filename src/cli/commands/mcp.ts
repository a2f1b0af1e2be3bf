import type { Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("mcp")
    .helpGroup(HELP_GROUPS.hosts)
    .description("serve one principal's shell to an agent, over MCP on stdin and stdout")
    .option("--apply", "also expose the apply tool")
    .action(async ({ apply = false }: { apply?: boolean }) => {
      const { serveAgent } = await import("../serving/serve-agent");
      await serveAgent(cli, apply);
    });
}
