import type { FileSwap } from "../../../workspace/sharing";
import { getDatabase, createPrefixRange } from "./database";

const VERSION_INTERVAL_MS = 60_000;
/** A change that removes more characters than this is versioned regardless of the interval. */
const LARGE_DELETION_LENGTH = 80;
const MAX_VERSIONS = 100;
const MAX_CHARACTERS_PER_FILE = 20_000_000;

/** The text that a file had until `time`. */
export interface FileVersion {
  readonly path: string;
  readonly time: number;
}

/**
 * Returns a save listener that stores the replaced text: at most once per `VERSION_INTERVAL_MS`,
 * and on every file deletion or large deletion.
 */
export function createVersionRecorder(id: string): (swaps: readonly FileSwap[]) => Promise<void> {
  const lastVersionTimes = new Map<string, number>();
  return async (swaps) => {
    for (const { path, base, text } of swaps) {
      if (base === null || base === text) continue;
      const lastTime = lastVersionTimes.get(path) ?? 0;
      const isDue =
        Date.now() - lastTime > VERSION_INTERVAL_MS || text === null || isLargeDeletion(base, text);
      if (!isDue) continue;
      const versionTime = Math.max(Date.now(), lastTime + 1);
      lastVersionTimes.set(path, versionTime);
      await saveVersion(id, { path, time: versionTime }, base);
    }
  };
}

function isLargeDeletion(oldText: string, newText: string): boolean {
  let commonPrefixLength = 0;
  while (
    commonPrefixLength < oldText.length &&
    oldText[commonPrefixLength] === newText[commonPrefixLength]
  )
    commonPrefixLength++;
  return !newText
    .slice(commonPrefixLength)
    .endsWith(oldText.slice(commonPrefixLength + LARGE_DELETION_LENGTH));
}

/**
 * Stores `text`, and deletes the earlier versions that exceed `MAX_VERSIONS` or
 * `MAX_CHARACTERS_PER_FILE`. Newer versions take priority.
 */
export async function saveVersion(id: string, version: FileVersion, text: string): Promise<void> {
  const { store, done: transactionDone } = (await getDatabase()).transaction(
    "versions",
    "readwrite",
  );
  const pruneAndAddVersion = async (): Promise<void> => {
    let [remainingVersions, remainingCharacters] = [MAX_VERSIONS - 1, MAX_CHARACTERS_PER_FILE];
    for await (const cursor of store.iterate(createPrefixRange(id, version.path), "prev")) {
      if (remainingVersions === 0 || cursor.value.length > remainingCharacters)
        await cursor.delete();
      else
        [remainingVersions, remainingCharacters] = [
          remainingVersions - 1,
          remainingCharacters - cursor.value.length,
        ];
    }
    await store.put(text, [id, version.path, version.time]);
  };
  await Promise.all([pruneAndAddVersion(), transactionDone]);
}

/** Lists the earlier versions of all files, including deleted files, newest first. */
export async function listVersions(id: string): Promise<FileVersion[]> {
  const keys = await (await getDatabase()).getAllKeys("versions", createPrefixRange(id));
  return keys.map(([, path, time]) => ({ path, time })).sort((a, b) => b.time - a.time);
}

export async function readVersion(id: string, { path, time }: FileVersion): Promise<string> {
  return (await (await getDatabase()).get("versions", [id, path, time])) ?? "";
}
