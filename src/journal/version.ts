import { computeSha256 } from "../kernel-sim";
import type { Files } from "../workspace";
import { compareByKey } from "./hash";

/** A workspace's files, identified by their content hash. */
export interface WorkspaceVersion {
  readonly id: string;
  readonly files: Files;
  /** Each file's SHA-256, by path. */
  readonly hashes: ReadonlyMap<string, string>;
}

/**
 * Reuses the hashes of files that are unchanged from `baseVersion`. `hashText` must return SHA-256
 * in hex.
 */
export function createVersion(
  files: Files,
  baseVersion?: WorkspaceVersion,
  hashText = computeSha256,
): WorkspaceVersion {
  const hashesByPath = new Map<string, string>();
  for (const [path, text] of [...files].sort(compareByKey)) {
    const cachedHash =
      baseVersion?.files.get(path) === text ? baseVersion.hashes.get(path) : undefined;
    hashesByPath.set(path, cachedHash ?? hashText(text));
  }
  return {
    id: hashText(JSON.stringify([...hashesByPath])).slice(0, 32),
    files: new Map(files),
    hashes: hashesByPath,
  };
}
