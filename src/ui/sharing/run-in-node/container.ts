import type { DirectoryNode, FileSystemTree } from "@webcontainer/api";
import { Halt } from "../../../kernel-sim";
import type { Files } from "../../../workspace";

/** The CLI and its dependencies, which `build/pack-cli.ts` writes to the site. */
const CLI_ARCHIVE = "cli.zip";
const CLI_ARGUMENTS = ["ringside/dist/node/ringside.js", "test", "-w", "workspace"];
const TIMEOUT_SECONDS = 20;

interface NodeTestJob {
  readonly files: Files;
  readonly untrusted: boolean;
  readonly signal: AbortSignal;
  readonly onOutput: (text: string) => void;
}

/** Runs the workspace's tests in a WebContainer, and returns the exit code. */
export async function runTestsInNode({
  files,
  untrusted,
  signal,
  onOutput,
}: NodeTestJob): Promise<number> {
  const [{ WebContainer }, { unzipSync }, cliArchive] = await Promise.all([
    import("@webcontainer/api"),
    import("fflate"),
    fetchCliArchive(signal),
  ]);
  const mountedFiles = new Map<string, string | Uint8Array>([
    ...Object.entries(unzipSync(cliArchive)).map(
      ([path, bytes]) => [`ringside/${path}`, bytes] as const,
    ),
    ...[...files].map(([path, text]) => [`workspace/${path}`, text] as const),
  ]);
  if (untrusted) mountedFiles.set("workspace/.ringside/received", "");

  const bootPromise = WebContainer.boot({ coep: "require-corp" });
  // Only one container can run at a time, so also tear down one that boots after the timeout.
  const tearDownContainer = (): void => void bootPromise.then((container) => container.teardown());
  const abortPromise = new Promise<never>((_, reject) => {
    const handleAbort = (): void =>
      reject(new Halt("stopped", { code: "stopped", message: "Stopped." }));
    if (signal.aborted) handleAbort();
    signal.addEventListener("abort", handleAbort);
  });
  const runCli = async (): Promise<number> => {
    const container = await withTimeout(bootPromise);
    await withTimeout(container.mount(buildFileTree(mountedFiles)));
    onOutput("$ ringside test\n");
    const process = await withTimeout(
      container.spawn("node", CLI_ARGUMENTS, { env: { NO_COLOR: "1" } }),
    );
    void process.output.pipeTo(new WritableStream({ write: onOutput }));
    return process.exit;
  };
  return Promise.race([runCli(), abortPromise]).finally(tearDownContainer);
}

async function fetchCliArchive(signal: AbortSignal): Promise<Uint8Array> {
  const response = await fetch(CLI_ARCHIVE, { signal }).catch(() => undefined);
  if (response?.ok && !response.headers.get("Content-Type")?.includes("html")) {
    return new Uint8Array(await response.arrayBuffer());
  }
  throw new Halt("failed", {
    code: "cli-not-served",
    message: `This site did not serve ${CLI_ARCHIVE}, its copy of the command line.`,
    fix: "Check that you are online, and that the site was built with npm run build.",
  });
}

/** Rejects after `TIMEOUT_SECONDS`, because the WebContainer client has no timeout. */
function withTimeout<T>(promise: Promise<T>): Promise<T> {
  const problem = {
    code: "no-webcontainer",
    message: `StackBlitz did not respond within ${TIMEOUT_SECONDS} seconds.`,
    fix: "Check that this browser can reach stackblitz.com, and reload. Or export a zip, and run ringside test on your own machine.",
  };
  return new Promise((resolve, reject) => {
    promise.then(resolve, reject);
    setTimeout(reject, TIMEOUT_SECONDS * 1000, new Halt("failed", problem));
  });
}

function buildFileTree(
  files: Iterable<[path: string, contents: string | Uint8Array]>,
): FileSystemTree {
  const rootTree = Object.create(null) as FileSystemTree;
  for (const [path, contents] of files) {
    const directoryNames = path.split("/");
    const name = directoryNames.pop() ?? "";
    let directoryTree = rootTree;
    for (const directory of directoryNames) {
      directoryTree = (
        (directoryTree[directory] ??= { directory: Object.create(null) }) as DirectoryNode
      ).directory;
    }
    directoryTree[name] = { file: { contents } };
  }
  return rootTree;
}
