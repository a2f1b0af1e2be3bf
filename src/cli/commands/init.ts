import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { Halt } from "../../kernel-sim";
import {
  EXAMPLES,
  findExample,
  FIRST_EXAMPLE,
  type ExampleWorkspace,
} from "../../workspace/examples";
import { writeFiles } from "../../workspace/node";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("init")
    .helpGroup(HELP_GROUPS.workspace)
    .description("create a workspace")
    .argument("<dir>", "the workspace directory; existing files are never overwritten")
    .option("--example <name>", EXAMPLES.map(({ name }) => name).join(", "), FIRST_EXAMPLE.name)
    .action(async (directoryArgument: string, options: { example: string }) => {
      const example = findExample(options.example);
      const { files } = await example.load();
      const directory = cli.resolvePath(directoryArgument);
      const existingPath = [...files.keys()].find((path) => existsSync(join(directory, path)));
      if (existingPath !== undefined) {
        throw new Halt("invalid", {
          code: "would-overwrite",
          message: `${join(directoryArgument, existingPath)} already exists.`,
          fix: "Pass a new directory.",
        });
      }
      writeFiles(directory, files);
      addJournalToGitignore(directory);

      cli.printToStderr(
        `Created ${directoryArgument} from the ${example.name} example. In that directory, try:`,
        ...getNextSteps(example).map((step) => `  ${step}`),
      );
      if (cli.options.json)
        cli.printJson({ outcome: "ok", folder: directory, files: [...files.keys()] });
    });
}

function addJournalToGitignore(directory: string): void {
  const file = join(directory, ".gitignore");
  const gitignoreText = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (/^\/?\.ringside\/?\s*$/m.test(gitignoreText)) return;
  appendFileSync(file, `${/[^\n]$/.test(gitignoreText) ? "\n" : ""}.ringside/\n`);
}

function getNextSteps({ opening: { action, input, principal } }: ExampleWorkspace): string[] {
  if (action === undefined) return ["ringside import FILE.csv", "ringside open"];
  const actCommandParts = [
    "ringside act",
    action,
    input && `--input '${JSON.stringify(input)}'`,
    principal && `--as ${principal}`,
  ];
  return [
    actCommandParts.filter(Boolean).join(" "),
    "ringside check && ringside test",
    "ringside open",
  ];
}
