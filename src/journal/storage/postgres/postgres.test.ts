import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  executeSql,
  findFreePort,
  hasPostgres,
  startPostgres,
  type PostgresServer,
} from "../../testing/postgres";
import { closeAfterTest } from "../../testing/storage-factories";
import { startTcpProxy } from "../../testing/tcp-proxy";
import { createPostgresStorage, type PostgresOptions } from ".";

const openStorage = (url: string, options?: PostgresOptions) =>
  closeAfterTest(createPostgresStorage(url, options));
const TIMEOUT_OPTIONS = { timeoutMs: 1500 };

describe.skipIf(!hasPostgres)("PostgreSQL", () => {
  let server: PostgresServer;
  beforeAll(async () => void (server = await startPostgres({ tls: true })));
  afterAll(() => server.stop());

  test("creates the table once when several clients race", async () => {
    const url = await server.createDatabase();
    const writePromises = Array.from({ length: 6 }, () =>
      openStorage(url).write({ add: [["a", "1"]] }),
    );
    expect((await Promise.all(writePromises)).filter(Boolean)).toHaveLength(1);
  });

  test("reports a dropped table, and does not create it again", async () => {
    const url = await server.createDatabase();
    const storage = openStorage(url);
    await storage.write({ put: [["a", "1"]] });
    await executeSql(url, "DROP TABLE ringside_journal");
    await expect(storage.get(["a"])).rejects.toThrow("was dropped");
    await storage.close();
    await expect(storage.write({ put: [["a", "2"]] })).rejects.toThrow("was dropped");
    expect(await executeSql(url, "SELECT to_regclass('ringside_journal') AS name")).toEqual([
      { name: null },
    ]);
  });

  test("needs no privilege to create a table that exists", async () => {
    const url = await server.createDatabase();
    await executeSql(url, "CREATE ROLE clerk LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    const storage = openStorage(url.replace("ringside@", "clerk@"));
    const matchFix = (text: string) => ({ problems: [{ fix: expect.stringContaining(text) }] });
    await expect(storage.get(["a"])).rejects.toMatchObject(matchFix("CREATE TABLE"));
    await openStorage(url).write({ put: [["a", "1"]] });
    await expect(storage.get(["a"])).rejects.toMatchObject(matchFix("GRANT SELECT"));
    await executeSql(url, "GRANT SELECT, INSERT, UPDATE, DELETE ON ringside_journal TO clerk");
    expect(await storage.write({ expect: ["a", "1"], put: [["a", "2"]] })).toBe(true);
    expect(await storage.get(["a"])).toEqual(["2"]);
  });

  test.each(["", "?sslmode=require"])(
    "times out while the server does not respond, and then recovers (%s)",
    async (query) => {
      const proxy = await startTcpProxy(await server.createDatabase());
      const storage = openStorage(proxy.url + query, TIMEOUT_OPTIONS);
      await storage.write({ put: [["a", "1"]] });
      proxy.isStalled = true;
      await Promise.all([
        expect(storage.write({ put: [["a", "2"]] })).rejects.toThrow("did not respond"),
        // The only open connection is in use, so this needs a new one.
        expect(storage.get(["a"])).rejects.toThrow(/Could not connect.*timeout/),
      ]);
      proxy.isStalled = false;
      expect(await storage.get(["a"])).toEqual(["1"]);
    },
  );

  test("cancels a write that waits for a lock, while reads continue", async () => {
    const url = await server.createDatabase();
    const storage = openStorage(url, TIMEOUT_OPTIONS);
    await storage.write({ put: [["a", "1"]] });
    const lockHolder = new pg.Client(url);
    onTestFinished(() => lockHolder.end());
    await lockHolder.connect();
    await lockHolder.query("BEGIN; SELECT FROM ringside_journal FOR UPDATE");
    const writePromise = storage.write({ put: [["a", "2"]] });
    expect(await storage.get(["a"])).toEqual(["1"]);
    await expect(writePromise).rejects.toThrow("timeout");
    await vi.waitUntil(
      async () => (await executeSql(url, "SELECT FROM pg_locks WHERE NOT granted")).length === 0,
      { timeout: 30_000 },
    );
  });

  test("interprets sslmode as libpq does", async () => {
    const url = await server.createDatabase();
    for (const query of [
      "sslmode=require",
      "sslmode=prefer",
      `sslmode=verify-full&sslrootcert=${server.certificatePath}`,
    ])
      expect(await openStorage(`${url}?${query}`).get(["a"])).toEqual([undefined]);
    const tlsSql =
      "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'";
    expect(await executeSql(url, tlsSql)).toEqual([{ ssl: true }]);
    await expect(openStorage(`${url}?sslmode=verify-full`).get(["a"])).rejects.toThrow(
      "self-signed",
    );

    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("PGSSLMODE", "require");
    expect(await openStorage(url).get(["a"])).toEqual([undefined]);
  });

  test("connects to a server without TLS only if sslmode allows it", async () => {
    const plaintextServer = await startPostgres();
    onTestFinished(() => plaintextServer.stop());
    expect(await openStorage(`${plaintextServer.url}?sslmode=prefer`).get(["a"])).toEqual([
      undefined,
    ]);
    await expect(openStorage(`${plaintextServer.url}?sslmode=require`).get(["a"])).rejects.toThrow(
      "does not support SSL",
    );
  });

  test("puts no password in an error", async () => {
    for (const url of [
      `postgres://ringside:hunter2@127.0.0.1:${await findFreePort()}/postgres`,
      "postgres://ringside:hunter2@127.0.0.1:port/postgres",
      server.url.replace("ringside@", "unknown:hunter2@"),
    ]) {
      const error = await openStorage(url)
        .get(["a"])
        .catch((error: unknown) => error);
      expect(String(error)).toContain("Could not connect to PostgreSQL");
      expect(String(error)).not.toContain("hunter2");
    }
  });
});
