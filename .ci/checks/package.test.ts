import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createTempDirectory } from "../../src/cli/testing/run-cli";

const runProgram = (cwd, program, ...argv) =>
  execFileSync(program, argv, { cwd, encoding: "utf8", stdio: "pipe" });

const EMBEDDING_SOURCE = `import { openWorkspace, type ActRecord } from "ringside";
const record: ActRecord = await (await openWorkspace(".")).act({ action: "ship-order" });
// @ts-expect-error A misspelled field must fail, so the type is not any.
record.outcom;`;

async function installAndVerifyPackage(source) {
  const projectDirectory = createTempDirectory({
    "package.json": '{ "private": true, "type": "module" }',
  });
  runProgram(projectDirectory, "npm", "install", "--no-audit", "--no-fund", source);
  const packageDirectory = join(projectDirectory, "node_modules", "ringside");
  expect(
    readdirSync(packageDirectory)
      .filter((name) => name !== "node_modules")
      .sort(),
  ).toEqual(["CHANGELOG.md", "LICENSE", "README.md", "dist", "package.json"]);

  const binPath = join(projectDirectory, "node_modules", ".bin", "ringside");
  const shopDirectory = join(projectDirectory, "shop");
  runProgram(projectDirectory, binPath, "init", "shop");
  runProgram(shopDirectory, binPath, "check");
  runProgram(
    shopDirectory,
    binPath,
    "act",
    "ship-order",
    "--input",
    '{"orderId":"1042"}',
    "--apply",
  );
  expect(runProgram(shopDirectory, binPath, "query", "Order.get('1042').status")).toBe(
    '"shipped"\n',
  );
  expect(JSON.parse(runProgram(shopDirectory, binPath, "test"))).toMatchObject({ failed: 0 });

  const serverProcess = spawn(binPath, ["open", "--no-browser"], {
    cwd: shopDirectory,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => serverProcess.kill());
  const [url] = /http:\/\/[^\s"]+/.exec(String(await once(serverProcess.stdout, "data")));
  expect(await (await fetch(url)).text()).toContain("<title>Ringside");

  writeFileSync(join(projectDirectory, "embed.ts"), EMBEDDING_SOURCE);
  const tscPath = resolve("node_modules/typescript/bin/tsc");
  runProgram(
    projectDirectory,
    "node",
    tscPath,
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    "embed.ts",
  );
}

test("the packed package works outside the checkout", async () => {
  // `npm pack` rebuilds `dist/`, which other checks are using, so it runs in a clone.
  const cloneDirectory = createTempDirectory();
  runProgram(".", "git", "clone", "--quiet", ".", cloneDirectory);
  runProgram(cloneDirectory, "ln", "-s", resolve("node_modules"), "node_modules");
  runProgram(cloneDirectory, "npm", "pack", "--silent");
  await installAndVerifyPackage(
    join(
      cloneDirectory,
      readdirSync(cloneDirectory).find((name) => name.endsWith(".tgz")),
    ),
  );
});

test("the package works when installed from git", () =>
  installAndVerifyPackage(`git+${pathToFileURL(".").href}`));
