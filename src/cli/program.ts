import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { Halt } from "../kernel-sim";
import { Cli } from "./cli";
import { EXIT_CODES, UsageError } from "./exit";
import { addSharedOptions } from "./shared-options";
import type { ProcessContext } from "./process-context";

/** The `registerCommand` export of each file in commands/. */
type RegisterCommand = (program: Command, cli: Cli) => void;

const commandModules = import.meta.glob<RegisterCommand>(["./commands/*.ts", "!**/*.test.ts"], {
  eager: true,
  import: "registerCommand",
});

/** Runs the command in `argv` to completion, and returns its exit code. */
export async function runCommandLine(
  argv: readonly string[],
  processContext: ProcessContext,
): Promise<number> {
  const program = new Command("ringside")
    .description(
      "Preview, apply and replay business logic that is limited to its declared capabilities.",
    )
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help for usage.")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => processContext.stdout.write(text),
      writeErr: (text) => processContext.stderr.write(text),
    });
  addSharedOptions(program);
  const cli = new Cli(processContext, () => program.opts());
  for (const registerCommand of Object.values(commandModules)) registerCommand(program, cli);
  program.commandsGroup("Help:").helpCommand(true);

  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_CODES.usage;
    if (error instanceof UsageError) {
      cli.printToStderr(`error: ${error.message}`);
      return EXIT_CODES.usage;
    }
    cli.reportHalt(toHalt(error));
  } finally {
    await cli.close();
  }
  return EXIT_CODES[cli.outcome];
}

/** A failed system call becomes `invalid`; any other unexpected error is an internal error. */
function toHalt(error: unknown): Halt {
  if (error instanceof Halt) return error;
  if (!(error instanceof Error)) throw error;
  if ("syscall" in error)
    return new Halt("invalid", { code: "system-error", message: error.message });
  const fix = "This is a bug in Ringside. Please report it.";
  return new Halt("failed", { code: "internal-error", message: error.stack ?? error.message, fix });
}
