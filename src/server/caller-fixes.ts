import type { Problem } from "../kernel-sim";

/** By error code, for the problems that only a setting of the server resolves. */
const CALLER_FIXES: Readonly<Partial<Record<string, (problem: Problem) => string>>> = {
  "call-unknown": () => "Ask the server's operator to check whether the Call took effect.",
  "capability-not-allowed": ({ capability }) =>
    `Ask the server's operator to allow \`${capability}\`.`,
  "functions-not-allowed": () => "Ask the server's operator to review and trust the workspace.",
  "limit-reached": ({ field }) =>
    `Request less work at once, or ask the server's operator to raise the \`${field}\` limit.`,
  "mock-not-chosen": ({ field }) =>
    `Ask the server's operator to set driver \`${field}\` to live, or to allow its mock results.`,
  "secret-missing": ({ field }) => `Ask the server's operator to set secret \`${field}\`.`,
};

/** Whether `problem` is a failure of the journal, whose message can name a path or a host. */
export function isJournalFailure({ code }: Problem): boolean {
  return code === "journal-unavailable" || code === "journal-full";
}

const JOURNAL_FAILURE_TEXTS = {
  message: "The server's journal is unavailable. The details are in the server's log.",
  fix: "Retry later. To retry an Act, use the same idempotency key.",
};

/**
 * Returns `response` with each `fix` in its `errors` replaced by what a remote caller can do.
 * @param routeFixes Fixes by error code that apply to one protocol only. Default: none.
 */
export function withCallerFixes<T extends { readonly errors?: readonly Problem[] }>(
  response: T,
  routeFixes: Readonly<Partial<Record<string, string>>> = {},
): T {
  const errors = response.errors?.map((problem) => {
    if (isJournalFailure(problem)) return { code: problem.code, ...JOURNAL_FAILURE_TEXTS };
    const fix = routeFixes[problem.code] ?? CALLER_FIXES[problem.code]?.(problem);
    return fix === undefined ? problem : { ...problem, fix };
  });
  return errors ? { ...response, errors } : response;
}
