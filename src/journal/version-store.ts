import { JOURNAL_KEYS } from "./keys";
import { createJsonEntry, readJson, readJsonValues } from "./storage/json";
import type { StorageEntry, JournalStorage } from "./storage/storage";
import type { WorkspaceVersion } from "./version";

/** Stores the files of every version that a record refers to, deduplicated by hash. */
export class VersionStore {
  readonly #storage: JournalStorage;
  readonly #storedVersions = new WeakSet<WorkspaceVersion>();

  constructor(storage: JournalStorage) {
    this.#storage = storage;
  }

  /** Must be called before storing a record that refers to `version`. */
  async save(version: WorkspaceVersion): Promise<void> {
    if (this.#storedVersions.has(version)) return;
    const fileLengths = await this.#storage.get(
      [...version.hashes.values()].map(JOURNAL_KEYS.getFileLengthKey),
    );
    const storedHashes = new Set(
      [...version.hashes.values()].filter((_, fileIndex) => fileLengths[fileIndex] !== undefined),
    );
    await this.#storage.write({ put: buildVersionEntries(version, storedHashes) });
    this.#storedVersions.add(version);
  }

  /** Files that are unchanged from `baseVersion` are not read from storage. */
  async find(id: string, baseVersion?: WorkspaceVersion): Promise<WorkspaceVersion | undefined> {
    const fileListing = await readJson<[string, string][]>(
      this.#storage,
      JOURNAL_KEYS.getVersionKey(id),
    );
    if (fileListing === undefined) return undefined;
    const files = new Map(fileListing.map(([path]) => [path, baseVersion?.files.get(path) ?? ""]));
    const changedFiles = fileListing.filter(
      ([path, hash]) => baseVersion?.hashes.get(path) !== hash,
    );
    const keys = changedFiles.map(([, hash]) => JOURNAL_KEYS.getFileKey(hash));
    const fileTexts = await readJsonValues<string>(this.#storage, keys);
    changedFiles.forEach(([path], fileIndex) => files.set(path, fileTexts[fileIndex] ?? ""));
    return { id, files, hashes: new Map(fileListing) };
  }
}

/** Skips files whose hashes are in `storedHashes`, and adds the other hashes to it. */
export function buildVersionEntries(
  { id, files, hashes }: WorkspaceVersion,
  storedHashes: Set<string>,
): StorageEntry[] {
  const entries = [createJsonEntry(JOURNAL_KEYS.getVersionKey(id), [...hashes])];
  for (const [path, hash] of hashes) {
    if (storedHashes.has(hash)) continue;
    storedHashes.add(hash);
    const text = files.get(path) ?? "";
    entries.push(
      createJsonEntry(JOURNAL_KEYS.getFileKey(hash), text),
      createJsonEntry(JOURNAL_KEYS.getFileLengthKey(hash), text.length),
    );
  }
  return entries;
}
