import { Option, type Command } from "commander";
import type { Session } from "../../host";
import { Halt } from "../../kernel-sim";
import type { Files } from "../../workspace";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { HELP_GROUPS } from "../help-groups";
import { formatDeploymentTable, formatReview, formatReviewSummary } from "../output/deployment";

interface DeployCommandOptions {
  readonly apply?: boolean;
  readonly rollback?: boolean;
  readonly list?: boolean;
}

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("deploy")
    .helpGroup(HELP_GROUPS.hosts)
    .description("review this workspace against the active version; activate it with --apply")
    .option("--apply", "activate the version, and pin the journal")
    .option("--rollback", "review the previously active version instead of this directory")
    .addOption(
      new Option("--list", "list the deployments, newest first").conflicts(["apply", "rollback"]),
    )
    .action(async (options: DeployCommandOptions) => {
      if ((cli.options.time ?? cli.options.seed) !== undefined) {
        throw new UsageError(
          "deploy does not accept --time or --seed: a deployment has the current time, and each test and replayed Act has its own time and seed.",
        );
      }
      await (options.list ? listDeployments(cli) : reviewDeployment(cli, options));
    });
}

async function reviewDeployment(
  cli: Cli,
  { apply, rollback }: DeployCommandOptions,
): Promise<void> {
  const session = await (rollback ? openSessionForJournal(cli) : cli.openSession());
  const review = await session.deploy({ ...cli.requestOptions, apply, rollback });
  cli.outcome = review.outcome;
  if (cli.isHumanReadable) {
    const workspace = await session.getWorkspaceVersion(review.version);
    cli.printLine(formatReview(review, cli.style, workspace).join("\n"));
  } else {
    cli.printJson(review);
    cli.reportProblems("warning", review.warnings);
  }
  cli.reportProblems(review.outcome, review.errors);
  cli.printToStderr(...formatReviewSummary(review, cli.style));
}

async function listDeployments(cli: Cli): Promise<void> {
  const session = await openSessionForJournal(cli);
  const deployments = await session.listDeployments({}, cli.requestOptions);
  if (!cli.isHumanReadable) cli.printJson(deployments);
  else if (deployments.length > 0) cli.printLine(formatDeploymentTable(deployments).join("\n"));
  else cli.printToStderr("The journal has no deployment. Create one with: ringside deploy --apply");
}

/**
 * Opens a session even if the directory's files cannot be read. They only declare the principal of
 * `--as`, and problems in the journal's versions must not be printed with excerpts from them.
 */
function openSessionForJournal(cli: Cli): Promise<Session> {
  let files: Files = new Map();
  try {
    files = cli.getFiles();
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
  }
  cli.sources = undefined;
  return cli.openSession({ files });
}
