import { relative, sep } from "node:path";
import type { Command } from "commander";
import type { TestResult } from "../../host";
import { Halt, suggestName } from "../../kernel-sim";
import { getTestPath } from "../../workspace";
import type { Cli } from "../cli";
import { HELP_GROUPS } from "../help-groups";
import { escapeControlCharacters } from "../output/style";

export function registerCommand(program: Command, cli: Cli): void {
  program
    .command("test")
    .helpGroup(HELP_GROUPS.workspace)
    .description("run the tests in tests/")
    .argument("[names...]", "only these tests, by name or path")
    .action(async (names: string[]) => {
      const session = await cli.openSession({ journal: false });
      const { problems } = session.workspace;
      if (problems.length > 0 && names.length === 0) throw new Halt("invalid", problems);
      const files = names.length > 0 ? names.map((name) => resolveTestPath(cli, name)) : undefined;
      const { signal } = cli.processContext;
      const testResults = await session.runTests({
        signal,
        files,
        onResult: (result) => printTestResult(cli, result),
      });

      const failedResults = testResults.filter((result) => !result.passed);
      const [passedCount, failedCount] = [
        testResults.length - failedResults.length,
        failedResults.length,
      ];
      if (failedCount > 0)
        cli.outcome = failedResults.some(isInvalidWorkspaceFailure) ? "invalid" : "refused";
      if (testResults.length === 0)
        cli.printToStderr("There are no tests. Add one as tests/NAME.yaml.");
      cli.printToStderr(`${passedCount} passed, ${failedCount} failed`);
      if (cli.options.json)
        cli.printJson({
          outcome: cli.outcome,
          passed: passedCount,
          failed: failedCount,
          tests: testResults,
        });
      else if (!cli.isHumanReadable) cli.printJson({ passed: passedCount, failed: failedCount });
    });
}

function isInvalidWorkspaceFailure({ record }: TestResult): boolean {
  return (
    record.outcome === "invalid" &&
    record.errors?.some((error) => error.file !== undefined) === true
  );
}

function printTestResult(cli: Cli, { file, passed, failures }: TestResult): void {
  cli.printToStderr(
    `${passed ? cli.style.green("✓") : cli.style.red("✗")} ${escapeControlCharacters(file)}`,
  );
  cli.reportProblems("failed", failures);
}

function resolveTestPath(cli: Cli, name: string): string {
  const files = cli.getFiles();
  const candidatePaths = [
    getTestPath(name),
    name,
    relative(cli.getWorkspaceDirectory(), cli.resolvePath(name)).replaceAll(sep, "/"),
  ];
  const path = candidatePaths.find(
    (candidatePath) => candidatePath.startsWith("tests/") && files.has(candidatePath),
  );
  if (path !== undefined) return path;
  const testPaths = [...files.keys()].filter((filePath) => filePath.startsWith("tests/"));
  throw new Halt("invalid", {
    code: "unknown-name",
    message: `Test ${name} does not exist.`,
    fix: suggestName(getTestPath(name), testPaths),
  });
}
