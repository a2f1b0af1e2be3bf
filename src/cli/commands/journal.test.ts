import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { executeSql, hasPostgres, startPostgres } from "../../journal/testing/postgres";
import { createTempDirectory, runCli } from "../testing/run-cli";

/** Returns a function that runs a command in a workspace that has one applied Act. */
async function createWorkspace() {
  const directory = createTempDirectory();
  const runCommand = (...argv: string[]) => runCli(directory, argv);
  await runCommand("init", ".");
  const { code } = await runCommand(
    "act",
    "ship-order",
    "--input",
    '{"orderId":"1042"}',
    "--apply",
  );
  expect(code).toBe(0);
  return { directory, runCommand };
}

test("journal copy previews, copies, and refuses a target that is not empty", async () => {
  const { directory, runCommand } = await createWorkspace();
  const target = join(directory, "copy.db");
  const preview = (await runCommand("journal", "copy", "copy.db")).json();
  expect([preview, existsSync(target)]).toMatchObject([{ applied: false, target }, false]);
  expect((await runCommand("journal", "copy", "copy.db", "--apply")).json()).toEqual({
    ...preview,
    applied: true,
  });
  expect((await runCommand("log", "--journal", pathToFileURL(target).href)).json()).toEqual(
    (await runCommand("log")).json(),
  );

  for (const location of ["copy.db", ".ringside/journal.db"]) {
    expect(
      (await runCommand("journal", "copy", location, "--apply", "--json")).json(),
    ).toMatchObject({
      outcome: "conflict",
      errors: [{ code: "journal-not-empty" }],
    });
  }
});

test.skipIf(!hasPostgres)("journal copy moves a journal to PostgreSQL and back", async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const url = server.url.replace("@", ":hunter2@");
  const { runCommand } = await createWorkspace();
  const preview = (await runCommand("journal", "copy", url)).json();
  expect(preview.target).toBe(server.url);
  expect(await executeSql(url, "SELECT FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);

  await runCommand("journal", "copy", url, "--apply");
  const result = await runCommand("journal", "copy", "copy.db", "--journal", url, "--apply");
  expect(result.json()).toMatchObject({ keyCount: preview.keyCount, byteCount: preview.byteCount });
  for (const location of [url, "copy.db"])
    expect(
      (await runCommand("query", "Order.get('1042').status", "--journal", location)).json(),
    ).toBe("shipped");
});

test("--journal refuses an unsupported scheme", async () => {
  const directory = createTempDirectory({ "ringside.yaml": "format: 1" });
  expect(
    (await runCli(directory, ["log", "--journal", "sqlite://a.db", "--json"])).json(),
  ).toMatchObject({
    outcome: "invalid",
    errors: [{ code: "bad-journal-location" }],
  });
  expect(readdirSync(directory)).toEqual(["ringside.yaml"]);
});
