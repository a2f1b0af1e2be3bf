import { Halt } from "../../../kernel-sim";
import { buildScanQuery } from "../scan-query";
import type { StorageEntry, JournalStorage } from "../storage";
import { PostgresPool } from "./pool";
import { buildWriteQuery } from "./write-query";

export interface PostgresOptions {
  /** If `false`, a missing table is read as empty, and is not created. Default: `true`. */
  readonly createTable?: boolean;
  /** How long to wait for a connection, a lock or a response. Default: 10,000. */
  readonly timeoutMs?: number;
}

const SQLSTATE = {
  uniqueViolation: "23505",
  serializationFailure: "40001",
  deadlockDetected: "40P01",
  insufficientPrivilege: "42501",
  undefinedTable: "42P01",
};

const getSqlState = (error: unknown): unknown => (error as { code?: unknown }).code;

const TABLE_DEFINITION = `ringside_journal (key text COLLATE "C" PRIMARY KEY, value text NOT NULL)`;

/** The table is created on first use. A table that has existed is never created again. */
export function createPostgresStorage(
  url: string,
  { createTable = true, timeoutMs = 10_000 }: PostgresOptions = {},
): JournalStorage {
  const pool = new PostgresPool(url, timeoutMs);
  let hasTableExisted = false;

  /** Returns `undefined` if the table does not exist yet, and `createTable` is false. */
  async function queryTable<Row>(text: string, values: unknown[]): Promise<Row[] | undefined> {
    const mustExist = hasTableExisted;
    try {
      const rows = await pool.query<Row>(text, values);
      hasTableExisted = true;
      return rows;
    } catch (error) {
      const sqlState = getSqlState(error);
      if (sqlState === SQLSTATE.undefinedTable) {
        if (mustExist) throw createDroppedTableError();
        if (!createTable) return undefined;
        if (!hasTableExisted) await createJournalTable(pool);
        hasTableExisted = true;
      } else if (
        sqlState !== SQLSTATE.deadlockDetected &&
        sqlState !== SQLSTATE.serializationFailure
      ) {
        throw sqlState === SQLSTATE.insufficientPrivilege
          ? createPrivilegeError(error as Error)
          : error;
      }
      return queryTable(text, values);
    }
  }

  return {
    async get(keys) {
      const sql = "SELECT key, value FROM ringside_journal WHERE key = ANY($1)";
      const valuesByKey = new Map(await queryTable<StorageEntry>(sql, [keys]));
      return keys.map((key) => valuesByKey.get(key));
    },
    async scan(keyRange) {
      const { text, values } = buildScanQuery(keyRange, "$");
      return (await queryTable<StorageEntry>(text, values)) ?? [];
    },
    async write(batch) {
      const { text, values } = buildWriteQuery(batch);
      try {
        const rows = await queryTable(text, values);
        if (rows === undefined) throw new Error("The table ringside_journal does not exist.");
        return rows.length === 1;
      } catch (error) {
        if (getSqlState(error) === SQLSTATE.uniqueViolation) return false;
        throw error;
      }
    },
    close: () => pool.close(),
  };
}

async function createJournalTable(pool: PostgresPool): Promise<void> {
  try {
    // `IF NOT EXISTS` alone fails if two sessions create the table concurrently.
    await pool.query(`DO $$ BEGIN
      PERFORM pg_advisory_xact_lock(hashtext('ringside_journal'));
      CREATE TABLE IF NOT EXISTS ${TABLE_DEFINITION};
    END $$`);
  } catch (error) {
    if (getSqlState(error) !== SQLSTATE.insufficientPrivilege) throw error;
    throw new Halt("failed", {
      code: "journal-unavailable",
      message: `The table ringside_journal does not exist, and this role cannot create it: ${(error as Error).message}.`,
      fix: `As an administrator, run: CREATE TABLE ${TABLE_DEFINITION}; ${GRANT_SQL}`,
    });
  }
}

const GRANT_SQL = "GRANT SELECT, INSERT, UPDATE, DELETE ON ringside_journal TO the_role;";

function createPrivilegeError({ message }: Error): Halt {
  return new Halt("failed", {
    code: "journal-unavailable",
    message: `This role cannot use the journal: ${message}.`,
    fix: `Check that it may connect to the database. Then, as the table's owner, run: ${GRANT_SQL}`,
  });
}

function createDroppedTableError(): Halt {
  return new Halt("failed", {
    code: "journal-unavailable",
    message: "The table ringside_journal was dropped while it was in use.",
    fix: "Restore it from a backup, or restart this process to begin an empty journal.",
  });
}
