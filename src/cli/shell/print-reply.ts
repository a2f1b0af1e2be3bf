import { countEdits, type ShellBackend, type ShellReply } from "../../host/shell";
import type { Cli } from "../cli";
import { withFlagFix } from "../output/flag-fixes";
import { formatProblem } from "../output/problems";
import { formatRecord } from "../output/record";
import { escapeControlCharacters } from "../output/style";

/** Prints the result to stdout, and the diff, Calls, logs and errors to stderr. */
export function printReply(
  cli: Cli,
  { definitions, isRemote }: ShellBackend,
  entry: string,
  reply: ShellReply,
): void {
  const { outcome, value, text, record, block, errors = [], warnings = [] } = reply;
  // Only this block's source is available for the excerpts in problems.
  const sourceTexts = new Map([[`block ${block}`, entry.replace(/^\s*:type\s+/, "")]]);
  cli.printToStderr(
    ...warnings.map((problem) => formatProblem("warning", problem, cli.style, sourceTexts)),
    // This process's flags have no effect on a server.
    ...(isRemote ? errors : errors.map(withFlagFix)).map((problem) =>
      formatProblem(outcome, problem, cli.style, sourceTexts),
    ),
  );
  if (cli.options.json) return cli.printJson(reply);

  if (record && countEdits(record) + record.calls.length + record.logs.length > 0) {
    const lines = formatRecord(record, cli.style, definitions);
    // The last line reports whether the edits are applied, so omit it if there are none.
    cli.printToStderr(...(countEdits(record) > 0 ? lines : lines.slice(0, -1)));
  }
  if (text) cli.printLine(escapeControlCharacters(text));
  if (value !== undefined) cli.printValue(value);
}
