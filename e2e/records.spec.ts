import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "./support/index.ts";

const createTempDirectory = (): string => mkdtempSync(join(tmpdir(), "ringside-records-"));

function runCli(cwd: string, timeZone: string, ...argv: string[]): string {
  const nodeArgs = [resolve("dist/node/ringside.js"), ...argv];
  return execFileSync(process.execPath, nodeArgs, {
    cwd,
    env: { ...process.env, TZ: timeZone },
    stdio: "pipe",
  }).toString();
}

const CLOCK_FUNCTION_SOURCE = `import { sys, type Fn } from "ringside:sdk";

const shipOrder: Fn<"ship-order"> = async ({ orderId }, caps) => {
  const { tracking } = await sys.carrier.book(caps, { orderId, country: "JP" });
  const now = new Date();
  const clocks = [sys.now(), sys.today(), Date.now(), String(now), now.getHours(), new Date(2026, 0, 1).getTime()];
  const chance = [Math.random(), crypto.randomUUID()];
  sys.Order.update(caps, orderId, { tracking: [tracking, ...clocks, ...chance].join(" ") });
  return { tracking };
};
export default shipOrder;
`;

function createShopWithClockFunction(): string {
  const directory = join(createTempDirectory(), "shop");
  cpSync("examples/shop", directory, { recursive: true });
  writeFileSync(join(directory, "functions/ship-order.ts"), CLOCK_FUNCTION_SOURCE);
  return directory;
}

test.use({ timezoneId: "Asia/Tokyo" });

test("RULE-13: a record created in a browser in Tokyo replays in Node in Los Angeles", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.openDirectory(createShopWithClockFunction());
  await ringside.previewAction("ship-order", { orderId: "1042" });
  await ringside.applyPreview();
  await ringside.getButton("More for this run").click();
  const recordPath = await ringside.captureDownload(() =>
    page.getByRole("menuitem", { name: "Export record" }).click(),
  );
  expect(JSON.parse(readFileSync(recordPath, "utf8")).edits[0].after.tracking).toContain(
    "GMT+0000",
  );
  const reportOutput = runCli(
    createTempDirectory(),
    "America/Los_Angeles",
    "replay",
    recordPath,
    "--json",
  );
  expect(JSON.parse(reportOutput).outcome).toBe("ok");
});

test("RULE-13: a record created in Node in Los Angeles replays in a browser in Tokyo, unless it is modified", async ({
  page,
  ringside,
}) => {
  const directory = createShopWithClockFunction();
  runCli(
    directory,
    "America/Los_Angeles",
    "act",
    "ship-order",
    "--input",
    '{"orderId":"1042"}',
    "--record",
    "act.json",
  );
  const recordJson = readFileSync(join(directory, "act.json"), "utf8");
  const importAndReplay = async (fileContent: string): Promise<void> => {
    await ringside.getButton("Import a record").click();
    await page.getByLabel("Record file").setInputFiles({
      name: "act.json",
      mimeType: "application/json",
      buffer: Buffer.from(fileContent),
    });
    await ringside.getButton("Replay").click();
  };

  await ringside.open("./?example=network");
  await importAndReplay(recordJson);
  await expect(ringside.getRegion("Edit-set")).toContainText(
    JSON.parse(recordJson).edits[0].after.tracking.slice(0, 30),
  );
  await expect(ringside.getRegion("Result")).not.toContainText("Diverged from the record");
  await ringside.open("./?example=network");
  await importAndReplay(recordJson.replace('"tracking": "JP-1042"', '"tracking": "JP-0"'));
  await expect(ringside.getRegion("Result")).toContainText("Diverged from the record");
});
