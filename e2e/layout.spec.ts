import { expect, expectAccessible, test } from "./support/index.ts";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe reports no serious violation in any pane, ${colorScheme}`, async ({
    page,
    ringside,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await ringside.open();
    await ringside.editor.waitFor();
    await expectAccessible(page);
    await ringside.previewAction();
    await ringside.applyPreview();
    await ringside.previewAction();

    const explorer = page.getByRole("navigation", { name: "Explorer" });
    const viewButtons = await explorer
      .getByRole("list", { name: "Views" })
      .getByRole("button")
      .all();
    const listNames = ["Recipes", "Kinds", "Drivers", "Roles", "Tests", "Files"];
    const firstEntryButtons = listNames.map((name) =>
      explorer.getByRole("list", { name }).getByRole("button").first(),
    );
    const paneTabs = await page.getByRole("tablist", { name: "Panes" }).getByRole("tab").all();
    const editorButtons = [
      ...viewButtons,
      ...firstEntryButtons,
      ringside.getButton("Edit its validations"),
    ];
    expect(editorButtons.length).toBeGreaterThanOrEqual(paneTabs.length);
    for (const [index, editorButton] of editorButtons.entries()) {
      await paneTabs[index]?.click();
      await editorButton.click();
      await expect(page.getByRole("progressbar")).toHaveCount(0);
      await expectAccessible(page);
    }

    const dialog = page.getByRole("dialog");
    for (const shortcut of ["ControlOrMeta+K", "ControlOrMeta+Shift+Slash"]) {
      await page.keyboard.press(shortcut);
      await dialog.waitFor();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await dialog.waitFor({ state: "detached" });
    }
    await page.keyboard.press("ControlOrMeta+Comma");
    for (const name of ["Limits", "Capabilities", "Engine"]) {
      await dialog.getByRole("radio", { name }).click();
      await expectAccessible(page);
    }
  });
}

test("the command palette opens an item from the keyboard", async ({ page, ringside }) => {
  await ringside.open();
  await ringside.editor.click();
  await page.keyboard.press("ControlOrMeta+K");
  await expect(page.getByRole("dialog").getByRole("option").first()).toContainText("Preview");
  await expect(page.getByRole("dialog").getByRole("combobox")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(ringside.editor.getByRole("textbox")).toBeFocused();

  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("dialog").getByRole("combobox").fill("restock");
  await page.keyboard.press("Enter");
  await expect(ringside.getRegion("Canvas")).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Action" })).toHaveValue("restock");
});

test("the tour is offered once and can be skipped; a reload preserves the view", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.getButton("Tour").click();
  await ringside.getButton("Next").click();
  await expect(page.getByRole("dialog", { name: "Tour" })).toContainText("Read the diff");
  await expect(ringside.getRegion("Edit-set")).toContainText("Order 1042");
  await expectAccessible(page);
  await ringside.getButton("Skip").click();
  await ringside.getButton("Close ship-order.ts").click();
  await page.reload();
  await expect(page.getByRole("main")).toContainText("Nothing is open");
  await expect(ringside.getButton("Tour")).toBeHidden();
});

test("a pane that fails to load leaves the rest of the page working", async ({
  page,
  ringside,
}) => {
  await page.route(/history-pane.*\.js/, (route) => route.abort());
  await ringside.open();
  await expect(await ringside.showPane("History")).toContainText("History ran into an error");
  await expectAccessible(page);
  await ringside.previewAction();
  await ringside.applyPreview();
});

test("the page shows a loading skeleton without scripts, and its CSP blocks an inline script", async ({
  page,
}) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.route(/\.js$/, (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("heading", { name: "Ringside" })).toBeVisible();
  await expect(page.getByRole("progressbar", { name: "Loading" })).toBeVisible();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 17, 20)");
  await expect(page.addScriptTag({ content: "globalThis.ran = true" })).rejects.toThrow(
    /Content Security Policy/,
  );
});

test("an embed has no explorer, and can preview an Action", async ({ page, ringside }) => {
  await ringside.open("./?embed");
  await expect(page.getByRole("navigation", { name: "Explorer" })).toBeHidden();
  await ringside.previewAction();
  await expect(ringside.getRegion("Edit-set")).toContainText("Order 1042");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

  test("an Action is previewed and its code displayed without horizontal overflow", async ({
    page,
    ringside,
  }) => {
    await ringside.open();
    await ringside.previewAction();
    await expect(ringside.getRegion("Edit-set")).toContainText("Order 1042");
    await expectAccessible(page);
    await ringside.getButton("Step back").tap();
    await expect(ringside.getRegion("Edit-set")).toContainText("3 edits up to this step");
    await ringside.getButton("Edit").tap();
    await expect(ringside.editor).toContainText("shipOrder");
    expect(await page.evaluate(() => document.body.scrollWidth)).toBe(390);

    await page.setViewportSize({ width: 844, height: 390 });
    await expect(page.getByRole("navigation", { name: "Screens" })).toBeVisible();
  });
});

test("the doctor's probes pass", async ({ page, ringside }) => {
  await ringside.open();
  await ringside.getButton("Settings").click();
  await page.getByRole("radio", { name: "Doctor" }).click();
  await ringside.getButton("Run the probes").click();
  await expect(page.getByRole("dialog")).toContainText(/All \d+ probes passed/, {
    timeout: 90_000,
  });
  await expectAccessible(page);
});
