import type { CopyOptions, CopyResult } from "./copy";
import { Journal } from "./journal";
import { isPostgresUrl, resolveJournalLocation } from "./location";
import { createPostgresStorage } from "./storage/postgres";
import { createSeededStorage } from "./storage/seeded";
import { createSqliteStorage } from "./storage/sqlite";

export type { CopyOptions, CopyResult };
export { formatJournalLocation, resolveJournalLocation } from "./location";

export interface JournalOptions {
  /**
   * Whether the process serves other requests while it uses the journal. If so, SQLite runs on a
   * worker thread. `false` saves a short command the time to start that thread. Default: `true`.
   */
  readonly shared?: boolean;
  /** If `false`, a missing PostgreSQL table is read as empty, and is not created. Default: `true`. */
  readonly createTable?: boolean;
}

/**
 * `location` is a SQLite file's path or `file://` URL, or a `postgres://` URL. Nothing is loaded or
 * created until first use.
 *
 * @throws {Halt} `invalid` (`bad-journal-location`) if `location` is any other URL.
 */
export function openJournal(
  location: string,
  { shared, createTable }: JournalOptions = {},
): Journal {
  if (isPostgresUrl(location))
    return new Journal(createPostgresStorage(resolveJournalLocation(location), { createTable }));
  const file = resolveJournalLocation(location);
  return new Journal(createSeededStorage(file, createSqliteStorage(file, { useWorker: shared })));
}

/**
 * Copies the whole journal at `source`, including its tokens and unapplied Acts, to `target`, and
 * verifies the copy. Each is a SQLite file's path or `file://` URL, or a `postgres://` URL. An
 * interrupted copy is not a usable journal, and calling this function again restarts it.
 *
 * @throws {Halt} `conflict` if `target` is `source` or is not empty (`journal-not-empty`), or if
 * `source` changes during the copy (`journal-changed`).
 */
export async function copyJournal(
  source: string,
  target: string,
  options: CopyOptions = {},
): Promise<CopyResult> {
  const { copyStorage, createNotEmptyError } = await import("./copy");
  // Any other name for the source fails the check that the target is empty.
  if (resolveJournalLocation(source) === resolveJournalLocation(target))
    throw createNotEmptyError("The target journal is the source.");
  const sourceJournal = openJournal(source, { createTable: false });
  const targetJournal = openJournal(target, { createTable: options.apply });
  try {
    return await copyStorage(sourceJournal.storage, targetJournal.storage, options);
  } finally {
    await Promise.all([sourceJournal.close(), targetJournal.close()]);
  }
}
