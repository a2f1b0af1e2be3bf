import { Halt, type Problem } from "../../../kernel-sim";

/** Converts a write `error` from browser storage or the served directory to a `Problem`. */
export function toStorageProblem(error: unknown): Problem {
  if (error instanceof Halt && error.problems[0]) return error.problems[0];
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") {
    return {
      code: "store-full",
      message: "This browser's storage is full, so your edits are not being saved.",
      fix: "Export your work, then delete a workspace or free some disk space.",
    };
  }
  if (name === "VersionError") {
    return {
      code: "unknown-format",
      message:
        "Your workspaces were stored by a newer Ringside, so edits here are not being saved.",
      fix: "Close every Ringside tab and open it again.",
    };
  }
  return {
    code: "store-blocked",
    message: "This browser blocks storage for Ringside, so your edits are not being saved.",
    fix: "Export your work before you close the tab, or allow this site to store data.",
  };
}
