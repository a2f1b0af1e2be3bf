import { accessSync, constants, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { getJournalPath } from "../host/directory";
import { Halt, type ActRecord } from "../kernel-sim";
import { readTextFile, runFileOperation } from "../workspace/node";
import type { Cli } from "./cli";

export async function readRecord(cli: Cli, file: string): Promise<ActRecord> {
  const { parseRecord } = await import("../journal/records");
  const text = readTextFile(cli.resolvePath(file), file);
  try {
    return parseRecord(text);
  } catch (error) {
    throw error instanceof Halt ? error.withLocation({ file }) : error;
  }
}

/**
 * Called before the Act runs, so that a failed write after a commit does not lead the user to
 * commit twice.
 */
export function assertRecordFileWritable(cli: Cli, file: string): void {
  const path = cli.resolvePath(file);
  const existingStats = runFileOperation(file, "written", () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    accessSync(stats ? path : dirname(path), constants.W_OK);
    return stats;
  });
  if (existingStats === undefined) return;
  const directory = cli.getWorkspaceDirectory();
  const journalPath = cli.resolvePath(cli.options.journal ?? getJournalPath(directory));
  const isWorkspaceFile = [
    journalPath,
    ...[...cli.getFiles().keys()].map((name) => join(directory, name)),
  ].some((workspacePath) => {
    const stats = statSync(workspacePath, { throwIfNoEntry: false });
    return stats?.ino === existingStats.ino && stats.dev === existingStats.dev;
  });
  if (!isWorkspaceFile && !existingStats.isDirectory()) return;
  throw new Halt("invalid", {
    code: "would-overwrite",
    message: `${file} is ${isWorkspaceFile ? "part of the workspace" : "a directory"}, so the Act was not run.`,
    fix: "Pass a different file to --record.",
  });
}
