import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test as base, expect, expectAccessible, RingsidePage } from "./support/index.ts";

class PersistencePage extends RingsidePage {
  async typeAtTop(text: string): Promise<void> {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+Home");
    await this.page.keyboard.type(text);
  }

  async expectWorkspace(name: string): Promise<void> {
    await expect(this.page.locator(".workspace-name")).toHaveText(name);
  }
}

/**
 * `blankPage` is for a test that prepares the browser first; `shop` has opened the first example.
 */
const test = base.extend<{ blankPage: PersistencePage; shop: PersistencePage }>({
  blankPage: ({ ringside }, provideFixture) => provideFixture(new PersistencePage(ringside.page)),
  shop: async ({ blankPage }, provideFixture) => {
    await blankPage.open();
    await provideFixture(blankPage);
  },
});

test("RULE-19: a line typed just before a reload is preserved @firefox", async ({ page, shop }) => {
  await shop.typeAtTop("// typed");
  await page.reload();
  await expect(shop.editor).toContainText("// typed");
});

test("RULE-19: a line typed just before Back is preserved after Forward", async ({
  page,
  blankPage,
}) => {
  await page.goto("about:blank");
  await blankPage.open();
  await blankPage.typeAtTop("// typed");
  await page.goBack();
  await page.goForward();
  await expect(blankPage.editor).toContainText("// typed");
});

test("RULE-19: keystrokes not yet written to IndexedDB survive a reload", async ({
  page,
  shop,
}) => {
  await shop.editor.waitFor();
  // A transaction that never completes blocks every save.
  await page.evaluate(() => {
    indexedDB.open("ringside").onsuccess = ({ target }) => {
      const fileStore = target.result.transaction("files", "readwrite").objectStore("files");
      const extendTransaction = () => (fileStore.count().onsuccess = extendTransaction);
      extendTransaction();
    };
  });
  await shop.typeAtTop("// in the nick of time");
  await page.reload();
  await expect(shop.editor).toContainText("// in the nick of time");
});

test("two tabs stay in sync, and neither overwrites the other", async ({ context, page, shop }) => {
  const otherTab = new PersistencePage(await context.newPage());
  await otherTab.open(page.url());
  await otherTab.openExplorerItem("Functions", "reorder-quantity");
  await shop.typeAtTop("// from one\n");
  await otherTab.typeAtTop("// from two\n");
  await otherTab.openExplorerItem("Functions", "ship-order");
  await expect(otherTab.editor).toContainText("// from one");

  await shop.previewAction();
  await shop.applyPreview();
  await expect(await otherTab.showPane("History")).toContainText("ship-order");
  for (const tab of [shop, otherTab]) {
    await tab.open(page.url());
    await tab.openExplorerItem("Functions", "ship-order");
    await expect(tab.editor).toContainText("// from one");
    await tab.openExplorerItem("Functions", "reorder-quantity");
    await expect(tab.editor).toContainText("// from two");
  }
});

test("workspaces are created from an example, renamed, duplicated, deleted and restored", async ({
  page,
  shop,
}) => {
  await shop.selectWorkspaceMenuItem("Examples and workspaces");
  await expect(page.getByRole("list", { name: "Your workspaces" })).toContainText("Shop");
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Network/ }).click();
  await shop.expectWorkspace("Network");
  await shop.previewAction();
  await shop.applyPreview();

  await shop.selectWorkspaceMenuItem("Rename");
  await page.getByRole("dialog").getByLabel("Name").fill("Coast: <b>");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await shop.expectWorkspace("Coast: <b>");
  await shop.selectWorkspaceMenuItem("Duplicate");
  await shop.expectWorkspace("Coast: <b> copy");

  await shop.selectWorkspaceMenuItem("Delete workspace");
  await shop.expectWorkspace("Coast: <b>");
  await shop.getButton("Undo").click();
  await shop.expectWorkspace("Coast: <b> copy");
  await expect(await shop.showPane("History")).toContainText("confirm-root-cause");
});

test("a reset restores the data files' values, and leaves a copy in the trash", async ({
  page,
  shop,
}) => {
  await shop.previewAction();
  await shop.applyPreview();
  await shop.selectWorkspaceMenuItem("Reset the data");
  await expectAccessible(page);
  await Promise.all([page.waitForEvent("load"), shop.getButton("Reset").click()]);
  await shop.previewAction();
  await expect(shop.getButton("Apply")).toBeEnabled();
  await shop.selectWorkspaceMenuItem("Examples and workspaces");
  await expect(page.getByRole("list", { name: "Trash" })).toContainText("Shop before a reset");
  await shop.getButton("Delete permanently…").click();
  await expectAccessible(page);
  await shop.getButton("Delete").click();
  await expect(page.getByText("Shop before a reset")).toHaveCount(0);
});

test("an earlier version of a file is displayed and restored", async ({ page, shop }) => {
  await shop.setCode("// all gone\n");
  await shop.selectWorkspaceMenuItem("Earlier versions");
  await expect(page.getByLabel("Changes")).toContainText("− // all gone");
  await expectAccessible(page);
  await shop.getButton("Restore this version").click();
  await expect(shop.editor).toContainText("shipOrder");
  await shop.selectWorkspaceMenuItem("Earlier versions");
  await expect(page.getByLabel("Changes")).toContainText("+ // all gone");
});

