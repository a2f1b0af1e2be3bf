import { MANIFEST_FILE } from "../../workspace";
import type { UploadedFile } from "../../workspace/import";
import { writeFiles } from "../../workspace/node";
import { importOpenApi, type OpenApiOptions } from "../../workspace/openapi";
import type { Cli } from "../cli";
import { formatCount } from "../output/style";

export function importDriver(
  cli: Cli,
  { name: file, text }: UploadedFile,
  options: OpenApiOptions & { readonly dryRun?: boolean },
): void {
  const { manifest, name, ops, secrets, notes } = importOpenApi(
    cli.getFiles().get(MANIFEST_FILE) ?? "",
    file,
    text,
    options,
  );
  if (!options.dryRun)
    writeFiles(cli.getWorkspaceDirectory(), new Map([[MANIFEST_FILE, manifest]]));
  cli.reportProblems("warning", notes);
  cli.printToStderr(
    `${options.dryRun ? "Would add" : "Added"} the driver ${name}, with ${formatCount(ops.length, "op")}: ${ops.join(", ")}.`,
    `It is mocked until you pass ${[`--live ${name}`, ...secrets.map((secretName) => `--secret ${secretName}`)].join(" ")}.`,
  );
  if (!cli.isHumanReadable)
    cli.printJson({ outcome: "ok", written: !options.dryRun, driver: name, ops, secrets, notes });
}
