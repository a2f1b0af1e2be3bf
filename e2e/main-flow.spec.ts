import { expect, expectAccessible, RingsidePage, test } from "./support/index.ts";

test(
  "an Act is previewed, applied and replayed after a reload, and repeating it is refused",
  { tag: ["@smoke", "@firefox"] },
  async ({ page, ringside }) => {
    await ringside.open();
    await expect(page.getByLabel("orderId")).toHaveValue("1042");
    await expect(ringside.getButton("Apply")).toBeDisabled();

    await ringside.previewAction();
    await expect(ringside.getRegion("Result")).toContainText("3 edits · 1 Call");
    const editSetRegion = ringside.getRegion("Edit-set");
    await expect(editSetRegion.getByRole("listitem").filter({ hasText: "Product 46" })).toHaveText(
      /Earl GreyunitsInStock9592$/,
    );
    await expect(editSetRegion).not.toContainText("price");
    await expect(ringside.getRegion("Calls")).toContainText("carrier.book");

    await ringside.applyPreview();
    await page.reload();
    await ringside.openExplorerItem("Kinds", "Product");
    await expect(page.getByRole("row").filter({ hasText: "Earl Grey" })).toContainText("92");

    const historyPane = await ringside.showPane("History");
    await historyPane.getByRole("button", { name: "Replay" }).click();
    await expect(ringside.getRegion("Result")).toContainText("Replayed with the same result");
    await expect(editSetRegion).toContainText("Product 46");
    await expect(ringside.getButton("Apply")).toBeDisabled();

    await ringside.previewAction();
    await expect(ringside.getRegion("Result")).toContainText("refused");
    await expect(ringside.getRegion("Result")).toContainText("Order 1042 is already shipped");
  },
);

test("a preview works before the editor and TypeScript have loaded", async ({ page, ringside }) => {
  await page.route(/monaco-editor|typescript\.worker/, () => undefined);
  await ringside.open();
  await ringside.previewAction();
  await expect(ringside.getRegion("Edit-set")).toContainText("Order 1042");
  await expect(page.getByRole("main")).toContainText("const shipOrder");
  await expect(ringside.editor).toBeHidden();
});

test("a changed input or line makes the result stale, and Auto refreshes the preview", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await page.getByLabel("orderId").press("Enter");
  await expect(ringside.getButton("Apply")).toBeEnabled();
  await page.getByLabel("orderId").fill("Nothing");
  await expect(ringside.getRegion("Result")).toContainText("The input has changed");
  await expect(ringside.getButton("Apply")).toBeDisabled();

  await page.getByLabel("orderId").fill("104");
  await page.getByRole("option", { name: "1046" }).click();
  await page.getByRole("switch", { name: "Auto" }).click();
  await expect(ringside.getRegion("Edit-set")).toContainText("Order 1046");
  await expect(ringside.getButton("Apply")).toBeEnabled();

  await page.getByRole("switch", { name: "Auto" }).click();
  await ringside.editor.click();
  await page.keyboard.type(" ");
  await expect(ringside.getRegion("Result")).toContainText("stale");
  await expect(ringside.getButton("Apply")).toBeDisabled();
});

test("History reverts an Act as a new Act, with its own preview", async ({ ringside }) => {
  await ringside.openAndShipOrder();
  const historyPane = await ringside.showPane("History");
  await historyPane.getByRole("button", { name: "Revert" }).click();
  await expect(ringside.getRegion("Edit-set")).toContainText("unitsInStock9295");
  await ringside.applyPreview();
  await expect(historyPane.getByRole("listitem")).toHaveText([
    /history\.revert/,
    /ship-order/,
    /Deployment 1/,
  ]);
});

test("an Act applied in another tab makes this tab's preview stale, and a ceiling set in that tab applies to both", async ({
  page,
  context,
  ringside,
}) => {
  await ringside.open();
  await ringside.previewAction();
  const otherTab = new RingsidePage(await context.newPage());
  await otherTab.open(page.url());
  await otherTab.previewAction("cancel-order", { orderId: "1042" });
  await otherTab.applyPreview();

  await expect(ringside.getRegion("Result")).toContainText("The data has changed");
  await expect(ringside.getButton("Apply")).toBeDisabled();
  await ringside.getButton("Run again").click();
  await expect(ringside.getRegion("Result")).toContainText("already cancelled");

  await otherTab.getButton("Settings").click();
  await otherTab.page.getByRole("radio", { name: "Capabilities" }).click();
  await otherTab.getButton("Reads only").click();
  await expect(ringside.getRegion("Result")).toContainText("The settings have changed");
  await ringside.showPane("History");
  await page.reload();
  await ringside.previewAction("ship-order", { orderId: "1046" });
  await ringside.getButton("Change the capabilities").click();
  await expect(page.getByRole("switch", { name: "Allow everything" })).not.toBeChecked();
});

test("a principal is offered only its exported Actions, and is denied with the grant's message", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.selectPrincipal("south-packer");
  await expect(page.getByRole("combobox", { name: "Action" }).getByRole("option")).toHaveText([
    "ship-order",
  ]);
  await ringside.previewAction();
  await expect(ringside.getRegion("Result")).toContainText("denied");
  await expect(ringside.getRegion("Result")).toContainText(
    "That order belongs to another warehouse",
  );
});

test("applying a mocked Call requires confirmation, and cancelling preserves the preview", async ({
  page,
  ringside,
}) => {
  await ringside.open("./?example=payables");
  await ringside.previewAction();
  await ringside.getButton("Apply").click();
  await expect(page.getByRole("dialog")).toContainText("Driver bank was mocked");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await ringside.getButton("Apply").click();
  await ringside.getButton("Apply with the mock").click();
  await expect(ringside.getRegion("Result")).toContainText("Applied");
});
