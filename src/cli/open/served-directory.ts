import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Journal, JournalStorage } from "../../host";
import { listWorkspaceFiles, readFiles, writeFiles } from "../../workspace/node";
import type { PageLaunchOptions, ServedDirectory } from "../../workspace/sharing";
import { isUntrustedDirectory, trustDirectory } from "../../host/directory";

/** Creates the API through which the page accesses `directory` and its `journal`. */
export function createServedDirectory(
  directory: string,
  journal: Journal,
  pageOptions: PageLaunchOptions = {},
): ServedDirectory<JournalStorage> {
  const id = `folder-${createHash("sha256").update(realpathSync(directory)).digest("hex").slice(0, 12)}`;
  const getFileStamp = (path: string): string => {
    const stats = statSync(join(directory, path), { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  };
  return {
    about: () => ({ ...pageOptions, id, received: isUntrustedDirectory(directory) }),
    trust: () => trustDirectory(directory),
    stamps: async () => ({
      files: listWorkspaceFiles(directory).map((path) => [path, getFileStamp(path)]),
      journal: JSON.stringify([await journal.readHead(), await journal.readLog(1)]),
    }),
    read: (paths) => [...readFiles(directory, paths)],
    swap(swaps) {
      const currentFiles = readFiles(
        directory,
        swaps.map(({ path }) => path),
      );
      const staleSwaps = swaps.filter(({ path, base }) => currentFiles.get(path) !== base);
      if (staleSwaps.length === 0)
        writeFiles(directory, new Map(swaps.map(({ path, text }) => [path, text])));
      return staleSwaps.map(({ path }) => path);
    },
    journal: (method, argument) => journal.storage[method](argument as never),
  };
}
