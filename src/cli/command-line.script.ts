import { EXIT_CODES } from "./exit";
import { runCommandLine } from "./program";

const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM"];
const FORCE_KILL_DELAY_MS = 5000;

const abortController = new AbortController();
// A second signal, or one after the command ends, has no listener and terminates the process.
const handleSignal = (): void => abortController.abort();
for (const signal of TERMINATION_SIGNALS) process.once(signal, handleSignal);
// EPIPE is not a failure: a reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const exitCodePromise = runCommandLine(process.argv.slice(2), {
  cwd: process.cwd(),
  env: process.env,
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  signal: abortController.signal,
});
void exitCodePromise.then((exitCode) => {
  process.exitCode = exitCode;
  for (const signal of TERMINATION_SIGNALS) process.off(signal, handleSignal);
  // A worker inside a V8 built-in cannot be terminated, and even `process.exit` would wait for it.
  if (exitCode !== EXIT_CODES.limit && exitCode !== EXIT_CODES.stopped) return;
  process.stdout.write("", () =>
    setTimeout(() => process.kill(process.pid, "SIGKILL"), FORCE_KILL_DELAY_MS).unref(),
  );
});
