import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import type { Browser } from "@playwright/test";
import { decodeEnvelope } from "../src/workspace/sharing/link/envelope.ts";
import { buildRelativeLink } from "../src/workspace/sharing/testing/build-link.ts";
import { expect, expectAccessible, RingsidePage, test } from "./support/index.ts";

async function trustWorkspace(ringsidePage: RingsidePage): Promise<void> {
  await ringsidePage.getButton("What is this?").click();
  await Promise.all([
    ringsidePage.page.waitForEvent("load"),
    ringsidePage.getButton("Trust it").click(),
  ]);
}

function readFixtureFragment(name: string): string {
  const link = readFileSync(`src/workspace/sharing/link/fixtures/${name}.link`, "utf8").trim();
  return link.slice(link.indexOf("#"));
}

async function openInNewProfile(browser: Browser, link: string): Promise<RingsidePage> {
  const receiver = new RingsidePage(await (await browser.newContext()).newPage());
  await receiver.open(link);
  return receiver;
}

/** Returns the timeline position, the highlighted line number and the partial edit-set. */
async function readDebuggerState({ page }: RingsidePage) {
  return {
    step: await page.getByLabel("Position").innerText(),
    line: await page
      .locator(".monaco-editor .margin-view-overlays > div:has(.code-selected-mark)")
      .allInnerTexts(),
    diff: await page.getByRole("region", { name: "Edit-set" }).innerText(),
  };
}

test("a link created during a replay opens at the same step, line and diff", async ({
  browser,
  page,
  ringside,
}) => {
  await ringside.openAndShipOrder();
  await (await ringside.showPane("History")).getByRole("button", { name: "Replay" }).click();
  await ringside.showPane("Timeline");
  await page.getByRole("radio", { name: "Line" }).click();
  // Click eight times before the first line has loaded: no click may be lost.
  await ringside.getButton("Step forward").evaluate((button: HTMLElement) => {
    for (let stepIndex = 0; stepIndex < 8; stepIndex++) button.click();
  });
  await expect(page.getByLabel("Position")).toContainText(/\b9\b/);
  await expect(ringside.getRegion("Edit-set")).not.toContainText("Order");
  await expect.poll(async () => (await readDebuggerState(ringside)).line).toHaveLength(1);
  const senderState = await readDebuggerState(ringside);
  expect(senderState.diff).toContain("92");
  const link = await ringside.createShareLink();
  expect(link.length).toBeLessThan(2000);

  const receiver = await openInNewProfile(browser, link);
  await receiver.getButton("Replay their Act").click();
  await expect.poll(() => readDebuggerState(receiver)).toEqual(senderState);
  await receiver.page.context().close();

  const directory = mkdtempSync(`${tmpdir()}/ringside-`);
  execFileSync("node", ["dist/node/ringside.js", "unpack", link, directory], { stdio: "pipe" });
  execFileSync("node", ["dist/node/ringside.js", "check", "-w", directory], { stdio: "pipe" });
  rmSync(directory, { recursive: true });
});

test("an unapplied preview is shared with only the objects that it read", async ({
  browser,
  ringside,
}) => {
  await ringside.open();
  await ringside.previewAction();
  const link = await ringside.createShareLink("Only this Act");
  expect(decodeEnvelope(link)).toContain("acme");
  expect(decodeEnvelope(link)).not.toContain("Fjord Ferries");
  expect(JSON.parse(decodeEnvelope(link)).files).toContainEqual(["data/customers.csv", null]);

  const receiver = await openInNewProfile(browser, link);
  // The record is in no journal, but sharing the workspace again still includes it.
  await receiver.getButton("Share").click();
  await expect(receiver.getRegion("Included data")).toContainText("One Act");
  await receiver.page.keyboard.press("Escape");
  await receiver.getButton("Replay their Act").click();
  await expect(receiver.getRegion("Edit-set")).toContainText("GB-1042");
  await receiver.page.context().close();
});

test("RULE-17: a link's non-terminating Function is displayed and editable, and does not run unasked", async ({
  page,
  ringside,
}) => {
  const manifest = {
    format: 1,
    limits: { steps: 1e15, time: 1e6 },
    kinds: { Tea: { from: "data/teas.csv", props: {}, derived: { note: { function: "note" } } } },
    functions: { spin: {}, note: { input: { id: { ref: "Tea" } }, output: "string", pure: true } },
    actions: { spin: { function: "spin" } },
  };
  const files = {
    "ringside.yaml": JSON.stringify(manifest),
    "data/teas.csv": "id\nsencha\n",
    "functions/note.ts": 'export default () => "It ran";',
    "functions/spin.ts": "export default () => {\n  for (;;);\n};\n",
  };
  await ringside.open(buildRelativeLink(files, { action: "spin" }));
  await page.reload();
  await ringside.editor.click();
  await page.keyboard.type("// mine");
  await expect(ringside.editor).toContainText("// mine");
  await ringside.openExplorerItem("Kinds", "Tea");
  await expect(page.getByRole("main").getByText("sencha").first()).toBeVisible();
  await expect(page.getByText("It ran")).toHaveCount(0);
  await expect(ringside.getButton("Stop")).toBeDisabled();
  await expect(ringside.getRegion("Result")).not.toContainText("limit");

  await trustWorkspace(ringside);
  await expect(page.getByText("It ran")).toBeVisible();
});

