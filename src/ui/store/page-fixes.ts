import type { Problem } from "../../kernel-sim";

/**
 * By error code. Shared code names no control, because its messages also reach other front ends.
 */
const PAGE_FIXES: Readonly<Partial<Record<string, (problem: Problem) => string>>> = {
  "capability-not-allowed": ({ capability }) =>
    `Allow ${capability} in Settings, under Capabilities.`,
  "functions-not-allowed": () =>
    "Review the code, then choose “What is this?” in the banner to trust the workspace.",
  "journal-pinned": () =>
    "Undo the changes to the files, or deploy them with `ringside deploy` in the workspace's directory. Then preview again.",
  "limit-reached": ({ field }) =>
    `Reduce the workload, or raise ${field} in Settings, under Limits.`,
  "mock-not-chosen": ({ field }) => `Open ${field} under Drivers, and switch on Live.`,
  "secret-missing": ({ field }) =>
    `Open the driver under Drivers, and enter ${field} under Connection.`,
};

/**
 * Returns the fix to display for `problem`: one that names a control of the page, if one applies.
 */
export function getPageFix(problem: Problem): string | undefined {
  return PAGE_FIXES[problem.code]?.(problem) ?? problem.fix;
}
