import { Halt } from "../../kernel-sim";
import { checkPath } from "../files";

/** Throws if one of `paths` leaves the workspace, or if two would conflict on some file system. */
export function assertSafePaths(paths: readonly string[]): void {
  for (const path of paths) {
    const problem = checkPath(path);
    if (problem) throw new Halt("invalid", problem);
  }
  // With a trailing slash, a path sorts directly before its duplicate or a file under it.
  const sortedPaths = paths
    .map((path) => ({ path, key: `${path.normalize().toLowerCase()}/` }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  sortedPaths.forEach(({ path, key }, index) => {
    const nextPath = sortedPaths[index + 1];
    if (!nextPath?.key.startsWith(key)) return;
    throw new Halt("invalid", {
      code: "unsafe-path",
      message: `${nextPath.path} conflicts with ${path}: some file systems cannot store both.`,
      fix: "Rename one of them.",
    });
  });
}
