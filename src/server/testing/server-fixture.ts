import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const CLI_PATH = resolve("dist/node/ringside.js");

const COUNTERS_WORKSPACE_FILES = {
  "ringside.yaml": `
format: 1
name: Counters
kinds:
  Counter:
    from: data/counters.csv
    props: { value: integer, secret: string }
functions:
  add:
    input: { id: { ref: Counter }, by: { type: integer, default: 1 }, note: json? }
    output: integer
    caps: [Counter.read, Counter.update]
actions:
  add: { function: add }
  close: { function: add, versioned: true }
roles:
  writer: { exports: [add, close, Counter.read], grants: [Counter.*, history.*] }
  reader: { exports: [Counter.read], grants: [{ allow: Counter.read, props: [value] }] }
principals:
  writer: { role: writer }
  reader: { role: reader }
`,
  "data/counters.csv": `id,value,secret\n${"abcdefgh"
    .split("")
    .map((id) => `${id},0,hush\n`)
    .join("")}`,
  "functions/add.ts": `import { refuse, sys, type Fn } from "ringside:sdk";
const add: Fn<"add"> = ({ id, by }, caps) => {
  if (by < 0) refuse("Counters only go up");
  const value = sys.Counter.get(caps, id).value + by;
  sys.Counter.update(caps, id, { value });
  return value;
};
export default add;`,
};

/** Creates a temporary workspace of counters. The caller must remove it. */
export function createCountersWorkspace(): string {
  const directory = mkdtempSync(join(tmpdir(), "ringside-counters-"));
  for (const [path, text] of Object.entries(COUNTERS_WORKSPACE_FILES)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

/** Starts `ringside serve` in a child process, on a free loopback port. */
export async function spawnServer(directory: string, ...options: string[]) {
  const child = spawn(process.execPath, [
    CLI_PATH,
    "serve",
    "-w",
    directory,
    "--port",
    "0",
    ...options,
  ]);
  const exitCodePromise = once(child, "close").then(([code]) => code as number | null);
  let logText = "";
  child.stderr.on("data", (chunk) => (logText += chunk));
  const startupFailure = exitCodePromise.then(() =>
    Promise.reject(new Error(`serve did not start:\n${logText}`)),
  );
  const [line] = await Promise.race([once(child.stdout, "data"), startupFailure]);
  return {
    url: String(line).trim(),
    getLog: () => logText,
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return exitCodePromise;
    },
  };
}

/** Sends a GET, or a POST if `body` is defined. */
export async function requestServer(
  url: string,
  token?: string,
  body?: unknown,
  headers: Record<string, string> = {},
) {
  const response = await fetch(url, {
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    ...(body !== undefined && {
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
    }),
  });
  return { status: response.status, headers: response.headers, body: await response.json() };
}
