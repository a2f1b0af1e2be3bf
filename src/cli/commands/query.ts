import { Option, type Command } from "commander";
import type { PositionSpecifier } from "../../host";
import { fixed } from "../../kernel-sim";
import { toTable, toCsv } from "../../workspace/export";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { parsePositionSpecifier } from "../option-values";
import { escapeControlCharacters } from "../output/style";
import { formatTerminalValue } from "../output/values";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("query")
    .helpGroup(HELP_GROUPS.acts)
    .description("evaluate an expression")
    .argument("<expr>", "such as 'Order.filter(o, o.total > 1000)'")
    .addOption(new Option("--format <format>", "the output format").choices(["json", "csv"]))
    .option(
      "--at <snapshot|id|position>",
      "read the objects at that position",
      parsePositionSpecifier,
    )
    .action(
      async (expression: string, { format, at }: { format?: string; at?: PositionSpecifier }) => {
        const session = await cli.openSession();
        const { value, type } = await session.query(expression, { ...cli.requestOptions, at });
        const { stdout } = cli.processContext;
        const typeInfo = { type, kinds: session.workspace.definitions.kinds };
        if (format === "csv") {
          const { rows, columns } = toTable(value, typeInfo);
          const csvText = toCsv(rows, columns);
          stdout.write(stdout.isTTY ? escapeControlCharacters(csvText) : csvText);
        } else if (format === "json" || !cli.isHumanReadable) cli.printJson(value);
        else if (type.type === "decimal" && typeof value === "number")
          cli.printLine(fixed(value, type.scale));
        else cli.printLine(formatTerminalValue(value, stdout.columns, typeInfo));
      },
    );
}
