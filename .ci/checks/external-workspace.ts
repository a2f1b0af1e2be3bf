import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { createTempDirectory } from "../../src/cli/testing/run-cli";

/** Copies the external workspace `name` to a writable directory that is removed after the test. */
export function copyExternalWorkspace(name: string): string {
  const directory = createTempDirectory();
  cpSync(resolve("../shared/workspaces", name), directory, { recursive: true });
  execFileSync("chmod", ["-R", "u+w", directory]);
  return directory;
}
