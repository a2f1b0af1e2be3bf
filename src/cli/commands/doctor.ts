import type { Command } from "commander";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("doctor")
    .helpGroup(HELP_GROUPS.workspace)
    .description("run diagnostic checks on this installation")
    .action(async () => {
      const { runDoctor } = await import("../../host/doctor/node");
      const { green, red, dim } = cli.style;
      const platformDescription = `Node ${process.version} on ${process.platform} ${process.arch}`;
      cli.printToStderr(platformDescription);
      const probeResults = await runDoctor(({ name, passed, message, milliseconds }) => {
        cli.printToStderr(`${passed ? green("✓") : red("✗")} ${name} ${dim(`${milliseconds} ms`)}`);
        if (message !== undefined) cli.printToStderr(`  ${message}`);
      });

      const failedCount = probeResults.filter(({ passed }) => !passed).length;
      const passedCount = probeResults.length - failedCount;
      if (failedCount > 0) cli.outcome = "refused";
      cli.printToStderr(`${passedCount} passed, ${failedCount} failed`);
      if (cli.options.json)
        cli.printJson({
          outcome: cli.outcome,
          platform: platformDescription,
          passed: passedCount,
          failed: failedCount,
          probes: probeResults,
        });
      else if (!cli.isHumanReadable) cli.printJson({ passed: passedCount, failed: failedCount });
    });
}
