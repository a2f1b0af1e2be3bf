import { basename } from "node:path";
import { Option, type Command } from "commander";
import { readBytes } from "../../workspace/node";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import type { KindImportOptions } from "../import/kinds";

interface ImportCommandOptions extends KindImportOptions {
  readonly server?: string;
}

const appendValue = (value: string, previousValues: readonly string[] = []): string[] => [
  ...previousValues,
  value,
];

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("import")
    .helpGroup(HELP_GROUPS.workspace)
    .description(
      "add kinds from CSV, TSV, JSON or Excel files, or a driver from an OpenAPI document",
    )
    .argument(
      "<files...>",
      "the files to import; refs between files imported together are detected",
    )
    .option("--dry-run", "show the proposal and write nothing")
    .option("--name <name>", "the kind's or the driver's name")
    .option("--key <column>", "the id column; repeat it for a composite key", appendValue)
    .option(
      "--type <column=type>",
      "such as zip=string, owner=User?, notes=none; repeatable",
      appendValue,
    )
    .addOption(
      new Option("--date-order <order>", "how to parse 01/02/2026").choices(["dmy", "mdy"]),
    )
    .addOption(new Option("--decimal-mark <mark>", "how to parse 1,234").choices([".", ","]))
    .option("--server <url>", "override the server URL of an OpenAPI document")
    .action(async (paths: readonly string[], options: ImportCommandOptions) => {
      const { readUploads } = await import("../../workspace/import");
      const uploadPromises = paths.map(async (path) =>
        readUploads(basename(path), readBytes(cli.resolvePath(path), path)),
      );
      const uploads = (await Promise.all(uploadPromises)).flat();
      const [firstUpload] = uploads;
      if (firstUpload && uploads.length === 1 && isOpenApi(firstUpload)) {
        const { importDriver } = await import("../import/driver");
        return importDriver(cli, firstUpload, options);
      }
      const { importKinds } = await import("../import/kinds");
      importKinds(cli, uploads, options);
    });
}

function isOpenApi({ name, text }: { name: string; text: string }): boolean {
  return /\.ya?ml$/i.test(name) || (/^\s*\{/.test(text) && /"(openapi|swagger)"\s*:/.test(text));
}
