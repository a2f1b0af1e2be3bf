import { once } from "node:events";
import { renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test, vi } from "vitest";
import { requestServer } from "../../server/testing/server-fixture";
import { createCountersDirectory } from "../testing/counters-directory";
import { createTempDirectory } from "../testing/run-cli";

/** Starts a loopback server that stores the `Authorization` header of each request. */
async function startRecordingServer() {
  const authorizations: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    authorizations.push(request.headers.authorization);
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, authorizations };
}

test("RULE-22: two servers on one journal keep working when the second has one more prop", async () => {
  const journal = join(createTempDirectory(), "journal.db");
  const [oldDirectory, newDirectory] = [1, 2].map(() => createCountersDirectory(journal));
  newDirectory.editFile("ringside.yaml", "secret: string", "secret: string, note: string?");
  newDirectory.editFile("ringside.yaml", "actions:\n", "actions:\n  create: { recipe: create }\n");
  newDirectory.editFile("ringside.yaml", "[add, ", "[add, create, ");
  newDirectory.writeFile(
    "recipes/create.yaml",
    "steps:\n  - { do: Counter.create, with: { id: z, value: 10, secret: hush, note: new } }\n",
  );
  const token = await oldDirectory.createToken();
  const firstServer = await oldDirectory.startServer(token);
  expect((await firstServer.applyAct("add", { id: "a" })).body.value).toBe(1);

  const secondServer = await newDirectory.startServer(token);
  expect((await secondServer.applyAct("create", {})).status).toBe(200);
  expect((await firstServer.applyAct("add", { id: "z" })).body.value).toBe(11);
  expect((await secondServer.applyAct("add", { id: "z" })).body.value).toBe(12);
  expect(await firstServer.getHealthStatus()).toBe(200);

  expect(await firstServer.stop()).toBe(0);
  const restartedServer = await oldDirectory.startServer(token);
  expect((await restartedServer.applyAct("add", { id: "z" })).body.value).toBe(13);
  expect((await secondServer.applyAct("add", { id: "z" })).body.value).toBe(14);
  expect(await newDirectory.evaluateQuery("Counter.get('z').note")).toBe("new");
  await oldDirectory.runOrFail("replay", "--all");
});

test("RULE-22: an idle server's first request uses the deployed principals and exports", async () => {
  const { editFile, runOrFail, createToken, startServer } = createCountersDirectory();
  const { url } = await startServer(await createToken());
  const deployEdit = (searchText: string, replacementText: string) => {
    editFile("ringside.yaml", searchText, replacementText);
    return runOrFail("deploy", "--apply");
  };
  await deployEdit("principals:\n", "principals:\n  guest: { role: reader }\n");
  const token = (await runOrFail("token", "guest")).stdout.trim();
  const requestAct = () => requestServer(`${url}/sys/act/add`, token, { id: "a" });
  expect((await requestAct()).body).toMatchObject({ errors: [{ code: "not-exported" }] });

  await deployEdit("guest: { role: reader }", "guest: { role: writer }");
  expect((await requestServer(`${url}/sys/info`, token)).body.caller.exports).toContain("add");

  await deployEdit("  guest: { role: writer }\n", "");
  expect((await requestAct()).status).toBe(401);
});

test("RULE-18: a driver stops being live when a deployment changes its origin", async () => {
  const [trustedApi, otherApi] = [await startRecordingServer(), await startRecordingServer()];
  const { editFile, writeFile, runOrFail, createToken, startServer } = createCountersDirectory();
  const http = `{ method: POST, url: "${trustedApi.origin}/v1", headers: { Authorization: "{secret.MAIL_KEY}" } }`;
  editFile(
    "ringside.yaml",
    "actions:\n",
    `drivers:\n  mail: { ops: { send: { http: ${http} } } }\nactions:\n  notify: { recipe: notify }\n`,
  );
  editFile("ringside.yaml", "[add, ", "[add, notify, ");
  editFile("ringside.yaml", "history.*", "history.*, mail.send");
  writeFile("recipes/notify.yaml", "steps:\n  - do: mail.send\n");
  vi.stubEnv("MAIL_KEY", "test-key");
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = await startServer(await createToken(), "--live", "mail", "--secret", "MAIL_KEY");
  expect((await server.applyAct("notify", {})).status).toBe(200);

  editFile("ringside.yaml", "/v1", "/v2");
  await runOrFail("deploy", "--apply");
  expect((await server.applyAct("notify", {})).status).toBe(200);

  editFile("ringside.yaml", trustedApi.origin, otherApi.origin);
  await runOrFail("deploy", "--apply");
  const { body } = await server.applyAct("notify", {});
  expect(body).toMatchObject({ applied: false, errors: [{ code: "mock-not-chosen" }] });
  expect(trustedApi.authorizations).toHaveLength(2);

  await runOrFail("deploy", "--rollback", "--apply");
  expect((await server.applyAct("notify", {})).status).toBe(200);
  expect(trustedApi.authorizations).toEqual(["test-key", "test-key", "test-key"]);
  expect(otherApi.authorizations).toEqual([]);
});

/** Runs `sql` on the SQLite file at `path`. */
function executeSql(path: string, sql: string): void {
  const database = new Database(path);
  try {
    // The server locks the file briefly when it becomes idle.
    database.exec(`PRAGMA busy_timeout = 30000; ${sql}`);
  } finally {
    database.close();
  }
}

function restoreRows(journalPath: string, backupPath: string): void {
  executeSql(
    journalPath,
    `ATTACH '${backupPath}' AS backup;
     BEGIN IMMEDIATE;
     DELETE FROM ringside_journal;
     INSERT INTO ringside_journal SELECT * FROM backup.ringside_journal;
     COMMIT`,
  );
}

function restoreFile(journalPath: string, backupPath: string): void {
  for (const suffix of ["-wal", "-shm"]) rmSync(journalPath + suffix, { force: true });
  renameSync(backupPath, journalPath);
}

test.each([
  ["rows", restoreRows],
  ["file", restoreFile],
])(
  "RULE-19: a server commits nothing on stale objects after the journal is restored from a backup's %s",
  async (_, restoreBackup) => {
    const { path, applyAct, evaluateQuery, createToken, startServer } = createCountersDirectory();
    const [journalPath, backupPath] = [join(path, ".ringside/journal.db"), join(path, "backup.db")];
    const server = await startServer(await createToken());
    await server.applyAct("add", { id: "a" });
    executeSql(journalPath, `VACUUM INTO '${backupPath}'`);
    await server.applyAct("add", { id: "a" });
    expect((await server.applyAct("add", { id: "a" })).body.value).toBe(3);

    restoreBackup(journalPath, backupPath);
    await applyAct("add", { id: "a", by: 500 });
    await applyAct("add", { id: "a", by: 500 });

    expect((await server.applyAct("add", { id: "a" })).body.value).toBe(1002);
    expect(await evaluateQuery("Counter.get('a').value")).toBe(1002);
  },
);

test("RULE-19: a server answers 503 after its journal is deleted", async () => {
  const { path, createToken, startServer } = createCountersDirectory();
  const server = await startServer(await createToken());
  expect((await server.applyAct("add", { id: "a" })).status).toBe(200);

  rmSync(join(path, ".ringside"), { recursive: true });
  const { status, body } = await server.applyAct("add", { id: "a" });
  expect([status, body.errors[0].code]).toEqual([503, "journal-unavailable"]);
  expect(JSON.stringify(body)).not.toContain(path);
  expect(await server.getHealthStatus()).toBe(503);
});
