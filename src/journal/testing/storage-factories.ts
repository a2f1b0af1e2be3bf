import "fake-indexeddb/auto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import { createIndexedDbStorage } from "../storage/indexed-db";
import { createMemoryStorage } from "../storage/memory";
import { createPostgresStorage } from "../storage/postgres";
import { createSqliteStorage } from "../storage/sqlite";
import type { JournalStorage } from "../storage/storage";
import { hasPostgres, startPostgres, type PostgresServer } from "./postgres";

/**
 * Creates an empty database, and returns a function that opens a connection to it. Each connection
 * is closed when the test ends.
 */
export type StorageFactory = () => Promise<() => JournalStorage>;

/** The directory is removed when the test ends. */
export function createTempDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "ringside-journal-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function closeAfterTest<T extends { close(): Promise<void> }>(resource: T): T {
  onTestFinished(() => resource.close());
  return resource;
}

/** Returns a factory for each available database, by name. Call it at the top level of a test file. */
export function createStorageFactories(): Record<string, StorageFactory> {
  let postgresServerPromise: Promise<PostgresServer> | undefined;
  afterAll(async () => (await postgresServerPromise)?.stop());

  const factories: Record<string, StorageFactory> = {
    async memory() {
      const storage = createMemoryStorage();
      return () => storage;
    },
    async IndexedDB() {
      const name = crypto.randomUUID();
      return () => closeAfterTest(createIndexedDbStorage(name));
    },
    async SQLite() {
      const file = join(createTempDirectory(), "journal.db");
      // Storages on one thread share a connection, so these alternate between two threads.
      let connectionCount = 0;
      return () =>
        closeAfterTest(createSqliteStorage(file, { useWorker: connectionCount++ % 2 === 1 }));
    },
  };
  if (hasPostgres)
    factories.PostgreSQL = async () => {
      const url = await (await (postgresServerPromise ??= startPostgres())).createDatabase();
      return () => closeAfterTest(createPostgresStorage(url));
    };
  return factories;
}
