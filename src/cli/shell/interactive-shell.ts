import { createInterface, type AsyncCompleter } from "node:readline";
import { isUnfinished, type ShellBackend } from "../../host/shell";
import type { Cli } from "../cli";
import { escapeControlCharacters } from "../output/style";
import { ShellHistory } from "./history";
import { printReply } from "./print-reply";

const EXIT_COMMAND_PATTERN = /^\s*:(quit|exit|q)\s*$/;

/** Runs the shell on a TTY. A failure ends only its own block; Ctrl-D exits. */
export async function runInteractiveShell(cli: Cli, shellBackend: ShellBackend): Promise<void> {
  const { stdin: input, stderr: output, signal, env } = cli.processContext;
  const name = escapeControlCharacters(shellBackend.principal);
  const history = new ShellHistory(env, shellBackend.principal);
  let pendingInput = "";
  let activeController: AbortController | undefined;
  let isOpen = true;

  const completeLine: AsyncCompleter = (line, callback) =>
    void shellBackend.getCompletions(pendingInput + line).then(
      (completions) => callback(null, [[...completions.names], completions.typed]),
      () => callback(null, [[], line]),
    );
  const readlineInterface = createInterface({
    input,
    output,
    completer: completeLine,
    signal,
    history: history.read(),
    historySize: ShellHistory.MAX_LINES,
  });
  const showPrompt = (): void => {
    if (!isOpen) return;
    readlineInterface.setPrompt(
      pendingInput === "" ? `${cli.style.cyan(name)}> ` : `${"…".padStart(name.length + 1)} `,
    );
    readlineInterface.prompt();
  };
  readlineInterface.on("history", (lines) => history.write(lines));
  readlineInterface.on("close", () => (isOpen = false));
  readlineInterface.on("SIGINT", () => {
    if (activeController) return activeController.abort();
    const isEmpty = pendingInput + readlineInterface.line === "";
    readlineInterface.write(null, { ctrl: true, name: "e" });
    readlineInterface.write(null, { ctrl: true, name: "u" });
    pendingInput = "";
    cli.printToStderr(isEmpty ? cli.style.dim("To exit, press Ctrl-D.") : "");
    showPrompt();
  });
  signal.addEventListener("abort", () => activeController?.abort());

  cli.printToStderr(
    cli.style.dim(
      "Enter TypeScript. :commands lists what you can call, :help shows help, Ctrl-D exits.",
    ),
  );
  showPrompt();
  // Preload TypeScript while the user types the first block.
  completeLine("", () => {});
  try {
    for await (const line of readlineInterface) {
      if (pendingInput === "" && EXIT_COMMAND_PATTERN.test(line)) return;
      pendingInput += `${line}\n`;
      if (!isUnfinished(pendingInput)) {
        const entry = pendingInput.trimEnd();
        pendingInput = "";
        activeController = new AbortController();
        const reply =
          entry === "" ? undefined : await shellBackend.submitEntry(entry, activeController.signal);
        activeController = undefined;
        if (reply) printReply(cli, shellBackend, entry, reply);
        if (reply?.unapplied && reply.record?.edits.length)
          cli.printToStderr(cli.style.dim("To commit it, enter :apply"));
      }
      showPrompt();
    }
    cli.printToStderr("");
  } finally {
    readlineInterface.close();
  }
}
