import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN_INSTALL_DIRECTORY = "/usr/lib/postgresql";
const CERTIFICATE_ARGS = `req -x509 -newkey rsa:2048 -nodes -subj /CN=ringside-test
  -addext subjectAltName=IP:127.0.0.1 -keyout data/server.key -out data/server.crt`.split(/\s+/);

/** Debian installs the server's executables outside `PATH`. Other systems have them on it. */
function resolveExecutable(name: string): string {
  const newestVersion = existsSync(DEBIAN_INSTALL_DIRECTORY)
    ? readdirSync(DEBIAN_INSTALL_DIRECTORY).sort().at(-1)
    : undefined;
  return newestVersion === undefined
    ? name
    : join(DEBIAN_INSTALL_DIRECTORY, newestVersion, "bin", name);
}

/** Tests that need a server are skipped where there is none, except in CI. */
export const hasPostgres =
  Boolean(process.env.CI) || !spawnSync(resolveExecutable("initdb"), ["--version"]).error;

/** PostgreSQL refuses to run as root. */
function getUnprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const readUserId = (flag: string) =>
    Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: readUserId("-u"), gid: readUserId("-g") };
}

export async function findFreePort(): Promise<number> {
  const tcpServer = createServer().listen(0, "127.0.0.1");
  await once(tcpServer, "listening");
  const { port } = tcpServer.address() as AddressInfo;
  await new Promise((resolve) => tcpServer.close(resolve));
  return port;
}

/** Runs one statement on a new connection, and returns its rows. */
export async function executeSql(url: string, sql: string): Promise<unknown[]> {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query(sql)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

export interface PostgresServer {
  readonly url: string;
  /** The file exists only if the server was started with `tls`. */
  readonly certificatePath: string;
  /** Creates an empty database on the same server, and returns its URL. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

/**
 * Starts a PostgreSQL server on loopback, with its data in a temporary directory. With `tls`, it
 * accepts TLS with a self-signed certificate for 127.0.0.1.
 */
export async function startPostgres({ tls = false } = {}): Promise<PostgresServer> {
  const directory = mkdtempSync(join(tmpdir(), "ringside-postgres-"));
  const unprivilegedUser = getUnprivilegedUser();
  if (unprivilegedUser) chownSync(directory, unprivilegedUser.uid, unprivilegedUser.gid);
  const options = { ...unprivilegedUser, cwd: directory, env: { ...process.env, LC_ALL: "C" } };
  const initdbArgs = ["-D", "data", "-U", "ringside", "-A", "trust", "-E", "UTF8", "--no-sync"];
  await promisify(execFile)(resolveExecutable("initdb"), initdbArgs, options);
  if (tls) await promisify(execFile)("openssl", CERTIFICATE_ARGS, options);

  const port = await findFreePort();
  const postgresArgs = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
  if (tls) postgresArgs.push("-c", "ssl=on");
  const postgresProcess = spawn(resolveExecutable("postgres"), postgresArgs, options);
  const exitPromise = once(postgresProcess, "exit");
  let stderrOutput = "";
  await new Promise<void>((resolve, reject) => {
    postgresProcess.stderr.on("data", (chunk) => {
      stderrOutput = (stderrOutput + chunk).slice(-4000);
      if (stderrOutput.includes("ready to accept connections")) resolve();
    });
    exitPromise.then(() => reject(new Error(`PostgreSQL did not start:\n${stderrOutput}`)), reject);
  });

  const buildDatabaseUrl = (databaseName: string) =>
    `postgres://ringside@127.0.0.1:${port}/${databaseName}`;
  let databaseCount = 0;
  return {
    url: buildDatabaseUrl("postgres"),
    certificatePath: join(directory, "data", "server.crt"),
    async createDatabase() {
      const name = `journal_${++databaseCount}`;
      await executeSql(buildDatabaseUrl("postgres"), `CREATE DATABASE ${name}`);
      return buildDatabaseUrl(name);
    },
    async stop() {
      postgresProcess.kill("SIGINT");
      await exitPromise;
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
