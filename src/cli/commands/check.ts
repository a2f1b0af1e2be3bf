import type { Command } from "commander";
import type { Session } from "../../host";
import { isUntrustedDirectory, trustDirectory } from "../../host/directory";
import { Halt, type Problem } from "../../kernel-sim";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { formatCount, colorizeOutcome } from "../output/style";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("check")
    .helpGroup(HELP_GROUPS.workspace)
    .description("check the workspace, and write the SDK types and YAML schemas for editors")
    .option("--trust", "mark an untrusted workspace as trusted")
    .action(async (options: { trust?: boolean }) => {
      const directory = cli.getWorkspaceDirectory();
      if (options.trust) trustDirectory(directory);
      const session = await cli.openSession();
      const errors = await session.check(cli.requestOptions);
      const warnings = errors.length > 0 ? [] : await listDeploymentWarnings(cli, session);
      const { definitions, tests } = session.workspace;
      const { writeEditorSupportFiles } = await import("../editor-files");
      // The check result is still reported in a read-only checkout.
      await writeEditorSupportFiles(directory, definitions).catch(({ message }: Error) =>
        cli.printToStderr(`Could not write the editor files: ${message}`),
      );

      const isLimitReached = errors.some(({ code }) => code === "limit-reached");
      const outcome = (cli.outcome = isLimitReached
        ? "limit"
        : errors.length > 0
          ? "invalid"
          : "ok");
      cli.reportProblems("warning", warnings);
      cli.reportProblems(outcome, errors);
      const { kinds, functions, actions } = definitions;
      const definitionCounts = [
        formatCount(kinds.size, "kind"),
        formatCount(functions.size, "Function"),
        formatCount(actions.size, "Action"),
        formatCount(tests.length, "test"),
      ];
      cli.printToStderr(
        [
          colorizeOutcome(outcome, cli.style),
          ...(errors.length > 0 ? [formatCount(errors.length, "problem")] : definitionCounts),
          ...(warnings.length > 0 ? [formatCount(warnings.length, "warning")] : []),
        ].join(" · "),
      );
      if (isUntrustedDirectory(directory))
        cli.printToStderr(
          "This workspace is untrusted, so none of its Functions ran. After reviewing it, run: ringside check --trust",
        );
      if (cli.options.json) cli.printJson({ outcome, errors, warnings });
    });
}

/** Returns none if the principal may not read all data, since the warnings quote it. */
async function listDeploymentWarnings(cli: Cli, session: Session): Promise<readonly Problem[]> {
  try {
    // A first deployment has no warnings, and its preview would copy every row.
    const deployments = await session.listDeployments({ limit: 1 }, cli.requestOptions);
    if (deployments.length === 0) return [];
    return (await session.previewDeployment(cli.requestOptions)).warnings;
  } catch (error) {
    if (error instanceof Halt && error.outcome === "denied") return [];
    throw error;
  }
}
