import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { markDirectoryUntrusted } from "../../host/directory";
import { Halt } from "../../kernel-sim";
import { runFileOperation, writeFiles } from "../../workspace/node";
import type { WorkspaceBundle } from "../../workspace/sharing";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { readArgumentText } from "../input";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("unpack")
    .helpGroup(HELP_GROUPS.workspace)
    .description("extract a link or a zip into a directory, without running its code")
    .argument("<link>", "a link; @FILE or - to read a link from a file or stdin; or FILE.zip")
    .argument("<dir>", "a new or empty directory")
    .action(async (source: string, directoryArgument: string) => {
      const directory = cli.resolvePath(directoryArgument);
      if (existsSync(directory) && readdirSync(directory).length > 0) {
        throw new Halt("invalid", {
          code: "would-overwrite",
          message: `${directoryArgument} is not empty.`,
          fix: "Pass a new or empty directory.",
        });
      }
      const [{ buildMetadataFiles, RECORD_FILE }, { createMemoryJournal }] = await Promise.all([
        import("../../workspace/sharing"),
        import("../../host"),
      ]);
      const bundle = await readBundle(cli, source);
      // Import into memory first, so that a corrupt journal is rejected before anything is written.
      if (bundle.journal) await createMemoryJournal().import(bundle.journal);

      mkdirSync(directory, { recursive: true });
      markDirectoryUntrusted(directory);
      writeFiles(directory, bundle.files);
      for (const [path, json] of buildMetadataFiles(bundle))
        writeFileSync(join(directory, path), json);

      const { act } = bundle.opening ?? {};
      cli.printToStderr(
        `Unpacked ${bundle.files.size} files into ${directoryArgument}, marked as untrusted. Review them, then run in that directory:`,
        "  ringside check --trust",
        ...(act
          ? [`  ringside replay ${typeof act === "string" ? act : RECORD_FILE} --trace`]
          : []),
      );
      cli.reportProblems("warning", bundle.leftOut ?? []);
      if (cli.options.json)
        cli.printJson({ outcome: "ok", folder: directory, files: [...bundle.files.keys()] });
    });
}

async function readBundle(cli: Cli, source: string): Promise<WorkspaceBundle> {
  if (/^[^#]+\.zip$/i.test(source)) {
    const { parseZip } = await import("../../workspace/sharing/zip");
    return parseZip(runFileOperation(source, "read", () => readFileSync(cli.resolvePath(source))));
  }
  const { parseLink } = await import("../../workspace/sharing/link");
  return parseLink(await readArgumentText(cli, source));
}
