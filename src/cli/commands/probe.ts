import type { Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { alignColumns } from "../output/values";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("probe")
    .helpGroup(HELP_GROUPS.hosts)
    .description("report a server's version, capabilities and limits")
    .argument("<url>", "the URL that serve printed")
    .option("--token <token>", "also report its capabilities and exports (default: RINGSIDE_TOKEN)")
    .action(async (url: string, { token }: { token?: string }) => {
      const { ServerClient } = await import("../../server/client");
      const serverInfo = await new ServerClient(
        url,
        token ?? cli.processContext.env.RINGSIDE_TOKEN,
      ).fetchInfo();
      if (!cli.isHumanReadable) return cli.printJson(serverInfo);
      const { version, protocol, caps, limits, caller } = serverInfo;
      const rows = [
        ["version", version],
        ["protocol", String(protocol)],
        ["capabilities", caps?.join(" ") ?? "requires a token"],
        ...Object.entries(limits).map(([name, value]) => [`limit ${name}`, String(value)]),
      ];
      if (caller) rows.push(["principal", caller.principal], ["exports", caller.exports.join(" ")]);
      cli.printLine(alignColumns(rows).join("\n"));
    });
}