test("an exported zip includes the journal, and opens as a separate workspace", async ({
  page,
  shop,
}) => {
  await shop.previewAction();
  await shop.applyPreview();
  const downloadPath = await shop.captureDownload(() =>
    shop.selectWorkspaceMenuItem("Export as zip"),
  );
  await page.getByLabel("Open zip").setInputFiles(downloadPath);
  await expect(page.getByText("Untrusted.")).toBeVisible();
  await shop.previewAction("ship-order", { orderId: "1042" });
  await expect(shop.getRegion("Result")).toContainText("already shipped");
});

test("a dropped directory opens as a workspace", async ({ page, shop }) => {
  await shop.editor.waitFor();
  const cdpSession = await page.context().newCDPSession(page);
  const dragData = {
    items: [],
    files: [`${process.cwd()}/examples/payables`],
    dragOperationsMask: 1,
  };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await cdpSession.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data: dragData });
  }
  await shop.expectWorkspace("Payables");
});

test("opening a directory reports the files and Acts that the copy omits", async ({
  page,
  shop,
}, testInfo) => {
  const directory = testInfo.outputPath("network");
  cpSync("examples/network", directory, { recursive: true });
  mkdirSync(`${directory}/.ringside`, { recursive: true });
  for (const path of [".ringside/journal.db", "plan.pdf"])
    writeFileSync(`${directory}/${path}`, "");
  await shop.openDirectory(directory);
  await expect(page.getByText("Open that directory in place")).toBeVisible();
  await expect(page.getByText("plan.pdf")).toBeVisible();
  await shop.getButton("Got it").click();
  await expect(page.getByText("plan.pdf")).toBeHidden();
  await shop.open();
  await shop.expectWorkspace("Network");
  await expect(page.getByText("plan.pdf")).toBeHidden();
});

test("full storage is reported immediately with an Export button, and a retry saves the edit once space is free", async ({
  page,
  ringside,
  shop,
}) => {
  await shop.editor.waitFor();
  await page.evaluate(() => {
    const originalPut = Reflect.get(IDBObjectStore.prototype, "put");
    IDBObjectStore.prototype.put = function (...args) {
      if (sessionStorage.full) throw new DOMException("", "QuotaExceededError");
      return originalPut.apply(this, args);
    };
    sessionStorage.full = "yes";
  });
  await shop.typeAtTop("// no room");
  await expect(ringside.getAlert("storage is full")).toBeVisible();
  await shop.captureDownload(() => shop.getButton("Export").click());
  await page.evaluate(() => sessionStorage.removeItem("full"));
  await shop.getButton("Try again").click();
  await expect(page.getByText("storage is full")).toBeHidden();
});

test("blocked storage is reported immediately, and the page still works", async ({
  page,
  blankPage,
}) => {
  await page.addInitScript(() => {
    const throwSecurityError = () => {
      throw new DOMException("", "SecurityError");
    };
    IDBFactory.prototype.open = throwSecurityError;
    for (const storageName of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, storageName, { get: throwSecurityError });
  });
  await blankPage.open();
  await expect(page.getByText("blocks storage for Ringside")).toBeVisible();
  await blankPage.previewAction();
  await blankPage.applyPreview();
  await blankPage.captureDownload(() => blankPage.getButton("Export").click());

  await blankPage.typeAtTop("// only in memory");
  const dialogPromise = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await dialogPromise).accept();
});

test("RULE-19: a store of format 1 opens", { tag: "@smoke" }, async ({ page, blankPage }) => {
  const fixtureJson = readFileSync("src/ui/persistence/store/fixtures/store.v1.json", "utf8");
  await page.goto("./sw.js");
  await page.evaluate(
    async ({ workspaces, localStorage: localStorageValues, ...pairsByStoreName }) => {
      Object.assign(localStorage, localStorageValues);
      const openRequest = indexedDB.open("ringside", 1);
      openRequest.onupgradeneeded = () => {
        const workspaceStore = openRequest.result.createObjectStore("workspaces", {
          keyPath: "id",
        });
        for (const entry of workspaces) workspaceStore.add(entry);
        for (const [name, storeEntries] of Object.entries(pairsByStoreName)) {
          const store = openRequest.result.createObjectStore(name);
          for (const [key, text] of storeEntries) store.add(text, key);
        }
      };
      await new Promise((resolve) => (openRequest.onsuccess = resolve));
    },
    JSON.parse(fixtureJson),
  );
  await blankPage.open();
  await blankPage.expectWorkspace("Old and rescued");
  for (const noticeText of ["Untrusted.", "plan.pdf"])
    await expect(page.getByText(noticeText)).toBeVisible();
  await blankPage.selectWorkspaceMenuItem("Earlier versions");
  await page.getByLabel("Version", { exact: true }).selectOption("1");
  await expect(page.getByLabel("Changes")).toContainText("+ name: Older");
  await page.keyboard.press("Escape");
  await blankPage.selectWorkspaceMenuItem("Examples and workspaces");
  await expect(page.getByRole("list", { name: "Trash" })).toContainText("Gone");
});
