import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type Libsql from "libsql";

/**
 * A connection with cached statements, to which one file at a time is attached as `journal`.
 * libsql's `close` leaves a file open until its statements are garbage collected, whereas `DETACH`
 * closes it immediately.
 */
export class SqliteDatabase {
  readonly #database: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  constructor() {
    const Database = createRequire(import.meta.url)("libsql") as typeof Libsql;
    this.#database = new Database(":memory:");
    // On macOS, `fsync` alone does not flush the drive's cache.
    this.execute("PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON");
  }

  /** `parameters` is the query string of a SQLite URI. */
  attachFile(file: string, parameters: string): void {
    const uri = `${pathToFileURL(file).href}?${parameters}`;
    this.execute(`ATTACH '${uri.replaceAll("'", "''")}' AS journal`);
  }

  detachFile(): void {
    this.execute("DETACH journal");
  }

  execute(sql: string): void {
    this.#database.exec(sql);
  }

  /** Returns the number of changed rows. */
  changeRows(sql: string, values: readonly unknown[]): number {
    return this.#prepareStatement(sql).run(values).changes;
  }

  /** Returns the first column of the first row. */
  selectValue<T>(sql: string, values: readonly unknown[] = []): T | undefined {
    return (this.#prepareStatement(sql).raw().get(values) as T[] | undefined)?.[0];
  }

  selectRows<Row>(sql: string, values: readonly unknown[]): Row[] {
    return this.#prepareStatement(sql).raw().all(values) as Row[];
  }

  /** Commits if `task` returns a truthy value, and otherwise rolls back. */
  runTransaction<T>(mode: "DEFERRED" | "IMMEDIATE", task: () => T): T {
    this.execute(`BEGIN ${mode}`);
    try {
      const result = task();
      if (result) this.execute("COMMIT");
      return result;
    } finally {
      // SQLite ends the transaction itself if the disk is full.
      if (this.#database.inTransaction) this.execute("ROLLBACK");
    }
  }

  #prepareStatement(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
