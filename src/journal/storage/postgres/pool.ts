import type { Socket } from "node:net";
import type { Pool, PoolClient } from "pg";
import { buildConnectionStrings } from "./connection-strings";

/** The lowest rate at which the server is expected to store a write. */
const MIN_WRITE_BYTES_PER_MS = 2000;

/** The server cancels a wait for a lock before the client times out, so its outcome is known. */
const LOCK_TIMEOUT_FRACTION = 0.9;

/** A connection pool that opens on first use, and in which every wait has a timeout. */
export class PostgresPool {
  readonly #url: string;
  readonly #timeoutMs: number;
  #poolPromise: Promise<Pool> | undefined;

  constructor(url: string, timeoutMs: number) {
    this.#url = url;
    this.#timeoutMs = timeoutMs;
  }

  /**
   * Returns each row as an array. The timeout applies to inactivity, so that a large result on a slow
   * network does not reach it.
   */
  async query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    this.#poolPromise ??= this.#openPool().catch((error: unknown) => {
      this.#poolPromise = undefined;
      throw error;
    });
    const client = await connectClient(await this.#poolPromise);
    try {
      return await queryClient<Row>(client, this.#timeoutMs, text, values);
    } finally {
      // The pool discards a client whose connection has failed.
      client.release();
    }
  }

  async close(): Promise<void> {
    const poolPromise = this.#poolPromise;
    this.#poolPromise = undefined;
    await (await poolPromise?.catch(() => undefined))?.end();
  }

  async #openPool(): Promise<Pool> {
    const { connectionString, plaintextFallback } = buildConnectionStrings(
      this.#url,
      process.env.PGSSLMODE,
    );
    try {
      return await connectPool(connectionString, this.#timeoutMs);
    } catch (error) {
      if (plaintextFallback === undefined || !/does not support SSL/.test(String(error)))
        throw error;
      return connectPool(plaintextFallback, this.#timeoutMs);
    }
  }
}

async function connectPool(connectionString: string, timeoutMs: number): Promise<Pool> {
  const { default: pg } = await import("pg");
  const lockTimeoutMs = Math.ceil(timeoutMs * LOCK_TIMEOUT_FRACTION);
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: timeoutMs,
    // Otherwise a server that never closes its side of a connection keeps the process alive.
    allowExitOnIdle: true,
    // PgBouncer rejects `lock_timeout` as a startup parameter.
    async onConnect(client) {
      // A connection error also rejects the query. Without a listener, it would crash the process.
      client.on("error", () => {});
      await queryClient(client as PoolClient, timeoutMs, `SET lock_timeout = ${lockTimeoutMs}`, []);
    },
  });
  // The pool drops a broken idle connection, and emits its error.
  pool.on("error", () => {});
  (await connectClient(pool)).release();
  return pool;
}

async function connectClient(pool: Pool): Promise<PoolClient> {
  try {
    return await pool.connect();
  } catch (error) {
    // If a host has several addresses, Node reports an `AggregateError` with no message.
    const { message } = (error instanceof AggregateError ? error.errors[0] : error) as Error;
    throw new Error(`Could not connect to PostgreSQL: ${message}`, { cause: error });
  }
}

async function queryClient<Row>(
  client: PoolClient,
  baseTimeoutMs: number,
  text: string,
  values: unknown[],
): Promise<Row[]> {
  const writeByteCount = values.reduce<number>(
    (total, value) => total + (Buffer.isBuffer(value) ? value.length : 0),
    0,
  );
  const timeoutMs = baseTimeoutMs + Math.floor(writeByteCount / MIN_WRITE_BYTES_PER_MS);
  const socket = client.connection.stream as Socket;
  const destroySocket = () =>
    socket.destroy(new Error(`PostgreSQL did not respond within the timeout of ${timeoutMs} ms.`));
  socket.setTimeout(timeoutMs).once("timeout", destroySocket);
  try {
    return (await client.query({ text, values, rowMode: "array" })).rows as Row[];
  } finally {
    socket.setTimeout(0).off("timeout", destroySocket);
  }
}
