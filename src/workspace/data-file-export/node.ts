import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { Halt } from "../../kernel-sim";
import type { Files } from "../files";
import { readFiles, readTextFile, resolveSafePath, runFileOperation } from "../node";
import type { ExportOutput } from ".";

interface StagedFile {
  readonly targetPath: string;
  readonly temporaryPath: string;
  readonly descriptor: number;
}

/** Files that are written to hidden temporary paths, and then renamed. Always call `dispose`. */
export class StagedFiles implements ExportOutput {
  readonly #rootDirectory: string;
  readonly #stagedFiles = new Map<string, StagedFile>();

  /** `originalFiles` are the files of `directory` from which the new ones are derived. */
  constructor(
    directory: string,
    private readonly originalFiles: Files,
  ) {
    this.#rootDirectory = fs.realpathSync.native(directory);
  }

  isPathAvailable(path: string): boolean {
    return !this.#stagedFiles.has(path) && !fs.existsSync(join(this.#rootDirectory, path));
  }

  appendText(path: string, text: string): void {
    runFileOperation(path, "written", () => {
      const { descriptor } = this.#stagedFiles.get(path) ?? this.#createTemporaryFile(path);
      fs.writeFileSync(descriptor, text);
    });
  }

  /** Reads the staged files back from disk, by their final paths. */
  readAll(): Files {
    return new Map(
      Array.from(this.#stagedFiles, ([path, { temporaryPath }]) => [
        path,
        readTextFile(temporaryPath, path),
      ]),
    );
  }

  /**
   * Renames the files into place, in the order in which they were started. Throws a `Halt` before
   * the first rename if a file that would be replaced differs from `originalFiles`.
   */
  commit(): void {
    for (const [path, { descriptor }] of this.#stagedFiles)
      runFileOperation(path, "written", () => fs.fsyncSync(descriptor));
    for (const path of this.#stagedFiles.keys()) this.#assertUnchanged(path);
    for (const [path, { targetPath }] of this.#stagedFiles)
      runFileOperation(path, "written", () =>
        fs.mkdirSync(dirname(targetPath), { recursive: true }),
      );
    for (const [path, { temporaryPath, targetPath }] of this.#stagedFiles)
      runFileOperation(path, "written", () => fs.renameSync(temporaryPath, targetPath));
  }

  /** Closes the files, and deletes those that were not committed. */
  dispose(): void {
    for (const { descriptor, temporaryPath } of this.#stagedFiles.values()) {
      fs.closeSync(descriptor);
      fs.rmSync(temporaryPath, { force: true });
    }
    this.#stagedFiles.clear();
  }

  #createTemporaryFile(path: string): StagedFile {
    const targetPath = resolveSafePath(this.#rootDirectory, path);
    // A missing directory is not created until `commit`.
    let directory = dirname(targetPath);
    while (!fs.existsSync(directory)) directory = dirname(directory);
    const temporaryPath = join(directory, `.${crypto.randomUUID()}.draft`);
    const fileMode = fs.statSync(targetPath, { throwIfNoEntry: false })?.mode;
    const descriptor = fs.openSync(temporaryPath, "wx", fileMode);
    const stagedFile = { targetPath, temporaryPath, descriptor };
    this.#stagedFiles.set(path, stagedFile);
    return stagedFile;
  }

  #assertUnchanged(path: string): void {
    const text = readFiles(this.#rootDirectory, [path]).get(path) ?? undefined;
    if (text === this.originalFiles.get(path)) return;
    throw new Halt("conflict", {
      code: "changed-during-export",
      message: `Nothing was written: ${path} changed during the export.`,
      fix: "Run the export again.",
      file: path,
    });
  }
}
