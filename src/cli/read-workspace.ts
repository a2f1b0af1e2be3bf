import { createHash } from "node:crypto";
import { getBuildStamp, createDiskCache } from "../worker-sandbox/start";
import { listDataFiles, type Files } from "../workspace";
import { readWorkspaceDirectory } from "../workspace/node";

/**
 * Reads the workspace files in `directory`. The manifest's data file paths are cached on disk by
 * its hash, to avoid parsing it.
 */
export function readWorkspace(directory: string): Files {
  return readWorkspaceDirectory(directory, (manifest) => {
    const dataFileCache = createDiskCache<string[]>("data-files", 1);
    const key = `${createHash("sha256").update(manifest).digest("hex")}-${getBuildStamp()}`;
    const cachedPaths = dataFileCache.read(key);
    if (cachedPaths !== undefined) return cachedPaths;
    const dataFilePaths = listDataFiles(manifest);
    dataFileCache.write(key, dataFilePaths);
    return dataFilePaths;
  });
}
