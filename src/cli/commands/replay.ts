import { existsSync } from "node:fs";
import { Option, type Command } from "commander";
import type { Replay } from "../../host";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { HELP_GROUPS } from "../help-groups";
import { formatEdits } from "../output/record";
import { formatCount, colorizeOutcome, escapeControlCharacters } from "../output/style";
import { formatTimeline } from "../output/timeline";
import { readRecord } from "../record-file";

interface ReplayCommandOptions {
  readonly current?: boolean;
  readonly trace?: boolean;
  readonly all?: boolean;
}

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("replay")
    .helpGroup(HELP_GROUPS.acts)
    .description("replay a record without sending Calls, and report the first difference")
    .argument("[file|id]", "a file from act --record, or an id from ringside log")
    .option("--current", "use the current code instead of the recorded code")
    .option("--trace", "print its timeline")
    .addOption(new Option("--all", "replay every applied Act").conflicts("trace"))
    .action(async (source: string | undefined, options: ReplayCommandOptions) => {
      if ((source === undefined) !== (options.all === true))
        throw new UsageError("Pass exactly one of: a record file, a record id, or --all.");
      await (source === undefined
        ? replayAllRecords(cli, options)
        : replayRecord(cli, source, options));
    });
}

async function replayRecord(
  cli: Cli,
  source: string,
  { current, trace }: ReplayCommandOptions,
): Promise<void> {
  const isFile = existsSync(cli.resolvePath(source)) || /[./\\]/.test(source);
  const record = isFile ? await readRecord(cli, source) : source;
  const isSelfContained = typeof record === "object" && "workspace" in record && !current;
  const session = await cli.openSession(
    isSelfContained ? { files: new Map(), journal: false } : {},
  );
  const replayReport = await session.replay(record, { ...cli.requestOptions, current, trace });

  cli.outcome = replayReport.outcome;
  cli.sources = replayReport.files;
  if (replayReport.difference) reportDivergence(cli, replayReport);
  else
    cli.printToStderr(
      `${colorizeOutcome("ok", cli.style)} · ${escapeControlCharacters(replayReport.record.action)} matches the record (${replayReport.original.outcome})`,
    );
  if (cli.options.json) cli.printJson(buildReplayReport(replayReport));
  else if (replayReport.timeline)
    cli.printLine(formatTimeline(replayReport.timeline, replayReport.record).join("\n"));
  else if (replayReport.outcome === "ok" && replayReport.record.value !== null)
    cli.printValue(replayReport.record.value);
}

async function replayAllRecords(cli: Cli, { current }: ReplayCommandOptions): Promise<void> {
  const session = await cli.openSession();
  const { total, diverged } = await session.backtest({ ...cli.requestOptions, current });
  const outcome = (cli.outcome = diverged.length > 0 ? "diverged" : "ok");
  for (const replayReport of diverged) {
    const { id, action, time } = replayReport.original;
    cli.printToStderr(cli.style.bold(escapeControlCharacters(`${id} ${action} ${time}`)));
    reportDivergence(cli, replayReport);
  }
  cli.printToStderr(
    `${colorizeOutcome(outcome, cli.style)} · ${formatCount(total, "Act")} replayed · ${diverged.length} diverged`,
  );
  if (!cli.isHumanReadable)
    cli.printJson({ outcome, total, diverged: diverged.map(buildReplayReport) });
}

function reportDivergence(cli: Cli, { difference, original, record }: Replay): void {
  cli.reportProblems("diverged", difference ? [difference] : []);
  if (record.outcome !== original.outcome && record.outcome !== "diverged")
    cli.reportProblems(record.outcome, record.errors ?? []);
  for (const [title, { edits }] of [
    ["recorded", original],
    ["replayed", record],
  ] as const) {
    if (edits.length > 0)
      cli.printToStderr(cli.style.dim(`${title}:`), ...formatEdits(edits, cli.style));
  }
}

function buildReplayReport({ outcome, difference, original, record, timeline }: Replay): object {
  return { outcome, id: original.id, errors: difference && [difference], record, timeline };
}
