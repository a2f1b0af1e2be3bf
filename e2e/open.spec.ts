import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Page } from "@playwright/test";
import { dropFiles } from "./support/tables.ts";
import { startWebContainerStub } from "./support/webcontainer-stub.ts";
import { test as base, expect, expectAccessible } from "./support/index.ts";

const runCli = (...argv: string[]) =>
  execFileSync("node", ["dist/node/ringside.js", ...argv], { encoding: "utf8", stdio: "pipe" });

interface CliServer {
  root: string;
  directory: string;
  url: string;
  start(...options: string[]): Promise<string>;
  stop(): Promise<unknown>;
}

/** `cliServer` runs `ringside open` on a new copy of the shop. */
const test = base.extend<{ cliServer: CliServer }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads fixture dependencies from it.
  cliServer: async ({}, provideFixture) => {
    const rootDirectory = mkdtempSync(join(tmpdir(), "ringside-"));
    const directory = join(rootDirectory, "shop");
    runCli("init", directory);
    let serverProcess: ChildProcess;
    const startServer = async (...options: string[]) => {
      serverProcess = spawn("node", ["dist/node/ringside.js", "open", "-w", directory, ...options]);
      return (await once(createInterface(serverProcess.stdout), "line"))[0];
    };
    const stopServer = () => {
      serverProcess.kill();
      return once(serverProcess, "exit");
    };
    await provideFixture({
      root: rootDirectory,
      directory,
      url: await startServer(),
      start: startServer,
      stop: stopServer,
    });
    serverProcess.kill();
    rmSync(rootDirectory, { recursive: true });
  },
});

test("edits and Acts sync in both directions between the page and the directory", async ({
  page,
  ringside,
  cliServer,
}) => {
  const functionPath = join(cliServer.directory, "functions/ship-order.ts");
  await ringside.open(cliServer.url);
  expect(page.url()).not.toContain("key");
  await ringside.editor.click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("// from the page\n");
  await expect
    .poll(() => readFileSync(functionPath, "utf8"))
    .toMatch(/^\/\/ from the page\nimport/);
  writeFileSync(functionPath, `// from the folder\n${readFileSync(functionPath, "utf8")}`);
  await expect(ringside.editor).toContainText("// from the folder");
  rmSync(join(cliServer.directory, "tests/ships-an-order.yaml"));
  writeFileSync(
    join(cliServer.directory, "tests/new-on-disk.yaml"),
    "action: restock\nexpect: {}\n",
  );
  await ringside.openExplorerItem("Tests", "new-on-disk");
  await expect(ringside.getButton("ships-an-order")).toHaveCount(0);

  await page.reload();
  await ringside.previewAction("ship-order", { orderId: "1042" });
  await ringside.applyPreview();
  expect(runCli("query", "Product.get('46').unitsInStock", "-w", cliServer.directory).trim()).toBe(
    "92",
  );
  runCli(
    "act",
    "cancel-order",
    "--input",
    '{"orderId":"1046"}',
    "--apply",
    "-w",
    cliServer.directory,
  );
  await expect(await ringside.showPane("History")).toContainText("cancel-order");

  await cliServer.stop();
  await expect(page.getByText("ringside open is not responding")).toBeVisible();
});

test("a deploy by another process appears in History, and its pinned journal rejects an Act from edited files", async ({
  page,
  ringside,
  cliServer,
}) => {
  const productsPath = join(cliServer.directory, "data/products.csv");
  await ringside.open(cliServer.url);
  const historyRows = (await ringside.showPane("History")).getByRole("listitem");
  await ringside.previewAction("ship-order", { orderId: "1042" });
  runCli("deploy", "--apply", "-w", cliServer.directory);
  await expect(historyRows).toHaveText([/Deployment 1.*by a deploy/]);
  await expect(ringside.getRegion("Result")).toContainText("The data has changed");

  writeFileSync(productsPath, readFileSync(productsPath, "utf8").replace("Sencha", "Matcha"));
  await expect(historyRows).toHaveText([/pending1 changed.*pinned/, /Deployment 1/]);
  await ringside.previewAction();
  await ringside.getButton("Apply").click();
  await expect(ringside.getRegion("Result")).toContainText(/conflict.*ringside deploy/);

  runCli("deploy", "--apply", "-w", cliServer.directory);
  await expect(historyRows).toHaveText([/Deployment 21 changed/, /Deployment 1/]);
  await ringside.previewAction();
  await ringside.applyPreview();
  await ringside.openExplorerItem("Kinds", "Product");
  await expect(page.getByRole("grid")).toContainText("Matcha");

  // A copy in the browser is not pinned, so it accepts an Act from edited files.
  await ringside.open(await ringside.createShareLink());
  await dropFiles(page, {
    "products.csv": readFileSync(productsPath, "utf8").replace("Matcha", "Bancha"),
  });
  await ringside.getButton("Replace its data instead").click();
  await ringside.getButton("Replace").click();
  await ringside.previewAction("ship-order", { orderId: "1046" });
  await ringside.applyPreview();
});

test("RULE-19: text typed while the server is down is written to the directory after a restart", async ({
  page,
  ringside,
  cliServer,
}) => {
  await ringside.open(cliServer.url);
  // Load the editor's workers first, because the same server serves them.
  await ringside.expectCompletion("sys.Sup", "Supplier");
  await ringside.setCode("// while it was up");
  await ringside.previewAction();
  await cliServer.stop();
  await ringside.setCode("// while it was down");
  await expect(page.getByText("ringside open is not responding")).toBeVisible();
  await page.goto("about:blank");
  await ringside.open(await cliServer.start("--caps", "*.read"));
  await expect
    .poll(() => readFileSync(join(cliServer.directory, "functions/ship-order.ts"), "utf8"))
    .toBe("// while it was down");
  await ringside.previewAction("cancel-order", { orderId: "1046" });
  await expect(ringside.getRegion("Result")).toContainText("denied");
});

async function openRunInNodeDialog(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Run in Node" }).click();
  await expect(page.getByRole("dialog")).toContainText("stackblitz.com");
}

test("Run in Node mounts a tree that passes the tests under Node, and sends nothing before confirmation", async ({
  page,
  ringside,
  cliServer,
}) => {
  const webContainerStub = await startWebContainerStub(page, cliServer.root);
  await ringside.open(cliServer.url);
  await openRunInNodeDialog(page);
  expect(webContainerStub.getRequestCount()).toBe(0);
  await ringside.getButton("Send to StackBlitz and run").click();
  await expect(page.getByRole("log", { name: "Terminal" })).toContainText("ships-an-order", {
    timeout: 90_000,
  });
  await expect(page.getByRole("dialog")).toContainText("The tests pass in Node.");
  await expectAccessible(page);
});

test("Run in Node times out on a service that does not respond", async ({
  page,
  ringside,
  cliServer,
}) => {
  const webContainerStub = await startWebContainerStub(page, cliServer.root, {
    shouldRespond: false,
  });
  await page.clock.install();
  await ringside.open(cliServer.url);
  await openRunInNodeDialog(page);
  await ringside.getButton("Send to StackBlitz and run").click();
  await expect.poll(webContainerStub.getRequestCount).toBeGreaterThan(0);
  await page.clock.fastForward(20_000);
  await expect(page.getByRole("dialog")).toContainText("did not respond within 20 seconds");
});

test("Run in Node is disabled, with the reason, if the site is not cross-origin isolated", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await openRunInNodeDialog(page);
  await expect(page.getByRole("dialog")).toContainText("not cross-origin isolated");
  await expect(ringside.getButton("Send to StackBlitz and run")).toBeDisabled();
});
