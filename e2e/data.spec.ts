import { readFileSync } from "node:fs";
import { expect, expectAccessible, test } from "./support/index.ts";
import { dropFiles, getCell, getRow } from "./support/tables.ts";

test("a table sorts, filters, exports, and follows links in both directions", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.openExplorerItem("Kinds", "Product");
  await expect(await getCell(page, "41", "price")).toHaveText("8.50");

  await ringside.getButton("price").click();
  await ringside.getButton("price").click();
  await page.locator(".data-pane").getByRole("button", { name: "Filter" }).click();
  await page.getByLabel("Add a condition").selectOption("supplier.name");
  await page.getByLabel("Value", { exact: true }).fill("HIGH");
  await expect(page.getByText("4 objects")).toBeVisible();
  await expectAccessible(page);
  await page
    .getByLabel("Filter expression")
    .fill("self.runningLow && self.supplier.id == 'highfield'");
  await expect(page.getByRole("row")).toHaveText([/price/, /Darjeeling/, /Assam/]);
  await ringside.getButton("Export").click();
  const downloadPath = await ringside.captureDownload(() =>
    page.getByRole("menuitem", { name: "Export as CSV" }).click(),
  );
  expect(readFileSync(downloadPath, "utf8").split("\n")[1]).toBe(
    "42,Darjeeling First Flush,highfield,19.90,0,0,6,true",
  );

  await getRow(page, "41").getByRole("button", { name: "highfield" }).click();
  await expect(page.getByRole("heading", { name: "Highfield Estates" })).toBeVisible();
  await expectAccessible(page);
  await ringside.getRegion("products").getByRole("button", { name: "Open as a table" }).click();
  await expect(page.getByText("products of Supplier highfield")).toBeVisible();
  await expect(getRow(page, "43")).toBeVisible();
  await expect(getRow(page, "44")).toBeHidden();
});

test(
  "edits in a table form one Act, and are displayed inline until it is applied",
  { tag: "@smoke" },
  async ({ page, ringside }) => {
    await ringside.open();
    await ringside.openExplorerItem("Kinds", "Product");
    await (await getCell(page, "46", "unitsInStock")).dblclick();
    await page.getByLabel("New unitsInStock").fill("0");
    await page.keyboard.press("Enter");
    await expect(getRow(page, "46").getByRole("insertion")).toHaveText(["0", "true"]);
    await page.reload();
    await ringside.getButton("Review").click();
    await expect(getRow(page, "46").getByRole("insertion")).toHaveText(["0", "true"]);
    await ringside.getButton("Discard the edits").click();

    await ringside.openExplorerItem("Kinds", "Supplier");
    await (await getCell(page, "redbush", "name")).click();
    await page.keyboard.press("Enter");
    await page.keyboard.type("Rooibos Growers");
    await page.keyboard.press("Enter");
    await expect(getRow(page, "redbush").getByRole("insertion")).toHaveText("Rooibos Growers");

    await ringside.getButton("Add row").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("id").fill("alpine");
    await dialog.getByLabel("name").fill("Alpine Herbs");
    await dialog.getByRole("button", { name: "Add" }).click();
    await expect(dialog).toContainText("email is missing");
    await expectAccessible(page);
    await dialog.getByLabel("email").fill("hello@alpine.example");
    await dialog.getByRole("button", { name: "Add" }).click();
    await expect(page.getByText("2 pending edits")).toBeVisible();
    await ringside.applyPreview();
    await expect(page.getByText("4 objects")).toBeVisible();

    await (await getCell(page, "highfield", "name")).click();
    await page.keyboard.press("Delete");
    await expect(ringside.getRegion("Result")).toContainText("refused");
    await ringside.getButton("Undo the last edit").click();
    await (await getCell(page, "alpine", "name")).click();
    await ringside.getButton("Delete the object").click();
    await expect(getRow(page, "alpine").getByRole("img", { name: "delete" })).toBeVisible();
    await ringside.applyPreview();
    await expect(page.getByText("3 objects")).toBeVisible();
    await expect(ringside.getButton("Review")).toBeHidden();
  },
);

