import { addAbortSignal } from "node:stream";
import { splitEntries, type ShellBackend } from "../../host/shell";
import { Halt } from "../../kernel-sim";
import type { Cli } from "../cli";
import { printReply } from "./print-reply";

/** Runs each entry from stdin as soon as it is complete, and stops at the first failure. */
export async function runShellScript(cli: Cli, shellBackend: ShellBackend): Promise<void> {
  const { signal } = cli.processContext;
  let hasUnappliedEdits = false;
  for await (const entry of splitEntries(readStdinChunks(cli))) {
    const reply = await shellBackend.submitEntry(entry, signal);
    printReply(cli, shellBackend, entry, reply);
    cli.outcome = reply.outcome;
    if (reply.outcome !== "ok") return;
    hasUnappliedEdits = reply.unapplied ?? false;
  }
  if (hasUnappliedEdits)
    cli.printToStderr(
      cli.style.dim("To commit the edits, follow their block with :apply, or add --apply."),
    );
}

async function* readStdinChunks({
  processContext: { stdin, signal },
}: Cli): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of addAbortSignal(signal, stdin))
      yield decoder.decode(Buffer.from(chunk), { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (signal.aborted)
      throw new Halt("stopped", { code: "stopped", message: "The script was stopped." });
    if (!(error instanceof TypeError)) throw error;
    throw new Halt("invalid", {
      code: "not-utf-8",
      message: "The script is not UTF-8 text.",
      fix: "Save it as UTF-8.",
    });
  }
}
