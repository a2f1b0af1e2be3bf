import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { ActionRequest, PositionSpecifier, Session } from "../host";
import type { ActRecord } from "../kernel-sim";
import type { Cli } from "./cli";
import { UsageError } from "./exit";
import { formatRecord } from "./output/record";
import { assertRecordFileWritable } from "./record-file";

export interface ActCommandOptions {
  readonly apply?: boolean;
  readonly record?: string;
  readonly resend?: boolean;
  readonly at?: PositionSpecifier;
}

export function addActOptions(command: Command): Command {
  return command
    .option("--apply", "commit the edit-set")
    .option(
      "--record <file>",
      "write the record, with the code and data that it depended on, to this file",
    );
}

/** Previews an Act, or commits it if `apply` is set, then prints its record. */
export async function runActCommand(
  cli: Cli,
  session: Session,
  request: ActionRequest,
  { apply, record: file, resend, at }: ActCommandOptions,
): Promise<void> {
  if (apply && at !== undefined)
    throw new UsageError(
      "--apply cannot be used with --at: an Act on an earlier position cannot be applied.",
    );
  if (file !== undefined) assertRecordFileWritable(cli, file);
  const options = { ...cli.requestOptions, resend };
  const record = apply
    ? await session.act(request, options)
    : (await session.preview(request, { ...options, at })).record;
  printRecord(cli, session, record);
  const isPending = record.edits.length > 0 && !apply && at === undefined;
  if (isPending && !cli.options.json) {
    const commitHint = file ? `To commit it: ringside apply ${file}` : "To commit it, add --apply.";
    cli.printToStderr(cli.style.dim(commitHint));
  }
  if (file === undefined || record.outcome === "invalid" || record.outcome === "stopped") return;
  try {
    const exportedRecord = await session.exportRecord(record.id, cli.requestOptions);
    writeFileSync(cli.resolvePath(file), `${JSON.stringify(exportedRecord, null, 2)}\n`);
  } catch (error) {
    // The record is already on stdout, and a second JSON document there would break parsing.
    cli.printToStderr(
      `Could not write ${file}: ${error instanceof Error ? error.message : String(error)}`,
    );
    if (cli.outcome === "ok") cli.outcome = "invalid";
  }
}

/**
 * Prints the Act's value to stdout, and its diff, Calls and errors to stderr. Sets `cli.outcome`.
 */
export function printRecord(cli: Cli, session: Session, record: ActRecord): void {
  const { outcome, value, errors = [], warnings = [] } = record;
  cli.outcome = outcome;
  cli.reportProblems("warning", warnings);
  cli.reportProblems(outcome, errors);
  if (cli.options.json) return cli.printJson(record);
  const hasActivity = outcome === "ok" || record.calls.length + record.logs.length > 0;
  if (hasActivity)
    cli.printToStderr(...formatRecord(record, cli.style, session.workspace.definitions));
  if (outcome === "ok" && (value !== null || !cli.isHumanReadable)) cli.printValue(value);
}
