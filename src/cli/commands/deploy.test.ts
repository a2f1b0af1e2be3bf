import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createCountersDirectory } from "../testing/counters-directory";

const TERMINAL = { terminal: true, env: { NO_COLOR: "1" } };

/** Returns a directory whose version is deployed, with one applied Act: counter `a` is 1. */
async function createDeployedDirectory() {
  const directory = createCountersDirectory();
  await directory.runOrFail("deploy", "--apply");
  await directory.applyAct("add", { id: "a" });
  return directory;
}

describe("deploy", () => {
  test("a review stores nothing", async () => {
    const { runCommand, path } = createCountersDirectory();
    const { code, stdout, stderr } = await runCommand(["deploy"], TERMINAL);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Version \w{12}, the first deployment\n/);
    expect(stderr).toBe("ok · not applied\nTo activate it and pin the journal, add --apply.\n");
    expect((await runCommand(["deploy", "--list"])).json()).toEqual([]);
    expect((await runCommand(["deploy", "--list"], TERMINAL)).stderr).toContain("no deployment");
    expect(existsSync(join(path, ".ringside"))).toBe(false);
  });

  test("a review shows definitions, authority, data, warnings, tests and the backtest", async () => {
    const { runCommand, editFile, writeFile } = await createDeployedDirectory();
    editFile("ringside.yaml", "secret: string", "secret: string, note: string?");
    editFile("ringside.yaml", "props: [value] }", "props: [value] }, Counter.delete");
    editFile("functions/add.ts", "+ by", "+ 2 * by");
    editFile("data/counters.csv", "a,0,hush\nb,0", "a,5,hush\nb,7");
    writeFile("tests/adds.yaml", "action: add\ninput: { id: c }\nexpect: { value: 1 }\n");

    const { code, stdout, stderr } = await runCommand(["deploy"], TERMINAL);
    expect(code).toBe(0);
    expect(stdout.match(/^\w+(?= ·)/gm)).toEqual([
      "Definitions",
      "Authority",
      "Data",
      "Warnings",
      "Tests",
      "Backtest",
    ]);
    expect(stdout).toContain("  + Adds prop `Counter.note` (`string?`)\n");
    expect(stdout).toContain("  + role `reader` gains `Counter.delete`\n");
    expect(stdout).toContain("Data · 1 edit\n  ~ Counter b\n      value  0 → 7\n");
    expect(stdout).toContain("Tests · 0 passed, 1 failed\n  ✗ tests/adds.yaml\n");
    expect(stdout).toMatch(/Backtest · 1 Act replayed, 1 diverged\n {2}✗ \w+ add\n/);
    expect(stderr).toContain("ok · 1 failed test · 1 diverged Act · not applied\n");

    expect((await runCommand(["deploy"])).json()).toMatchObject({
      outcome: "ok",
      applied: false,
      edits: [{ kind: "Counter", id: "b", after: { value: 7 } }],
      tests: { total: 1, failed: [{ file: "tests/adds.yaml" }] },
    });
  });

  test("a terminal gets the first edits and a count of the rest, with control characters escaped", async () => {
    const { runCommand, editFile } = await createDeployedDirectory();
    const rows = Array.from({ length: 25 }, (_, rowIndex) => `new${rowIndex},0,hush\n`);
    editFile("data/counters.csv", "h,0,hush\n", `h,0,hush\n${rows.join("")}`);
    editFile("ringside.yaml", "name: Counters", 'name: "\\e[2J"');
    const { stdout } = await runCommand(["deploy"], TERMINAL);
    expect(stdout.match(/\+ Counter new/g)).toHaveLength(20);
    expect(stdout).toContain("… and 5 more edits; --json prints them all");
    expect(stdout).not.toContain("\u001b");
    expect((await runCommand(["deploy", "--json"], TERMINAL)).json().edits).toHaveLength(25);
  });

  test.each([
    ["ringside.yaml", "format: 1", "format: ["],
    ["ringside.yaml", "secret: string", "secret: integer"],
    ["functions/add.ts", "return value", "return 'text'"],
    ["data/counters.csv", "b,0", "b,zero"],
  ])("an invalid version is not deployed: %s with %j as %j", async (...edit) => {
    const { runCommand, editFile } = await createDeployedDirectory();
    editFile(...edit);
    const { code, stderr, json } = await runCommand(["deploy", "--apply"]);
    expect([code, json().outcome, json().applied]).toEqual([65, "invalid", false]);
    expect(stderr).toMatch(/^invalid: /m);
    expect((await runCommand(["deploy", "--list"])).json()).toHaveLength(1);
  });

  test("deploying the active version again adds no deployment", async () => {
    const { runCommand } = await createDeployedDirectory();
    const { code, stderr } = await runCommand(["deploy", "--apply"]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("already active")]);
    expect((await runCommand(["deploy", "--list"])).json()).toHaveLength(1);
  });

  test.each([
    ["has a syntax error", "format: ["],
    ["is not UTF-8", Uint8Array.of(0xff, 0xfe)],
  ])("--rollback and --list work if the manifest %s", async (_, manifest) => {
    const { runCommand, runOrFail, editFile, writeFile } = await createDeployedDirectory();
    editFile("functions/add.ts", "+ by", "+ 2 * by");
    await runOrFail("deploy", "--apply");
    writeFile("ringside.yaml", manifest);

    expect((await runOrFail("deploy", "--rollback")).json()).toMatchObject({
      applied: false,
      definitions: [{ type: "function", name: "add", change: "changed" }],
    });
    expect((await runOrFail("deploy", "--rollback", "--apply")).stderr).toContain(
      "applied as deployment 3",
    );
    const deployments = (await runOrFail("deploy", "--list")).json();
    expect(deployments).toMatchObject([
      { number: 3, cause: "rollback", position: 1, version: deployments[2].version },
      { number: 2, cause: "deploy", position: 1 },
      { number: 1, cause: "deploy", position: 0 },
    ]);
    expect((await runCommand(["deploy", "--list"], TERMINAL)).stdout).toMatch(
      /^number +time +version +cause .*\n3 .* rollback .* active\n2 /,
    );
  });

  test("--rollback is invalid without an earlier version", async () => {
    const { runCommand } = await createDeployedDirectory();
    expect((await runCommand(["deploy", "--rollback", "--apply"])).code).toBe(65);
  });

  test("only the owner deploys, and only a principal that reads all data lists", async () => {
    const { runCommand } = await createDeployedDirectory();
    expect((await runCommand(["deploy", "--apply", "--as", "writer"])).code).toBe(77);
    expect((await runCommand(["deploy", "--rollback", "--as", "writer"])).code).toBe(77);
    expect((await runCommand(["deploy", "--list", "--as", "reader"])).code).toBe(77);
    expect((await runCommand(["deploy", "--list", "--as", "writer"])).json()).toHaveLength(1);
  });

  test.each(["--list --apply", "--list --rollback", "production", "--time 2026-07-05T09:30:00Z"])(
    "deploy %s is a usage error",
    async (args) => {
      const { runCommand } = createCountersDirectory();
      expect(await runCommand(["deploy", ...args.split(" ")])).toMatchObject({
        code: 2,
        stdout: "",
      });
    },
  );

  test("on a pinned journal, act --apply from other files is a conflict that names deploy", async () => {
    const { runCommand, runOrFail, editFile, applyAct } = await createDeployedDirectory();
    editFile("functions/add.ts", "+ by", "+ 2 * by");
    const actArgs = ["act", "add", "--input", '{"id":"a"}'];
    expect((await runOrFail(...actArgs)).json()).toBe(3);
    const { code, stderr } = await runCommand([...actArgs, "--apply"]);
    expect(code).toBe(75);
    expect(stderr).toMatch(/\[journal-pinned\]\n.*ringside deploy --apply/);
    expect((await runOrFail("log")).json()).toHaveLength(1);

    await runOrFail("deploy", "--apply");
    expect((await applyAct("add", { id: "a" })).json()).toBe(3);
  });
});

test("RULE-21: check warns about a cell that keeps an Act's value, if the principal reads all data", async () => {
  const { runOrFail, editFile, applyAct } = createCountersDirectory();
  await applyAct("add", { id: "a" });
  expect((await runOrFail("check", "--json")).json().warnings).toEqual([]);
  editFile("data/counters.csv", "a,0", "a,5");

  const { stderr, json } = await runOrFail("check", "--json");
  expect(json()).toMatchObject({ outcome: "ok", warnings: [{ file: "data/counters.csv" }] });
  expect(stderr).toMatch(/^warning: [^]*\nok · .* · 1 warning\n$/);
  expect((await runOrFail("check", "--json", "--as", "reader")).json().warnings).toEqual([]);
});
