import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { onTestFinished } from "vitest";
import { runCommandLine } from "../program";

interface RunCliOptions {
  stdin?: string;
  env?: Record<string, string>;
  terminal?: boolean;
  signal?: AbortSignal;
}

/** Runs a whole command in this process, with real workers and a real journal. */
export async function runCli(cwd: string, argv: string[], options: RunCliOptions = {}) {
  const { stdin = "", env = {}, terminal = false, signal = new AbortController().signal } = options;
  const output = { stdout: "", stderr: "" };
  const createOutputStream = (name: keyof typeof output) => {
    const writeChunk = (chunk: Buffer, _: string, callback: () => void) => {
      output[name] += chunk.toString();
      callback();
    };
    return Object.assign(new Writable({ write: writeChunk }), { isTTY: terminal, columns: 120 });
  };
  const streams = {
    stdin: Readable.from([stdin]),
    stdout: createOutputStream("stdout"),
    stderr: createOutputStream("stderr"),
  };
  const code = await runCommandLine(argv, { cwd, env, signal, ...streams });
  return { code, ...output, json: () => JSON.parse(output.stdout) };
}

/** Creates a temporary directory that contains `files` and is removed when the test ends. */
export function createTempDirectory(files: Record<string, string> = {}): string {
  const directory = mkdtempSync(join(tmpdir(), "ringside-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}
