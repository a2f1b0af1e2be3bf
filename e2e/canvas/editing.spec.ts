import { readFileSync } from "node:fs";
import { expect, expectAccessible, test } from "../support/index.ts";
import { CanvasPage, buildLongRecipe } from "./canvas-page.ts";

const RESTOCK_YAML = readFileSync("examples/shop/recipes/restock.yaml", "utf8");

test(
  "deleting a middle step, then undo, redo and undo, restores the file",
  { tag: "@smoke" },
  async ({ ringside }) => {
    const canvas = await CanvasPage.open(ringside);
    await canvas.selectCard("steps.1");
    await canvas.pressKeys("Delete");
    expect(await canvas.readYaml()).toBe(RESTOCK_YAML.replace(/ {2}- require.*\n.*\n/, ""));
    await canvas.board.focus();
    await canvas.pressKeys("ControlOrMeta+Z", "ControlOrMeta+Shift+Z", "ControlOrMeta+Z");
    await expect(canvas.getCard("steps.1")).toHaveAttribute("data-selected", "true");
    expect(await canvas.readYaml()).toBe(RESTOCK_YAML);
  },
);

test("renaming load changes its references but not load2, and rejects an empty or duplicate name", async ({
  ringside,
}) => {
  const buildRecipeYaml = (name: string) =>
    `steps:\n  - let: ${name} # kept\n    be: "1"\n  - let: load2\n    be: ${name} + size('load')\nreturn: =load2 + ${name}\n`;
  const canvas = await CanvasPage.open(ringside, buildRecipeYaml("load"));
  await canvas.selectCard("steps.0");
  for (const [name, expectedError] of [
    ["", "The name is missing"],
    ["load2", "`load2` is already defined"],
  ] as const) {
    await canvas.getField("Name").fill(name);
    await canvas.pressKeys("Enter");
    await expect(canvas.inspector).toContainText(expectedError);
    await expect(canvas.getField("Name")).toHaveValue("load");
  }
  await canvas.getField("Name").fill("cargo");
  await canvas.pressKeys("Enter");
  expect(await canvas.readYaml()).toBe(buildRecipeYaml("cargo"));
});

test("renaming an input also renames it in a test, and one undo reverts both files", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  const expectInputInTest = async (inputName: string): Promise<void> => {
    await ringside.openExplorerItem("Tests", "restocks-what-is-running-low");
    await expect(ringside.editor).toContainText(inputName);
    await ringside.openExplorerItem("Recipes", "restock");
    await expect(canvas.getCard("input")).toContainText(inputName);
  };
  await canvas.selectCard("input");
  await canvas.inspector.getByRole("button", { name: "supplierId" }).click();
  await canvas.getField("Name").fill("__proto__");
  await canvas.pressKeys("Enter");
  await expect(canvas.inspector).toContainText("is not a valid name");
  await expectAccessible(page);
  await canvas.getField("Name").fill("constructor");
  await canvas.pressKeys("Enter");
  await expectInputInTest("constructor");
  await canvas.getButton("Undo").click();
  await expectInputInTest("supplierId");
});

test("with a step selected, keys typed in an editor change only its text", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  await canvas.selectCard("steps.1");
  const cardTitles = await canvas.getCardTitles();
  await canvas.getField("Condition").focus();
  await canvas.pressKeys("End", "Space", "Space", "Backspace", "Delete");
  await expect(canvas.getField("Condition")).toHaveValue("size(low) > 0 ");
  await canvas.pressKeys("Backspace");

  await canvas.getButton("YAML").click();
  await ringside.editor.getByText("Nothing").click();
  await canvas.pressKeys("End", "Space", "Space", "Backspace", "ControlOrMeta+Z", "End");
  await page.keyboard.type("again");
  expect(await canvas.getCardTitles()).toEqual(cardTitles);
  expect(await canvas.readYaml()).toMatch(/running low +again\n {2}- for: product/);
});

test("the YAML and the canvas stay in sync, and invalid YAML leaves the last valid version displayed", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  await canvas.getButton("YAML").click();
  await ringside.editor.getByText("reorder-quantity").click();
  await expect(canvas.getCard("steps.2.steps.0")).toHaveAttribute("data-selected", "true");
  const cardTitles = await canvas.getCardTitles();

  await ringside.setCode(`${RESTOCK_YAML}oops: "`);
  await expect(canvas.region.getByRole("status").first()).toContainText("last valid version");
  await canvas.selectCard("steps.0");
  await canvas.pressKeys("Delete");
  expect(await canvas.getCardTitles()).toEqual(cardTitles);
  await expectAccessible(page);

  await ringside.setCode(RESTOCK_YAML.replace("Is anything sold out?", "Sold out?"));
  await expect(canvas.getCard("steps.3")).toContainText("Sold out?");
  await expect(canvas.region.getByText("last valid version")).toBeHidden();
});

