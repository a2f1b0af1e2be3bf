import { Option, type Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { readActionRequest } from "../input";
import { escapeControlCharacters } from "../output/style";

interface ConfigCommandOptions {
  readonly input?: string;
  readonly format: "json" | "yaml";
  readonly render?: string;
}

export function registerCommand(program: Command, cli: Cli): void {
  const formatOption = new Option("--format <format>", "the output format");
  program
    .command("config")
    .helpGroup(HELP_GROUPS.acts)
    .description("run an Action with no Calls, clock, randomness or journal, and print the objects")
    .argument("<name>", "the Action")
    .option("--input <json|@file>", "the Action's input; @- reads stdin")
    .addOption(formatOption.choices(["json", "yaml"]).default("json").conflicts("render"))
    .option(
      "--render <function>",
      "pass the objects to this pure Function, and print the text it returns",
    )
    .action(async (action: string, { input, format, render }: ConfigCommandOptions) => {
      const session = await cli.openSession({ journal: false });
      const request = await readActionRequest(cli, session, action, input);
      const configResult = await session.evaluateConfig(request, { ...cli.requestOptions, render });
      if (cli.options.json) return cli.printJson(configResult);
      const text = configResult.text ?? (await formatObjects(configResult.objects, format));
      cli.printLine(
        (cli.isHumanReadable ? escapeControlCharacters(text) : text).replace(/\n$/, ""),
      );
    });
}

async function formatObjects(
  objects: object,
  format: ConfigCommandOptions["format"],
): Promise<string> {
  if (format === "json") return JSON.stringify(objects, null, 2);
  const { stringify } = await import("yaml");
  // Many tools still read YAML 1.1, in which an unquoted `no` or `2026-07-05` is not a string.
  return stringify(objects, { compat: "yaml-1.1", aliasDuplicateObjects: false });
}
