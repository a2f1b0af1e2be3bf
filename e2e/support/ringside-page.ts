import { expect, type Locator, type Page } from "@playwright/test";

/** Page object for the app. It locates elements by role and accessible name. */
export class RingsidePage {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async open(url = "./"): Promise<void> {
    await this.page.goto(url);
    await expect(this.page.getByRole("main")).toBeVisible();
  }

  /** Opens the local `directory` as a new workspace, as "Open folder" does. */
  async openDirectory(directory: string): Promise<void> {
    const loadEvent = this.page.waitForEvent("load");
    await this.page.locator("input[webkitdirectory]").setInputFiles(directory);
    await loadEvent;
    await expect(this.page.getByRole("main")).toBeVisible({ timeout: 60_000 });
  }

  getButton(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Returns the region `name`, such as `Edit-set`, `Result`, `Timeline` or `Canvas`. */
  getRegion(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  /** Clicks a row of the explorer: `openExplorerItem("Kinds", "Order")`. */
  async openExplorerItem(sectionName: string, name: string): Promise<void> {
    const sectionList = this.page.getByRole("list", { name: sectionName, exact: true });
    const heading = this.page
      .getByRole("navigation", { name: "Explorer" })
      .getByRole("button", { name: sectionName, exact: true });
    if ((await heading.getAttribute("aria-expanded")) === "false") await heading.click();
    await sectionList.getByRole("button", { name, exact: true }).click();
  }

  /** Creates an item with an explorer section's "+" button: `createItem("Function", "greet")`. */
  async createItem(itemType: string, name: string): Promise<void> {
    await this.getButton(`New ${itemType}`).click();
    const [dialog, blankMenuItem] = [
      this.page.getByRole("dialog"),
      this.page.getByRole("menuitem").first(),
    ];
    await dialog.or(blankMenuItem).waitFor();
    if (await blankMenuItem.isVisible()) await blankMenuItem.click();
    await dialog.getByLabel("Name").fill(name);
    await dialog.getByRole("button", { name: "Create" }).click();
  }

  /** Clicks `itemName` in the menu under the workspace's name. */
  async selectWorkspaceMenuItem(itemName: string): Promise<void> {
    await this.page.locator(".workspace-name").click();
    await this.page.getByRole("menuitem", { name: itemName }).click();
  }

  async createShareLink(scope = "Whole workspace"): Promise<string> {
    await this.getButton("Share").click();
    await this.page.getByRole("radio", { name: scope }).check();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async showPane(name: string): Promise<Locator> {
    await this.page.getByRole("tab", { name }).click();
    return this.getRegion(name);
  }

  async selectPrincipal(principal: string): Promise<void> {
    await this.page.getByRole("combobox", { name: "Run as" }).selectOption(principal);
  }

  /** Selects `action` if it is defined, fills in `input` and previews. */
  async previewAction(action?: string, input: Record<string, string> = {}): Promise<void> {
    if (action)
      await this.page.getByRole("combobox", { name: "Action", exact: true }).selectOption(action);
    for (const [name, value] of Object.entries(input)) {
      await this.getRegion("Run").getByLabel(name, { exact: true }).fill(value);
    }
    await this.getButton("Preview").click();
    await expect(this.getRegion("Result")).toHaveAttribute("aria-busy", "false", {
      timeout: 60_000,
    });
  }

  async applyPreview(): Promise<void> {
    await this.getButton("Apply").click();
    await expect(this.getRegion("Result")).toContainText("Applied");
  }

  /** Opens the shop and applies its first Action, which ships order 1042. */
  async openAndShipOrder(): Promise<void> {
    await this.open();
    await this.previewAction();
    await this.applyPreview();
  }

  /** Calls `triggerDownload`, and returns the path of the downloaded file. */
  async captureDownload(triggerDownload: () => Promise<void>): Promise<string> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), triggerDownload()]);
    return file.path();
  }

  /** The active code editor, once it has loaded. */
  get editor(): Locator {
    return this.page.locator(".code-editor .monaco-editor").first();
  }

  /** Types `prefix`, and waits until TypeScript has loaded and suggests `expectedCompletion`. */
  async expectCompletion(prefix: string, expectedCompletion: string): Promise<void> {
    const { keyboard } = this.page;
    await this.setCode(`import { sys } from "ringside:sdk";\n`);
    await keyboard.type(prefix);
    await expect(this.page.locator(".suggest-widget")).toContainText(expectedCompletion);
    await keyboard.press("Escape");
  }

  /** Selects by `text`, because Monaco adds empty alerts of its own once it has loaded. */
  getAlert(text: string): Locator {
    return this.page.getByRole("alert").filter({ hasText: text });
  }

  /** Replaces the content of the active editor with `text`, through a paste event. */
  async setCode(text: string): Promise<void> {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.editor.locator("textarea.inputarea").evaluate((input, pastedText) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pastedText);
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }
}
