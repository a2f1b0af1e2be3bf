import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createRandom, createSeedFromText } from "../kernel-sim";
import type { Files } from "../workspace";
import { openJournal } from "./node";
import { startLoopbackServer, SECRET_TOKEN } from "./testing/loopback";
import { openTestSession, getStock, buildShopFiles } from "./testing/workspace-fixture";

const resolveBuildPath = createRequire(import.meta.url).resolve;
const TIMEOUT_MS = 900_000;

/** Transfers one unit from jam to tea, so that a partially applied Act changes their sum. */
const transferFiles = buildShopFiles(`
  const [tea, jam] = ["tea", "jam"].map((id) => sys.Item.get(caps, id).stock) as [number, number];
  sys.Item.update(caps, "tea", { stock: tea + 1 });
  sys.Item.update(caps, "jam", { stock: jam - 1 });
  return tea + 1;`);

function createWorkspaceDirectory(files: Files): string {
  const directory = mkdtempSync(join(tmpdir(), "ringside-crash-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [path, content] of files) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

function spawnNode(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, BANK_TOKEN: SECRET_TOKEN },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exitPromise = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return {
    child,
    exitPromise: exitPromise.then(([stdout, stderr, [code]]) => ({ stdout, stderr, code })),
  };
}

const spawnCli = (cwd: string, ...args: string[]) =>
  spawnNode(cwd, resolveBuildPath("#built/ringside"), ...args);

/** Spawns a shell that applies `actCount` Acts in sequence and prints each record. */
function spawnApplyShell(cwd: string, actCount: number) {
  const shell = spawnCli(cwd, "shell", "--apply", "--json");
  shell.child.stdin.end("await act.run()\n\n".repeat(actCount));
  return shell;
}

/** Ignores a truncated last line, which is not an acknowledgement. */
const parseJsonLines = (stdout: string) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/**
 * Spawns a process that applies eight Acts at a time until it is killed, and prints each record.
 */
function spawnCommitLoop(cwd: string) {
  const script = `
    import { openWorkspace } from ${JSON.stringify(pathToFileURL(resolveBuildPath("#built/library")).href)};
    const session = await openWorkspace(".");
    const apply = async () => {
      for (;;) console.log(JSON.stringify(await session.act({ action: "run" })));
    };
    await Promise.all(Array.from({ length: 8 }, apply));`;
  return spawnNode(cwd, "--input-type=module", "--eval", script);
}

/**
 * Asserts that every acknowledged Act is in the journal and that none is partially applied. Returns
 * the number of applied Acts.
 */
async function expectConsistentJournal(
  directory: string,
  acknowledgedIds: readonly string[],
): Promise<number> {
  const session = await openTestSession(transferFiles, {
    journal: openJournal(join(directory, ".ringside", "journal.db")),
  });
  const { position } = session;
  const ids = (await session.history({ limit: Infinity })).records.map(({ id }) => id);
  expect([new Set(ids).size, acknowledgedIds.filter((id) => !ids.includes(id))]).toEqual([
    position,
    [],
  ]);
  expect([await getStock(session, "tea"), await getStock(session, "jam")]).toEqual([
    10 + position,
    5000 - position,
  ]);
  expect(await session.backtest()).toEqual({ total: position, diverged: [] });
  return position;
}

test(
  "RULE-19: killing the CLI at 200 random times loses no acknowledged Act",
  { tags: ["soak"], timeout: TIMEOUT_MS },
  async () => {
    const directory = createWorkspaceDirectory(transferFiles);
    const spawnApply = () => spawnCli(directory, "act", "run", "--apply", "--json");
    const nextRandom = createRandom(createSeedFromText("kills"));
    const acknowledgedIds = [JSON.parse((await spawnApply().exitPromise).stdout).id];
    let killCount = 0;
    // The delay converges on the commit time: it grows after a run with no output, and shrinks
    // otherwise.
    const runKillLoop = async () => {
      for (let delayMs = 300; killCount < 200;) {
        const { child, exitPromise } = spawnApply();
        const timer = setTimeout(() => child.kill("SIGKILL"), delayMs * (0.9 + nextRandom() * 0.2));
        const { stdout, stderr, code } = await exitPromise;
        clearTimeout(timer);
        if (code === null) killCount++;
        else expect(code, stderr).toBe(0);
        acknowledgedIds.push(...parseJsonLines(stdout).map(({ id }) => id));
        delayMs *= stdout === "" ? 1.05 : 0.95;
      }
    };
    await Promise.all([runKillLoop(), runKillLoop()]);
    expect(acknowledgedIds.length).toBeGreaterThan(10);
    await expectConsistentJournal(directory, acknowledgedIds);
  },
);

test(
  "RULE-19: killing a process that commits continuously loses no acknowledged Act",
  { tags: ["soak"], timeout: TIMEOUT_MS },
  async () => {
    const directory = createWorkspaceDirectory(transferFiles);
    const nextRandom = createRandom(createSeedFromText("commits"));
    const acknowledgedIds = [];
    for (let killCount = 0; killCount < 10; killCount++) {
      const { child, exitPromise } = spawnCommitLoop(directory);
      await once(child.stdout, "readable");
      setTimeout(() => child.kill("SIGKILL"), nextRandom() * 50);
      acknowledgedIds.push(...parseJsonLines((await exitPromise).stdout).map(({ id }) => id));
    }
    expect(await expectConsistentJournal(directory, acknowledgedIds)).toBeGreaterThanOrEqual(10);
  },
);

test(
  "four CLI processes that apply 250 increments each end at 1,000",
  { tags: ["soak"], timeout: TIMEOUT_MS },
  async () => {
    const directory = createWorkspaceDirectory(transferFiles);
    const exitResults = await Promise.all(
      [1, 2, 3, 4].map(() => spawnApplyShell(directory, 250).exitPromise),
    );
    expect(exitResults).toMatchObject([1, 2, 3, 4].map(() => ({ code: 0, stderr: "" })));
    const replies = exitResults.flatMap(({ stdout }) => parseJsonLines(stdout));
    expect(new Set(replies.map(({ value }) => value)).size).toBe(1000);
    expect(
      await expectConsistentJournal(
        directory,
        replies.map(({ record }) => record.id),
      ),
    ).toBe(1000);
  },
);

test(
  "RULE-9: a process killed during a live Call logs it as unknown, and the resend uses the same key",
  { tags: ["soak"], timeout: TIMEOUT_MS },
  async () => {
    const bankServer = await startLoopbackServer(
      (request, requestIndex) => requestIndex > 0 && request.reply({ receipt: "R" }),
    );
    const directory = createWorkspaceDirectory(
      buildShopFiles(`return sys.bank.pay(caps, { to: "ada", amount: 5 });`),
    );
    const flags = [
      "--live",
      "bank",
      "--base-url",
      `bank=${bankServer.url}`,
      "--secret",
      "BANK_TOKEN",
    ];
    const spawnPayment = (...extraFlags: string[]) =>
      spawnCli(directory, "act", "run", "--apply", ...flags, ...extraFlags);

    const { child, exitPromise } = spawnPayment();
    await bankServer.waitForRequest(0);
    child.kill("SIGKILL");
    await exitPromise;
    expect(JSON.parse((await spawnCli(directory, "log").exitPromise).stdout)).toMatchObject([
      { applied: false, unknown: ["bank.pay"] },
    ]);
    expect([(await spawnPayment().exitPromise).code, bankServer.requests.length]).toEqual([75, 1]);
    expect((await spawnPayment("--resend").exitPromise).code).toBe(0);
    expect((await spawnCli(directory, "replay", "--all", "--current").exitPromise).code).toBe(0);
    const [firstKey, ...otherKeys] = bankServer.requests.map(
      ({ headers }) => headers["idempotency-key"],
    );
    expect(otherKeys).toEqual([firstKey]);
  },
);
