import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { runCommandLine } from "../program";
import { createTempDirectory, runCli } from "../testing/run-cli";

function createSpellbookWorkspace() {
  const directory = createTempDirectory();
  cpSync("examples/spellbook", directory, { recursive: true });
  return directory;
}

test("the same script returns a different result for each principal, and stores nothing", async () => {
  const directory = createSpellbookWorkspace();
  const stdin = readFileSync(join(directory, "scripts/greet.ts"), "utf8");
  const runShellAs = (principal: string) =>
    runCli(directory, ["shell", "--as", principal], { stdin });
  expect((await runShellAs("wizard")).json()).toBe(
    "The hall rings: I am the wizard, and I rolled 12",
  );
  expect((await runShellAs("apprentice")).json()).toBe("Um, I am the apprentice, and I rolled 2");
  expect(await runShellAs("visitor")).toMatchObject({
    code: 65,
    stdout: "",
    stderr: expect.stringContaining("dice is not among your exports"),
  });
  expect(existsSync(join(directory, ".ringside"))).toBe(false);
});

test("a script shows diffs on stderr, commits on :apply, and stops at the first failure", async () => {
  const directory = createSpellbookWorkspace();
  const castExpression = '(await act.cast({ spellId: "storm" })).roll';
  const stdin = `${castExpression}\n\nCasting.count()\n:apply\nCasting.count()\n\nrefuse("Enough")\n\n"late"`;
  const result = await runCli(directory, ["shell", "--as", "wizard"], { stdin });
  expect(result).toMatchObject({ code: 1, stdout: "20\n0\n1\n" });
  expect(result.stderr).toMatch(/\+ Casting[^]*not applied[^]*applied as[^]*refused: Enough/);

  await runCli(directory, ["shell", "--as", "wizard", "--apply"], {
    stdin: `${castExpression}\n\n${castExpression}`,
  });
  expect((await runCli(directory, ["query", "size(Casting)"])).json()).toBe(3);
  expect(await runCli(directory, ["replay", "--all"])).toMatchObject({ code: 0 });
});

test("the interactive shell supports completion, multi-line input and history, and continues after errors and Ctrl-C", async () => {
  const [cwd, stateDirectory] = [createSpellbookWorkspace(), createTempDirectory()];
  const createTtyStream = () => Object.assign(new PassThrough(), { isTTY: true, columns: 100 });
  const [stdin, stdout] = [createTtyStream(), createTtyStream()];
  let output = "";
  stdout.on("data", (chunk) => (output += stripVTControlCharacters(String(chunk))));
  const typeAndWaitFor = async (keys: string, expectedOutput: string) => {
    output = "";
    for (const key of keys) stdin.write(key);
    await expect.poll(() => output, { timeout: 40_000 }).toContain(expectedOutput);
  };
  const processContext = {
    cwd,
    env: { XDG_STATE_HOME: stateDirectory },
    stdin,
    stdout,
    stderr: stdout,
    signal: new AbortController().signal,
  };
  const exitCodePromise = runCommandLine(
    ["shell", "--as", "wizard", "--limit", "steps=1e15"],
    processContext,
  );

  await typeAndWaitFor("", "wizard> ");
  await typeAndWaitFor("Spell.co\t", "unt");
  await typeAndWaitFor("(\r", "…");
  await typeAndWaitFor(") * 111\r", "333");
  await typeAndWaitFor("nope\r", "nope is not among your exports");
  await typeAndWaitFor("for (;;);\r", "for (;;);");
  await typeAndWaitFor("\x03", "stopped");
  await typeAndWaitFor("40 + 2\r", "42");
  stdin.write("\x04");
  expect(await exitCodePromise).toBe(0);
  expect(readFileSync(join(stateDirectory, "ringside/history-wizard"), "utf8")).toMatch(
    /^40 \+ 2\n/,
  );
});
