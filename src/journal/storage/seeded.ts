import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Halt } from "../../kernel-sim";
import { Journal } from "../journal";
import { JOURNAL_KEYS } from "../keys";
import type { JournalStorage } from "./storage";

/**
 * An unpacked zip has its journal in `journal.json`, which is imported into `storage` on first use.
 */
export function createSeededStorage(file: string, storage: JournalStorage): JournalStorage {
  const dumpPath = join(dirname(file), "journal.json");
  if (!file.endsWith("journal.db") || !existsSync(dumpPath)) return storage;

  let seedPromise: Promise<void> | undefined;
  async function importDump(): Promise<void> {
    const [formatVersion] = await storage.get([JOURNAL_KEYS.format]);
    if (formatVersion !== undefined) return;
    try {
      await new Journal(storage).import(JSON.parse(readFileSync(dumpPath, "utf8")));
    } catch (error) {
      // A conflict means that another process has just imported it.
      if (!(error instanceof Halt && error.outcome === "conflict")) throw error;
    }
  }
  const ensureSeeded = (): Promise<void> => (seedPromise ??= importDump());
  return {
    get: (keys) => ensureSeeded().then(() => storage.get(keys)),
    scan: (keyRange) => ensureSeeded().then(() => storage.scan(keyRange)),
    write: (batch) => ensureSeeded().then(() => storage.write(batch)),
    close: () => storage.close(),
  };
}
