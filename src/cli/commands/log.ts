import type { Command } from "commander";
import type { HistoryPage, Session } from "../../host";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { createCountParser } from "../option-values";
import { formatRecord } from "../output/record";
import { escapeControlCharacters } from "../output/style";
import { alignColumns } from "../output/values";

type RecordSummary = HistoryPage["records"][number];

const DEFAULT_TTY_RECORD_COUNT = 50;
const PAGE_SIZE = 2000;

interface LogCommandOptions {
  readonly last?: number;
  readonly action?: string;
}

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("log")
    .helpGroup(HELP_GROUPS.acts)
    .description("list the journal's records, newest first, or show one")
    .argument("[id]", "a record id, or a prefix of one")
    .option(
      "-n, --last <count>",
      `the number of records (default: ${DEFAULT_TTY_RECORD_COUNT} on a terminal, otherwise all)`,
      createCountParser(1),
    )
    .option("--action <name>", "only the Acts of this Action")
    .action(async (id: string | undefined, options: LogCommandOptions) => {
      const session = await cli.openSession();
      await (id === undefined
        ? listRecords(cli, session, options)
        : printRecordDetails(cli, session, id));
    });
}

async function printRecordDetails(cli: Cli, session: Session, id: string): Promise<void> {
  const record = await session.record(id, cli.requestOptions);
  if (!cli.isHumanReadable) return cli.printJson(record);
  const { action, principal, time, input, value } = record;
  const fields = Object.entries({
    action,
    principal,
    time,
    input: JSON.stringify(input),
    value: JSON.stringify(value),
  });
  cli.printLine(
    [
      ...alignColumns(fields),
      ...formatRecord(record, cli.style, session.workspace.definitions),
    ].join("\n"),
  );
  cli.reportProblems(record.outcome, record.errors ?? []);
}

async function listRecords(
  cli: Cli,
  session: Session,
  { last, action }: LogCommandOptions,
): Promise<void> {
  const requestedCount = last ?? (cli.isHumanReadable ? DEFAULT_TTY_RECORD_COUNT : Infinity);
  const recordSummaries: RecordSummary[] = [];
  let pageCursor: string | undefined;
  do {
    const pageSize = Math.min(PAGE_SIZE, requestedCount - recordSummaries.length);
    const page = await session.history(
      { limit: pageSize, after: pageCursor, action },
      cli.requestOptions,
    );
    recordSummaries.push(...page.records);
    pageCursor = page.next;
  } while (pageCursor !== undefined && recordSummaries.length < requestedCount);

  if (!cli.isHumanReadable) return cli.printJson(recordSummaries);
  if (recordSummaries.length === 0) {
    const emptyReason =
      action === undefined ? "is empty" : `has no Act of ${escapeControlCharacters(action)}`;
    return cli.printToStderr(
      `The journal ${emptyReason}. Commit an Act with: ringside act NAME --apply`,
    );
  }
  const header = ["id", "time", "action", "as", "outcome", "edits", "Calls", ""];
  cli.printLine(alignColumns([header, ...recordSummaries.map(buildTableRow)]).join("\n"));
  if (pageCursor !== undefined && last === undefined)
    cli.printToStderr("There are older records. Add --last N to list them.");
}

function buildTableRow(summary: RecordSummary): string[] {
  const { id, time, action, principal, edits, calls, snapshot } = summary;
  const outcome = summary.applied ? "applied" : summary.outcome;
  const notes = [
    ...(snapshot ? [`snapshot ${snapshot}`] : []),
    ...summary.unknown.map((op) => `${op} unknown`),
  ];
  return [id, time, action, principal, outcome, `${edits}`, `${calls}`, notes.join(", ")];
}
