import type { Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { formatCount } from "../output/style";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("journal")
    .helpGroup(HELP_GROUPS.hosts)
    .description("copy the journal to another SQLite file or PostgreSQL database")
    .command("copy")
    .description(
      "copy the whole journal into an empty one, and verify it; a preview without --apply",
    )
    .argument("<file|url>", "the target: a SQLite file or a postgres:// URL")
    .option("--apply", "write the copy")
    .action((target: string, { apply = false }: { apply?: boolean }) =>
      runCopyCommand(cli, target, apply),
    );
}

async function runCopyCommand(cli: Cli, targetArgument: string, apply: boolean): Promise<void> {
  const { copyJournal, formatJournalLocation, resolveJournalLocation } =
    await import("../../journal/node");
  const { cwd, signal } = cli.processContext;
  const sourceLocation = resolveJournalLocation(cli.getJournalArgument(), cwd);
  const targetLocation = resolveJournalLocation(targetArgument, cwd);
  const { keyCount, byteCount } = await copyJournal(sourceLocation, targetLocation, {
    apply,
    signal,
  });

  const [source, target] = [sourceLocation, targetLocation].map(formatJournalLocation);
  const summary = `${formatCount(keyCount, "key")} (${formatCount(byteCount, "byte")}) from ${source} to ${target}`;
  if (cli.isHumanReadable)
    cli.printLine(apply ? `Copied and verified ${summary}.` : `Would copy ${summary}.`);
  else cli.printJson({ outcome: "ok", applied: apply, source, target, keyCount, byteCount });
  if (cli.options.json) return;
  const hint = apply
    ? "The source is unchanged. To use the copy, pass it to every server and command with --journal."
    : "To copy it, stop its writers and add --apply.";
  cli.printToStderr(cli.style.dim(hint));
}
