import { writeFileSync } from "node:fs";
import { Option, type Command } from "commander";
import { runFileOperation } from "../../workspace/node";
import type { WorkspaceBundle } from "../../workspace/sharing";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { parseUrl } from "../option-values";

interface ShareCommandOptions {
  readonly base: string;
  readonly act?: string;
  readonly data: boolean;
  readonly history: boolean;
  readonly zip?: string;
}

/** The URL at which `npm start` serves the page. */
const LOCAL_PAGE_URL = "http://localhost:5173/";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("share")
    .helpGroup(HELP_GROUPS.workspace)
    .description("pack the workspace into a link, or a zip")
    .option("--base <url>", "the URL of the page that opens the link", parseUrl, LOCAL_PAGE_URL)
    .addOption(
      new Option(
        "--act <id>",
        "include the code, this Act and only the objects that it read",
      ).conflicts("data"),
    )
    .option("--no-data", "include only the code")
    .option("--no-history", "omit the journal")
    .option("--zip <file>", "write a new zip rather than print a link")
    .action(async (options: ShareCommandOptions) => {
      const { describeBundleData, assertNoSecrets } = await import("../../workspace/sharing");
      const bundle = await buildBundle(cli, options);
      assertNoSecrets(bundle, Object.entries(cli.getSettings().secrets ?? {}));
      const dataDescriptions = describeBundleData(bundle);
      const dataSummaryLines =
        dataDescriptions.length > 0
          ? ["It contains this data:", ...dataDescriptions.map((line) => `  ${line}`)]
          : ["It contains no data."];

      if (options.zip !== undefined) {
        const { toZip } = await import("../../workspace/sharing/zip");
        const [file, zipBytes] = [cli.resolvePath(options.zip), await toZip(bundle)];
        runFileOperation(options.zip, "written", () =>
          writeFileSync(file, zipBytes, { flag: "wx" }),
        );
        cli.printToStderr(`Wrote ${options.zip}.`, ...dataSummaryLines);
        if (cli.options.json) cli.printJson({ outcome: "ok", file, data: dataDescriptions });
        return;
      }
      const { toLink } = await import("../../workspace/sharing/link");
      const link = await toLink(new URL(options.base).href, bundle);
      if (cli.options.json) cli.printJson({ outcome: "ok", link, data: dataDescriptions });
      else cli.printLine(link);
      cli.printToStderr(
        `The link has ${link.length.toLocaleString("en")} characters.`,
        ...dataSummaryLines,
      );
    });
}

async function buildBundle(
  cli: Cli,
  { act: id, data, history }: ShareCommandOptions,
): Promise<WorkspaceBundle> {
  const { stripData } = await import("../../workspace/sharing");
  const files = cli.getFiles();
  if (id !== undefined) {
    const record = await (await cli.openSession()).exportRecord(id, cli.requestOptions);
    return { files: stripData(files), opening: { act: record, action: record.action } };
  }
  if (!data) return { files: stripData(files) };
  if (!history) return { files };
  const journal = await cli.openJournal();
  return { files, journal: await journal.export().finally(() => journal.close()) };
}
