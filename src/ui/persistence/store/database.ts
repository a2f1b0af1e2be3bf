import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Problem } from "../../../kernel-sim";
import type { InitialView } from "../../../workspace/sharing";

const DATABASE_VERSION = 1;

/** The stored metadata of a workspace. Its field names are part of the IndexedDB format. */
export interface WorkspaceEntry {
  readonly id: string;
  readonly name: string;
  readonly openedAt: number;
  /**
   * Whether it is untrusted: it came from a link or a file, and the user has not trusted it yet.
   */
  readonly received: boolean;
  /** The built-in example that it was created from. */
  readonly example?: string;
  readonly opening: InitialView;
  /** What was skipped on import from a zip or a directory, until the user dismisses the notice. */
  readonly leftOut?: readonly Problem[];
  /** Set while it is in the trash, from which it can be restored. */
  readonly deletedAt?: number;
}

interface DatabaseSchema extends DBSchema {
  workspaces: { key: string; value: WorkspaceEntry };
  files: { key: [workspace: string, path: string]; value: string };
  versions: { key: [workspace: string, path: string, time: number]; value: string };
}

export type Database = IDBPDatabase<DatabaseSchema>;

let databasePromise: Promise<Database> | undefined;

export async function getDatabase(): Promise<Database> {
  databasePromise ??= openDB<DatabaseSchema>("ringside", DATABASE_VERSION, {
    upgrade(connection) {
      connection.createObjectStore("workspaces", { keyPath: "id" });
      connection.createObjectStore("files");
      connection.createObjectStore("versions");
    },
    // A newer release, in another tab, is waiting to upgrade the store.
    blocking(_, __, { target }) {
      (target as IDBDatabase).close();
      resetConnection();
    },
    terminated: resetConnection,
  });
  databasePromise.catch(resetConnection);
  return databasePromise;
}

function resetConnection(): void {
  databasePromise = undefined;
}

/**
 * Returns the range of keys that start with `prefix`. An array sorts after any string or number.
 */
export function createPrefixRange(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}