test("RULE-17: a link opens as a separate copy, and the existing workspace is unchanged", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  const [originalUrl, link] = [page.url(), await ringside.createShareLink()];
  await ringside.setCode("// only mine\n");
  await page.evaluate((href) => location.assign(new URL(href).hash), link);
  await expect(page.getByText("Untrusted.")).toBeVisible();
  await expect(ringside.editor).toContainText("shipOrder");
  await trustWorkspace(ringside);
  await expect(page.getByRole("main")).toBeVisible();
  await expect(page.getByText("Untrusted.")).toBeHidden();
  await ringside.open(originalUrl);
  await expect(ringside.editor).toContainText("// only mine");
});

test(
  "a truncated, modified or unknown-format link reports the cause, and loads nothing",
  { tag: "@smoke" },
  async ({ page, ringside }) => {
    const urlFragment = readFixtureFragment("shop-with-an-act");
    const fragmentsByError = {
      "is truncated": urlFragment.slice(0, -5),
      "was modified":
        urlFragment.slice(0, 300) + (urlFragment[300] === "A" ? "B" : "A") + urlFragment.slice(301),
      "format 9": urlFragment.replace(".1.", ".9."),
    };
    for (const [expectedError, invalidFragment] of Object.entries(fragmentsByError)) {
      await ringside.open(`./${invalidFragment}`);
      await expect(ringside.editor).toBeVisible();
      await expect(ringside.getAlert(expectedError)).toBeVisible();
      await expect(page.getByText("Untrusted.")).toHaveCount(0);
    }
  },
);

test("a long link shows its length, and offers smaller scopes and a file", async ({
  page,
  ringside,
}) => {
  const rows = Array.from({ length: 3000 }, (_, index) => (index * 2654435761).toString(36));
  const files = {
    "ringside.yaml": "format: 1\nkinds:\n  Tea: { from: data/teas.csv }\n",
    "data/teas.csv": ["id", ...rows].join("\n"),
  };
  await ringside.open(buildRelativeLink(files));
  await ringside.getButton("Share").click();
  const { length } = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await expect(
    page.getByRole("radio", { name: `${length.toLocaleString("en")} characters` }),
  ).toBeChecked();
  await expect(page.getByRole("radio", { name: /No data.* \d{3} characters/ })).toBeEnabled();
  await expect(page.getByRole("dialog")).toContainText("cut a message");
  await expect(ringside.getRegion("Included data")).toContainText("data/teas.csv");
  await expect(ringside.getButton("Save as file")).toBeEnabled();
  await expectAccessible(page);
  await ringside.getButton("Run in Node…").click();
  await expect(page.getByRole("dialog")).toContainText("stackblitz.com");
  await expectAccessible(page);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("a recipient inspects a link, restricts its capabilities, changes an input and shares it back", async ({
    page,
    ringside,
  }) => {
    await page.addInitScript(() => {
      navigator.share = async ({ url }) => void (sessionStorage.sent = url);
    });
    await ringside.open(`./${readFixtureFragment("shop-with-an-act")}`);
    const readOnlySwitch = page.getByRole("switch", { name: "Read-only" });
    await ringside.getButton("What is this?").tap();
    await expect(ringside.getRegion("Capabilities")).toContainText(/Change.*Order.*carrier\.book/);
    await readOnlySwitch.tap();
    await expect(ringside.getRegion("Capabilities")).toContainText("carrier.bookis forbidden");
    await expectAccessible(page);
    await ringside.getButton("Close").tap();
    await ringside.getButton("Shop").tap();
    await page.getByRole("menuitem", { name: "Duplicate" }).tap();
    await ringside.getButton("Shop copy").waitFor();
    await ringside.getButton("Replay their Act").tap();
    await expect(ringside.getRegion("Result")).toContainText("denied");

    await ringside.getButton("What is this?").tap();
    await readOnlySwitch.tap();
    await ringside.getButton("Close").tap();
    await ringside.getRegion("Run").getByLabel("orderId", { exact: true }).fill("104");
    await page.getByRole("option", { name: /^1046/ }).tap();
    await ringside.getButton("Preview").tap();
    await expect(ringside.getRegion("Edit-set")).toContainText("Order 1046");
    await ringside.getButton("Share").tap();
    await ringside.getButton("Send").tap();
    await expect(ringside.getRegion("Included data")).toBeInViewport();
    await ringside.open(await page.evaluate(() => sessionStorage.sent));
    await ringside.getButton("Replay their Act").tap();
    await expect(ringside.getRegion("Edit-set")).toContainText("Order 1046");
  });

  test("a link to a Function that backs no Action opens on its code", async ({ ringside }) => {
    const manifest = {
      format: 1,
      functions: { main: {}, aside: {} },
      actions: { main: { function: "main" } },
    };
    const files = {
      "ringside.yaml": JSON.stringify(manifest),
      "functions/main.ts": "export default () => {};",
      "functions/aside.ts": "export default () => {}; // Look here",
    };
    await ringside.open(buildRelativeLink(files, { file: "functions/aside.ts" }));
    await expect(ringside.editor).toContainText("Look here");
  });
});

test("an embed runs, and stores nothing", async ({ page, ringside }) => {
  await ringside.open("./?embed&example=network");
  await ringside.previewAction();
  await ringside.applyPreview();
  await expect(ringside.getButton("Share")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Network" })).toHaveAttribute(
    "href",
    /\?example=network$/,
  );
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});
