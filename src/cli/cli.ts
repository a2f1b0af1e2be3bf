import { resolve } from "node:path";
import type { Journal, Session, Settings } from "../host";
import { isUntrustedDirectory, getJournalPath } from "../host/directory";
import { Halt, type Json, type Outcome, type Problem } from "../kernel-sim";
import type { Files } from "../workspace";
import { findWorkspaceDirectory } from "../workspace/node";
import { withFlagFix } from "./output/flag-fixes";
import { formatProblem } from "./output/problems";
import { escapeControlCharacters, createStyle, type TerminalStyle } from "./output/style";
import { formatTerminalValue } from "./output/values";
import { readWorkspace } from "./read-workspace";
import { validateOptionNames, buildSettings, type SharedOptions } from "./shared-options";
import type { ProcessContext } from "./process-context";

export interface CliSessionOptions {
  /** Default: the files in the workspace directory. */
  readonly files?: Files;
  /** `false` uses an in-memory journal. Default: `true`. */
  readonly journal?: boolean;
  readonly workers?: number;
  readonly followsDeployments?: boolean;
}

/** The context of one command: its options, workspace, sessions, output streams and outcome. */
export class Cli {
  /** Determines the exit code. */
  outcome: Outcome = "ok";
  /** Colours for text that is written to stderr. */
  readonly style: TerminalStyle;
  /** The files from which source excerpts are printed for problems. */
  sources: Files | undefined;
  readonly #sessions: Session[] = [];

  constructor(
    readonly processContext: ProcessContext,
    private readonly getParsedOptions: () => SharedOptions,
  ) {
    this.style = createStyle(processContext.stderr, processContext.env);
  }

  get options(): SharedOptions {
    return this.getParsedOptions();
  }

  /** The options that every session request takes from the command line. */
  get requestOptions(): { principal?: string; time?: string; seed?: string; signal: AbortSignal } {
    const { as: principal, time, seed } = this.options;
    return { principal, time, seed, signal: this.processContext.signal };
  }

  /** Whether stdout is a TTY and `--json` is not set. */
  get isHumanReadable(): boolean {
    return this.processContext.stdout.isTTY === true && !this.options.json;
  }

  resolvePath(name: string): string {
    return resolve(this.processContext.cwd, name);
  }

  findWorkspaceDirectory(): string | undefined {
    const { workspace } = this.options;
    return workspace === undefined
      ? findWorkspaceDirectory(this.processContext.cwd)
      : this.resolvePath(workspace);
  }

  getWorkspaceDirectory(): string {
    const directory = this.findWorkspaceDirectory();
    if (directory !== undefined) return directory;
    throw new Halt("invalid", {
      code: "no-workspace",
      message: "No ringside.yaml was found in the current directory or its parents.",
      fix: "Pass the workspace directory with -w DIR, or create one: ringside init DIR.",
    });
  }

  getFiles(): Files {
    return (this.sources ??= readWorkspace(this.getWorkspaceDirectory()));
  }

  getSettings(): Settings {
    const directory = this.findWorkspaceDirectory();
    const isUntrusted = directory === undefined || isUntrustedDirectory(directory);
    return { ...buildSettings(this.options, this.processContext.env), untrusted: isUntrusted };
  }

  /** The value of `--journal`, or the path of the workspace's journal. */
  getJournalArgument(): string {
    return this.options.journal ?? getJournalPath(this.getWorkspaceDirectory());
  }

  /** Set `shared` in a server, whose event loop must not wait for the journal. */
  async openJournal({ shared = false } = {}): Promise<Journal> {
    const { openJournal, resolveJournalLocation } = await import("../journal/node");
    const location = resolveJournalLocation(this.getJournalArgument(), this.processContext.cwd);
    return openJournal(location, { shared });
  }

  /** Opens a session, which is closed when the command ends. */
  async openSession({
    files,
    journal = true,
    workers,
    followsDeployments,
  }: CliSessionOptions = {}): Promise<Session> {
    const { openSession } = await import("../host/node");
    const session = await openSession({
      files: files ?? this.getFiles(),
      journal: journal ? await this.openJournal({ shared: workers !== undefined }) : undefined,
      settings: this.getSettings(),
      workers,
      followsDeployments,
    });
    this.#sessions.push(session);
    const { definitions, problems } = session.workspace;
    if (files === undefined && problems.length === 0)
      validateOptionNames(this.options, definitions);
    return session;
  }

  /** Writes a line to stdout, which is reserved for results. */
  printLine(text: string): void {
    this.processContext.stdout.write(`${text}\n`);
  }

  printJson(value: unknown): void {
    const { isTTY } = this.processContext.stdout;
    this.printLine(
      isTTY ? escapeControlCharacters(JSON.stringify(value, null, 2)) : JSON.stringify(value),
    );
  }

  /** Prints a result: formatted if `isHumanReadable`, otherwise as JSON. */
  printValue(value: Json): void {
    if (this.isHumanReadable)
      this.printLine(formatTerminalValue(value, this.processContext.stdout.columns));
    else this.printJson(value);
  }

  printToStderr(...lines: readonly string[]): void {
    if (lines.length > 0) this.processContext.stderr.write(`${lines.join("\n")}\n`);
  }

  reportProblems(label: Outcome | "warning", problems: readonly Problem[]): void {
    for (const problem of problems)
      this.printToStderr(formatProblem(label, withFlagFix(problem), this.style, this.sources));
  }

  /** Reports the problems of a `Halt`, and makes its outcome the command's. */
  reportHalt({ outcome, problems }: Halt): void {
    this.outcome = outcome;
    if (this.options.json) this.printJson({ outcome, errors: problems });
    this.reportProblems(outcome, problems);
  }

  async close(): Promise<void> {
    await Promise.all(this.#sessions.splice(0).map((session) => session.close()));
  }
}
