import { deleteDB, openDB, type IDBPDatabase } from "idb";
import type { StorageEntry, JournalStorage } from "./storage";

type Schema = { journal: { key: string; value: StorageEntry } };
type Database = IDBPDatabase<Schema>;

const getDatabaseName = (name: string): string => `ringside-journal:${name}`;

export function createIndexedDbStorage(name: string): JournalStorage {
  const channel = new BroadcastChannel(getDatabaseName(name));
  let databasePromise: Promise<Database> | undefined;

  function getDatabase(): Promise<Database> {
    databasePromise ??= openDB<Schema>(getDatabaseName(name), 1, {
      upgrade: (newDatabase) => void newDatabase.createObjectStore("journal"),
      // Another tab is deleting the database, and is blocked until this connection closes.
      blocking: () => void closeDatabase(),
    }).catch((error: unknown) => {
      databasePromise = undefined;
      throw error;
    });
    return databasePromise;
  }

  async function closeDatabase(): Promise<void> {
    const pendingDatabase = databasePromise;
    databasePromise = undefined;
    (await pendingDatabase)?.close();
  }

  return {
    async get(keys) {
      const { store } = (await getDatabase()).transaction("journal");
      return Promise.all(keys.map(async (key) => (await store.get(key))?.[1]));
    },
    async scan({ from, to, limit = Infinity, maxBytes = Infinity, reverse }) {
      if (from >= to || limit === 0) return [];
      const keyRange = IDBKeyRange.bound(from, to, false, true);
      const { store } = (await getDatabase()).transaction("journal");
      if (!reverse && maxBytes === Infinity)
        return store.getAll(keyRange, limit === Infinity ? undefined : limit);
      const entries: StorageEntry[] = [];
      let byteCount = 0;
      for await (const { value: entry } of store.iterate(keyRange, reverse ? "prev" : "next")) {
        byteCount += entry[1].length;
        if (entries.push(entry) >= limit || byteCount >= maxBytes) break;
      }
      return entries;
    },
    async write({ expect, add = [], put = [], remove = [] }) {
      const { store, done } = (await getDatabase()).transaction("journal", "readwrite", {
        durability: "strict",
      });
      if (expect) {
        // The transaction is aborted if this request fails, so `done` rejects too.
        done.catch(() => {});
        if ((await store.get(expect[0]))?.[1] !== expect[1]) return false;
      }
      try {
        await Promise.all([
          ...add.map((entry) => store.add(entry, entry[0])),
          ...put.map((entry) => store.put(entry, entry[0])),
          ...remove.map((key) => store.delete(key)),
          done,
        ]);
      } catch (error) {
        if ((error as Error).name === "ConstraintError") return false;
        throw error;
      }
      channel.postMessage(null);
      return true;
    },
    watch: (listener) => channel.addEventListener("message", listener),
    async close() {
      channel.close();
      await closeDatabase();
    },
  };
}

export async function deleteIndexedDbStorage(name: string): Promise<void> {
  await deleteDB(getDatabaseName(name));
}
