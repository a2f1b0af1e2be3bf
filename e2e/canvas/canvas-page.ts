import { expect, type Locator, type Page } from "@playwright/test";
import type { RingsidePage } from "../support/ringside-page.ts";

/**
 * Builds a recipe for the shop with `stepCount` steps, in groups of ten that each contain a loop
 * and a branch.
 */
export function buildLongRecipe(stepCount: number): string {
  const buildTenSteps = (groupIndex: number): string => `  - let: limit${groupIndex}
    be: "${groupIndex}"
  - let: low${groupIndex}
    be: Product.filter(p, p.unitsInStock < limit${groupIndex})
  - require: size(low${groupIndex}) < 1000 # a sanity check
    else: Too many
  - for: product
    in: low${groupIndex}
    steps:
      - run: reorder-quantity
        with: { productId: =product.id }
        as: quantity
      - if: quantity > 0
        then:
          - do: Product.update
            with: { id: =product.id, unitsOnOrder: =quantity }
        else:
          - do: mail.send
            with: { to: =product.supplier.email, subject: No order }
  - let: count${groupIndex}
    be: size(low${groupIndex})
  - require: count${groupIndex} >= 0
`;
  const steps = Array.from({ length: stepCount / 10 }, (_, groupIndex) =>
    buildTenSteps(groupIndex),
  ).join("");
  return `steps:\n${steps}`;
}

/** Page object for the recipe canvas. */
export class CanvasPage {
  readonly page: Page;
  readonly region: Locator;
  readonly board: Locator;
  readonly inspector: Locator;

  constructor(ringsidePage: RingsidePage) {
    this.page = ringsidePage.page;
    this.region = ringsidePage.getRegion("Canvas");
    this.board = this.region.getByRole("application", { name: "Steps" });
    this.inspector = ringsidePage.getRegion("Inspector");
  }

  /** Opens the shop's `restock` recipe, and replaces its YAML with `text` if that is defined. */
  static async open(ringsidePage: RingsidePage, text?: string): Promise<CanvasPage> {
    await ringsidePage.open();
    await ringsidePage.openExplorerItem("Recipes", "restock");
    const canvas = new CanvasPage(ringsidePage);
    if (text === undefined) return canvas;
    await canvas.getButton("YAML").click();
    await ringsidePage.setCode(text);
    await canvas.getButton("Inspector").click();
    return canvas;
  }

  /** Returns the card for `stepPath`: a step's path in the file, `input` or `return`. */
  getCard(stepPath: string): Locator {
    return this.board.locator(`[data-step="${stepPath}"]`);
  }

  /** Returns the drop slot at which a new step would get the path `stepPath`. */
  getSlot(stepPath: string): Locator {
    return this.board.locator(`[id="slot-${stepPath}"]`);
  }

  getButton(name: string): Locator {
    return this.region.getByRole("button", { name, exact: true });
  }

  getField(name: string): Locator {
    return this.inspector.getByLabel(name, { exact: true });
  }

  /** Waits until `target` has stopped moving, and returns its center. */
  async getStableCenter(target: Locator): Promise<{ x: number; y: number }> {
    await target.hover({ trial: true });
    const { x, y, width, height } = (await target.boundingBox())!;
    return { x: x + width / 2, y: y + height / 2 };
  }

  async fitToView(): Promise<void> {
    await this.getButton("Fit").click();
    await this.getStableCenter(this.getCard("input"));
    await this.getStableCenter(this.getCard("return"));
  }

  async selectCard(stepPath: string): Promise<void> {
    await this.fitToView();
    await this.getCard(stepPath).locator("svg").first().click();
  }

  async dragToSlot(source: Locator, slotPath: string): Promise<void> {
    await this.fitToView();
    const [startPoint, endPoint] = [
      await this.getStableCenter(source),
      await this.getStableCenter(this.getSlot(slotPath)),
    ];
    await this.page.mouse.move(startPoint.x, startPoint.y);
    await this.page.mouse.down();
    await this.page.mouse.move(endPoint.x, endPoint.y, { steps: 4 });
    await expect(this.getSlot(slotPath)).toHaveAttribute("data-state", "target");
    await this.page.mouse.up();
  }

  dragFromPalette(title: string, slotPath: string): Promise<void> {
    return this.dragToSlot(this.region.getByRole("option", { name: title, exact: true }), slotPath);
  }

  /** Opens the data picker of the field `fieldLabel`, and clicks `buttonNames` in order. */
  async pickData(fieldLabel: string, ...buttonNames: string[]): Promise<void> {
    const fieldContainer = this.inspector.locator(".field", {
      has: this.page.getByLabel(fieldLabel, { exact: true }),
    });
    await fieldContainer.getByRole("button", { name: "Pick data" }).click();
    const pickerDialog = this.page.getByRole("dialog", { name: "Pick data" });
    for (const name of buttonNames)
      await pickerDialog.getByRole("button", { name, exact: true }).click();
  }

  /** Returns the recipe's YAML, copied from the editor beside the canvas. */
  async readYaml(): Promise<string> {
    const editor = this.region.locator(".monaco-editor").first();
    const wasOpen = (await this.getButton("YAML").getAttribute("aria-pressed")) === "true";
    if (!wasOpen) await this.getButton("YAML").click();
    const input = editor.locator("textarea.inputarea");
    await input.focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    const text = await input.evaluate((element) => {
      const clipboardData = new DataTransfer();
      element.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true }));
      return clipboardData.getData("text/plain");
    });
    if (!wasOpen) await this.getButton("Inspector").click();
    return text;
  }

  async pressKeys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Returns the accessible name of each card, from top to bottom. */
  getCardTitles(): Promise<(string | null)[]> {
    return this.board
      .locator("[data-step]")
      .evaluateAll((cards) => cards.map((card) => card.ariaLabel));
  }
}