test("moving several steps is one undo step, and a name used before its definition is marked", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  await canvas.selectCard("steps.0");
  await canvas.getCard("steps.1").click({ modifiers: ["Shift"] });
  await expect(canvas.region).toContainText("2 steps selected");
  await canvas.dragToSlot(canvas.getCard("steps.1"), "steps.3.else.0");
  await expect(canvas.getCard("steps.1.else.1")).toHaveAccessibleName("Require");
  await expect(canvas.getCard("steps.0")).toContainText("low is not defined");
  await canvas.getButton("Undo").click();
  await expect(canvas.getButton("Undo")).toBeDisabled();

  await canvas.fitToView();
  const [firstCenter, secondCenter] = [
    await canvas.getStableCenter(canvas.getCard("steps.1")),
    await canvas.getStableCenter(canvas.getCard("steps.2")),
  ];
  const { x } = (await canvas.board.boundingBox())!;
  await page.keyboard.down("Shift");
  await page.mouse.move(x + 4, firstCenter.y);
  await page.mouse.down();
  await page.mouse.move(secondCenter.x, secondCenter.y, { steps: 4 });
  await page.mouse.up();
  await page.keyboard.up("Shift");
  await expect(canvas.board).toBeFocused();
  await canvas.pressKeys("Alt+ArrowUp");
  await expect(canvas.getCard("steps.2")).toHaveAccessibleName("Let low");
  await canvas.pressKeys("Alt+ArrowDown");
  expect(await canvas.readYaml()).toBe(RESTOCK_YAML);
});

test("steps are duplicated, collapsed, and copied to another recipe", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  await canvas.selectCard("steps.2");
  await canvas.pressKeys("ArrowLeft");
  await expect(canvas.getCard("steps.2")).toContainText("2 steps");
  await canvas.selectCard("steps.0");
  await canvas.pressKeys("ControlOrMeta+C");
  await canvas.getCard("steps.0").click({ button: "right" });
  await expectAccessible(page);
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect(canvas.getCard("steps.1")).toHaveAccessibleName("Let low2");
  await expect(canvas.getCard("steps.3")).toContainText("2 steps");

  await ringside.openExplorerItem("Recipes", "cancel-order");
  await canvas.selectCard("input");
  await canvas.pressKeys("ControlOrMeta+V");
  await expect(canvas.getCard("steps.0")).toHaveAccessibleName("Let low");
  await ringside.openExplorerItem("Recipes", "restock");
  await canvas.getButton("Undo").click();
  expect(await canvas.readYaml()).toBe(RESTOCK_YAML);
});

test("a preview shows the executed path, iterations and a refused step, and a partial preview cannot be applied", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  await ringside.previewAction("restock", { supplierId: "highfield" });
  await expect(canvas.getCard("steps.3.then.0")).toHaveAttribute("data-ran", "true");
  await expect(canvas.getCard("steps.3.else.0")).toHaveAttribute("data-ran", "false");
  await canvas.selectCard("steps.2.steps.1");
  await expect(ringside.getRegion("Last run")).toContainText("Product 41");
  await canvas.getButton("Next iteration").click();
  await expect(ringside.getRegion("Last run")).toContainText("unitsOnOrder 0 → 24");
  await expectAccessible(page);

  await canvas.pressKeys("Shift+Enter");
  await expect(canvas.getCard("steps.3")).toHaveAttribute("data-ran", "false");
  await expect(ringside.getRegion("Result")).toContainText("1 edit");
  await expect(ringside.getButton("Apply")).toBeDisabled();

  await ringside.previewAction("restock", { supplierId: "redbush" });
  await expect(canvas.getCard("steps.1")).toContainText("refused");
  await expect(canvas.getCard("steps.1")).toContainText("Nothing from this supplier");
});

test("a Call gets an onError branch, and the recipe converts to a Function with the same edit-set", async ({
  page,
  ringside,
}) => {
  const canvas = await CanvasPage.open(ringside);
  await canvas.selectCard("steps.3.then.0");
  await canvas.getField("Continue on error").check();
  await expect(canvas.board.getByText("on error")).toBeVisible();
  await canvas.dragFromPalette("Let", "steps.3.then.0.onError.0");
  await canvas.pickData("Value", "Expand error", "error.status");
  await expect(canvas.getCard("steps.3.then.0.onError.0")).toContainText("error.status");

  await ringside.previewAction("restock", { supplierId: "highfield" });
  const recipeEditSetText = await ringside.getRegion("Edit-set").innerText();
  await canvas.getButton("Convert to Function").click();
  await expect(page.getByRole("dialog")).toContainText("const value = error.status");
  await expectAccessible(page);
  await page.getByLabel("Keep the recipe's file").uncheck();
  await ringside.getButton("Convert").click();
  await expect(ringside.editor).toContainText("ringside:sdk");
  await ringside.previewAction("restock");
  await expect(ringside.getButton("Apply")).toBeEnabled();
  await expect(ringside.getRegion("Edit-set")).toHaveText(recipeEditSetText, {
    useInnerText: true,
  });
});

test("a long drag of one of 200 steps pans the canvas, and is one undo step", async ({
  page,
  ringside,
}) => {
  const text = buildLongRecipe(200);
  const canvas = await CanvasPage.open(ringside, text);
  const { x, y } = await canvas.getStableCenter(canvas.getCard("steps.0"));
  const boardBounds = (await canvas.board.boundingBox())!;
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, boardBounds.y + boardBounds.height / 2, { steps: 3 });
  await page.mouse.move(x, boardBounds.y + boardBounds.height - 2, { steps: 3 });
  await expect(canvas.getCard("steps.0")).toBeHidden();
  await page.mouse.move(x, boardBounds.y + boardBounds.height / 2);
  await page.mouse.up();
  await expect(canvas.inspector).toContainText("Let limit0");
  await canvas.pressKeys("Home");
  await expect(canvas.getCard("steps.0")).toHaveAccessibleName("Let low0");
  await canvas.pressKeys("ControlOrMeta+Z");
  await expect(canvas.getCard("steps.0")).toHaveAccessibleName("Let limit0");
  await expect(canvas.getCard("steps.1")).not.toContainText("not defined");
});
