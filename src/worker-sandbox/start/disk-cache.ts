import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";

export function getCacheHome(): string {
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

export interface DiskCache<T> {
  read(key: string): T | undefined;
  write(key: string, value: T): void;
}

/**
 * Creates a cache of up to `maxMebibytes` in the user's cache directory. It is outside the
 * workspace so that read-only commands create no files there, and so that an untrusted workspace
 * cannot supply cache entries. I/O errors are ignored, as a cache miss only costs time.
 */
export function createDiskCache<T>(name: string, maxMebibytes: number): DiskCache<T> {
  const directory = join(getCacheHome(), "ringside", name);
  return {
    read(key) {
      try {
        return deserialize(readFileSync(join(directory, key))) as T;
      } catch {
        return undefined;
      }
    },
    write(key, value) {
      const temporaryPath = join(directory, `${key}.${Math.random()}`);
      try {
        mkdirSync(directory, { recursive: true, mode: 0o700 });
        writeFileSync(temporaryPath, serialize(value), { flush: true });
        renameSync(temporaryPath, join(directory, key));
        evictOldEntries(directory, maxMebibytes * 2 ** 20);
      } catch {}
    },
  };
}

const MIN_FILE_BYTES = 4096;

function evictOldEntries(directory: string, maxBytes: number): void {
  const entries = readdirSync(directory).map((name) => {
    const path = join(directory, name);
    const { mtimeMs, size } = statSync(path);
    return { path, mtimeMs, size };
  });
  let byteCount = 0;
  for (const { path, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs))
    if ((byteCount += Math.max(size, MIN_FILE_BYTES)) > maxBytes) rmSync(path);
}