test("an object shows its history, its earlier values, and the line that last changed it", async ({
  page,
  ringside,
}) => {
  await ringside.openAndShipOrder();
  await ringside.openExplorerItem("Kinds", "Product");
  const stockCell = await getCell(page, "46", "unitsInStock");
  await expect(stockCell).toHaveText("92");
  await ringside.getButton("As of now").click();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Before any Act" }).click();
  await expect(stockCell).toHaveText("95");
  await expect(ringside.getButton("Add row")).toBeDisabled();
  await ringside.getButton("Back to now").click();

  await getRow(page, "46").getByRole("button", { name: "46", exact: true }).click();
  await expect(ringside.getRegion("Changes to this object")).toContainText(/ship-order.*95.*92/);
  await ringside.getButton("Last change of unitsInStock").click();
  await expect(ringside.editor).toContainText("sys.Product.update");
  await expect(
    ringside.getRegion("Timeline").getByRole("option", { selected: true }),
  ).toContainText("Product 46");
});

test("RULE-3: tables and queries show a principal only what it may read", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.openExplorerItem("Kinds", "Customer");
  await expect(page.getByText("Acme Canteens").first()).toBeVisible();
  await ringside.selectPrincipal("buyer");
  await expect(page.getByRole("main")).toContainText("Customer.read");
  await expect(page.getByRole("grid")).toBeHidden();
  await ringside.getButton("Query").first().click();
  await page.getByRole("textbox", { name: "Query" }).fill("size(Customer)");
  await ringside.getButton("Run query").click();
  await expect(page.getByRole("main")).toContainText("Customer.read");
});

test("a query offers completions, and a result of labels and numbers is charted", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.getButton("Query").first().click();
  const queryInput = page.getByRole("textbox", { name: "Query" });
  await queryInput.pressSequentially("Supplier.map(s, [s.name, size(s.prod");
  await page.getByRole("option", { name: /products/ }).click();
  await queryInput.pressSequentially(")])");
  await queryInput.press("Enter");
  await expect(page.getByText("3 rows")).toBeVisible();
  await page.getByRole("radio", { name: "Bar" }).click();
  await expect(page.getByRole("figure")).toContainText(/Highfield Estates\d/);
  await expectAccessible(page);
});

test("the summary menus generate a query, and are hidden after a manual edit", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.getButton("Query").first().click();
  await page.getByLabel("Summarize").selectOption("Product");
  await expect(page.locator("output")).toHaveText("9");
  await page.getByLabel("Measure").selectOption("Highest");
  await page.getByLabel("Amount").selectOption("price");
  await page.getByLabel("Group by").selectOption("by supplier.name");
  await expect(page.getByRole("row").filter({ hasText: "Highfield" })).toContainText("19.90");
  await expectAccessible(page);
  await page.getByRole("textbox", { name: "Query" }).fill("size(Order)");
  await expect(page.getByLabel("Measure")).toBeHidden();
});

test("dropped files become kinds, after the date order is selected and a prop is renamed", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await dropFiles(page, {
    "tastings.csv": "id;Taster ID;Day;Score\n001;t1;01/02/2026;3,5\n002;t2;03/02/2026;4",
    "tasters.json": '[{"id": "t1", "name": "Ada"}, {"id": "t2", "name": "Lin"}]',
    "sums.csv": "shop,sold\na,1\nb,2\nTotal,3",
    "book.xlsx": [...readFileSync("src/workspace/import/fixtures/tastings.xlsx")],
  });
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("day first or month first");
  await expect(dialog).toContainText("sums.csv is skipped");
  await ringside.getButton("Exclude Taster2").click();
  await ringside.getButton("Exclude Tasting2").click();
  await expect(dialog.getByLabel("Type of Taster ID")).toHaveValue("Taster id");
  await expect(ringside.getButton("Import 2 kinds")).toBeDisabled();
  await expectAccessible(page);
  await dialog.getByLabel("Date order").selectOption("dmy");
  await dialog.getByLabel("Prop for Score").fill("stars");
  await page.keyboard.press("Tab");
  await ringside.getButton("Import 2 kinds").click();

  await expect(await getCell(page, "001", "stars")).toHaveText("3.5");
  await page.reload();
  await expect(await getCell(page, "001", "day")).toHaveText("2026-02-01");
});
