import { expect, expectAccessible, test, type RingsidePage } from "../support/index.ts";
import { CanvasPage } from "./canvas-page.ts";

const EXPECTED_RECIPE_YAML = `input:
  supplierId: { ref: Supplier, as: supplier }
steps:
  - require: size(input.supplier.products) > 0
  - for: product
    in: input.supplier.products
    steps:
      - if: product.runningLow
        then:
          - run: reorder-quantity
            with: { productId: =product.id }
            as: reorderQuantity
          - do: Product.update
            with: { id: =product.id, unitsOnOrder: =product.unitsOnOrder + reorderQuantity }
  - do: mail.send
    with:
      to: =input.supplier.email
      subject: ='More for ' + input.supplier.name
    as: mailSend
`;

async function createEmptyRecipe(ringsidePage: RingsidePage): Promise<CanvasPage> {
  await ringsidePage.open();
  await ringsidePage.createItem("recipe", "top-up");
  const canvas = new CanvasPage(ringsidePage);
  await expect(canvas.getSlot("steps.0")).toHaveText("Add the first step");
  return canvas;
}

async function previewAndApply(ringsidePage: RingsidePage, canvas: CanvasPage): Promise<void> {
  expect(await canvas.readYaml()).toBe(EXPECTED_RECIPE_YAML);
  await ringsidePage.previewAction("top-up", { supplierId: "highfield" });
  await expect(ringsidePage.getRegion("Result")).toContainText("2 edits · 1 Call");
  await expect(ringsidePage.getRegion("Edit-set")).toContainText("Product 42");
  await expect(canvas.getCard("steps.1")).toContainText("iteration 1 of 4");
  await ringsidePage.applyPreview();
}

test("a recipe is built with the mouse only, previewed and applied", async ({ page, ringside }) => {
  test.slow();
  const canvas = await createEmptyRecipe(ringside);
  await canvas.selectCard("input");
  await canvas.getButton("Add input").click();
  await page.getByRole("menuitem", { name: "Supplier" }).click();
  await expectAccessible(page);

  await canvas.dragFromPalette("Require", "steps.0");
  await expect(canvas.getCard("steps.0").getByRole("img", { name: "Has a problem" })).toBeVisible();
  const productsExpression = "input.supplier.products";
  await canvas.pickData(
    "Condition",
    "Expand input.supplier",
    `Expand ${productsExpression}`,
    `size(${productsExpression}) > 0`,
  );
  await canvas.dragFromPalette("For each", "steps.1");
  await expect(canvas.getSlot("steps.1.steps.0")).toHaveAccessibleName(
    "Add a step in For each product",
  );
  await canvas.dragFromPalette("If", "steps.1.steps.0");
  await canvas.pickData("Condition", "Expand product", "product.runningLow");
  await canvas.dragFromPalette("reorder-quantity", "steps.1.steps.0.then.0");

  // Drop this step outside the branch, then drag it into the branch.
  await canvas.dragFromPalette("Update Product", "steps.1.steps.1");
  await canvas.dragToSlot(canvas.getCard("steps.1.steps.1"), "steps.1.steps.0.then.1");
  await canvas.getButton("Change a prop").click();
  await page.getByRole("menuitem", { name: "unitsOnOrder" }).click();
  await canvas.pickData("unitsOnOrder", "Expand product", "product.unitsOnOrder");
  await canvas.pickData("unitsOnOrder", "+", "reorderQuantity");

  await canvas.dragFromPalette("mail.send", "steps.2");
  await expect(canvas.getCard("steps.2")).toContainText("Required field `to` is missing");
  await canvas.pickData("to", "Expand input.supplier", "input.supplier.email");
  await page.setViewportSize({ width: 1280, height: 1200 });
  await canvas.getField("subject").fill("More for ");
  await canvas.getButton("Expand input.supplier").click();
  await canvas.getButton("input.supplier.name").dragTo(canvas.getField("subject"));

  const capabilitiesGroup = canvas.region.getByRole("group", { name: "Capabilities" });
  await expect(capabilitiesGroup).toContainText("Product.update");
  await previewAndApply(ringside, canvas);
  await expectAccessible(page);
  await expect(canvas.region).toHaveAttribute("data-stale", "false");
  await canvas.getButton("Undo").click();
  await expect(canvas.region).toHaveAttribute("data-stale", "true");
  await ringside.selectPrincipal("auditor");
  await expect(capabilitiesGroup).toContainText("auditor lacks mail.send");
});

test("the same recipe is built with the keyboard only", async ({ page, ringside }) => {
  test.slow();
  const canvas = await createEmptyRecipe(ringside);
  const typeText = (text: string) => page.keyboard.type(text);
  const addStep = async (
    key: string,
    searchText: string,
    firstFieldLabel: string,
  ): Promise<void> => {
    await expect(canvas.board).toBeFocused();
    await canvas.pressKeys(key);
    await expect(
      page.getByRole("dialog", { name: "Add a step" }).getByRole("combobox"),
    ).toBeFocused();
    if (searchText === "require") await expectAccessible(page);
    await typeText(searchText);
    await canvas.pressKeys("Enter");
    await expect(canvas.getField(firstFieldLabel)).toBeFocused();
  };
  const selectMenuItem = async (itemName: string): Promise<void> => {
    await canvas.pressKeys("Enter");
    await expect(page.getByRole("menuitem").first()).toBeFocused();
    await typeText(itemName);
    await expect(page.getByRole("menuitem", { name: itemName, exact: true })).toBeFocused();
    await canvas.pressKeys("Enter");
  };

  await canvas.board.focus();
  await canvas.pressKeys("ArrowDown", "Enter");
  await expect(canvas.getButton("Add input")).toBeFocused();
  await selectMenuItem("Supplier");
  await expect(canvas.getButton("Add input")).toBeFocused();
  await canvas.pressKeys("Escape");

  await addStep("a", "require", "Condition");
  await typeText("size(input.supplier.pro");
  await expect(page.getByRole("option", { name: "products" })).toBeVisible();
  await expectAccessible(page);
  await canvas.pressKeys("Enter");
  await typeText(") > 0");
  await canvas.pressKeys("Escape");

  await addStep("a", "for", "List");
  await canvas.pressKeys("Escape", "ArrowDown");
  await addStep("Enter", "if", "Condition");
  await typeText("product.runningLow");
  await canvas.pressKeys("Escape", "ArrowDown");
  await addStep("Enter", "reorder", "productId");
  await canvas.pressKeys("Escape");

  await addStep("a", "update product", "id");
  await canvas.pressKeys("Tab");
  await selectMenuItem("unitsOnOrder");
  await expect(canvas.getField("unitsOnOrder")).toBeFocused();
  await typeText("=product.unitsOnOrder + reorderQuantity");
  await canvas.pressKeys("Escape", "End");

  await addStep("a", "mail", "to");
  await typeText("=input.supplier.email");
  await canvas.pressKeys("Tab");
  await typeText("='More for ' + input.supplier.name");
  await previewAndApply(ringside, canvas);
});
