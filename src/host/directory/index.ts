// The files under `.ringside/` in a workspace directory.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const UNTRUSTED_MARKER_TEXT =
  "This workspace came from someone else. Read it, then run: ringside check --trust\n";

export function getJournalPath(directory: string): string {
  return join(directory, ".ringside", "journal.db");
}

function getMarkerPath(directory: string): string {
  return join(directory, ".ringside", "received");
}

export function isUntrustedDirectory(directory: string): boolean {
  return existsSync(getMarkerPath(directory));
}

export function markDirectoryUntrusted(directory: string): void {
  mkdirSync(dirname(getMarkerPath(directory)), { recursive: true });
  writeFileSync(getMarkerPath(directory), UNTRUSTED_MARKER_TEXT);
}

export function trustDirectory(directory: string): void {
  rmSync(getMarkerPath(directory), { force: true });
}
