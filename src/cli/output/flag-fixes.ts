import type { Problem } from "../../kernel-sim";

/**
 * By error code. Shared code names no flag, because its messages also reach the page and servers.
 */
const FLAG_FIXES: Readonly<Partial<Record<string, (problem: Problem) => string | undefined>>> = {
  "call-unknown": ({ fix }) =>
    fix && "If that Act has ended, pass --resend to send the Call with the same idempotency key.",
  "cannot-listen": () => "Pass a different --port or --host.",
  "capability-not-allowed": ({ capability }) => `Allow it with --caps ${capability}.`,
  "functions-not-allowed": () => "Review the workspace's code, then run: ringside check --trust",
  "journal-pinned": () =>
    "Review this version with ringside deploy, and activate it with ringside deploy --apply.",
  "limit-reached": ({ field }) =>
    `Reduce the workload, or raise the limit: --limit ${field}=N, or \`limits\` in ringside.yaml.`,
  "live-write-not-approved": () =>
    "Pass --apply to send it, or omit --live to preview with the op's mock.",
  "mock-not-chosen": ({ field }) =>
    `Pass --live ${field} to make the Call, or --mock ${field} to apply the mock's result.`,
  "not-exportable": () => "Export the journal instead: ringside share --zip FILE",
  "secret-missing": ({ field }) =>
    `Set the environment variable ${field}, and pass --secret ${field}.`,
  "unknown-version": ({ fix }) =>
    fix &&
    "Replay it with --current, or use a file written with --record, which includes its code.",
};

/** Returns `problem` with a `fix` that names the flag or command that resolves it, if one does. */
export function withFlagFix(problem: Problem): Problem {
  const fix = FLAG_FIXES[problem.code]?.(problem);
  return fix === undefined ? problem : { ...problem, fix };
}
