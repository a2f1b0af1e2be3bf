import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ProcessContext } from "../process-context";

/**
 * One principal's input history, newest first. Over SSH all principals share a Unix user, so each
 * has its own file. If the file cannot be written, history is not saved.
 */
export class ShellHistory {
  static readonly MAX_LINES = 1000;
  readonly #file: string | undefined;

  constructor({ XDG_STATE_HOME, HOME, LOCALAPPDATA }: ProcessContext["env"], principal: string) {
    const stateDirectory =
      XDG_STATE_HOME ?? LOCALAPPDATA ?? (HOME && join(HOME, ".local", "state"));
    this.#file =
      stateDirectory &&
      join(stateDirectory, "ringside", `history-${encodeURIComponent(principal)}`);
  }

  read(): string[] {
    try {
      return this.#file ? readFileSync(this.#file, "utf8").split("\n").filter(Boolean) : [];
    } catch {
      return [];
    }
  }

  write(lines: readonly string[]): void {
    if (!this.#file) return;
    try {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      writeFileSync(this.#file, lines.join("\n"), { mode: 0o600 });
    } catch {
      // History is optional, so write errors are ignored.
    }
  }
}
