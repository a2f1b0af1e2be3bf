import { readFileSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { expect, expectAccessible, RingsidePage, test } from "./support/index.ts";
import { dropFiles, getCell, getRow } from "./support/tables.ts";

const PRODUCTS_CSV = readFileSync("examples/shop/data/products.csv", "utf8");
const RENAMED_PRODUCTS_CSV = PRODUCTS_CSV.replace("Earl Grey", "Lady Grey");

/** Drops `productsCsv` as a newer copy of products.csv, and returns the review dialog. */
async function reviewReplacement(ringside: RingsidePage, productsCsv: string): Promise<Locator> {
  await dropFiles(ringside.page, { "products (1).csv": productsCsv });
  await ringside.getButton("Replace its data instead").click();
  return ringside.page.getByRole("dialog", { name: "Replace the data of Product?" });
}

async function replaceProducts(ringside: RingsidePage, productsCsv: string): Promise<void> {
  const dialog = await reviewReplacement(ringside, productsCsv);
  await ringside.getButton("Replace").click();
  await dialog.waitFor({ state: "detached" });
}

async function getHistoryRows(ringside: RingsidePage): Promise<Locator> {
  return (await ringside.showPane("History")).getByRole("listitem");
}

test("RULE-21: a replacement shows its own diff and warnings first, and Cancel changes nothing", async ({
  page,
  ringside,
}) => {
  await ringside.openAndShipOrder();
  await ringside.openExplorerItem("Kinds", "Product");
  const restockedCsv = RENAMED_PRODUCTS_CSV.replace("7.95,95", "7.95,200");
  const dialog = await reviewReplacement(ringside, restockedCsv);
  const editSet = dialog.getByRole("region", { name: "Edit-set" });
  await expect(editSet).toHaveText(/^Product1 changed.*nameEarl GreyLady Grey$/);
  await expect(dialog.getByRole("region", { name: "Warnings" })).toContainText(
    /unitsInStock.*products \(1\)\.csv:7/,
  );
  await expectAccessible(page);
  await ringside.getButton("Cancel").click();
  await expect(await getCell(page, "46", "name")).toHaveText("Earl Grey");

  await replaceProducts(ringside, restockedCsv);
  await expect(await getCell(page, "46", "name")).toHaveText("Lady Grey");
  await expect(await getCell(page, "46", "unitsInStock")).toHaveText("92");
  const problemsPane = await ringside.showPane("Problems");
  await expect(problemsPane).toContainText(/^Warnings.*unitsInStock.*data\/products\.csv:7$/);

  await reviewReplacement(ringside, restockedCsv.replace("Sencha", "Matcha"));
  await expect(editSet).toHaveText(/^Product1 changed.*nameSenchaMatcha$/);
  await expect(dialog).toContainText("without 1 pending edit");
  await ringside.getButton("Cancel").click();

  await ringside.selectWorkspaceMenuItem("Earlier versions");
  await ringside.getButton("Restore this version").click();
  await expect(editSet).toHaveText(/^Product1 changed.*nameLady GreyEarl Grey$/);
  await ringside.getButton("Replace").click();
  await expect(problemsPane).toContainText("No problems");
});

test("RULE-21: a replacement with errors cannot be confirmed", async ({ page, ringside }) => {
  await ringside.openAndShipOrder();
  await ringside.openExplorerItem("Kinds", "Product");
  await ringside.getButton("Add row").click();
  const newProduct = { id: "50", name: "Yuzu", price: "5", unitsInStock: "1", reorderLevel: "1" };
  for (const [name, value] of Object.entries({ ...newProduct, supplierId: "redbush" }))
    await page.getByRole("dialog").getByLabel(name, { exact: true }).fill(value);
  await ringside.getButton("Add").click();
  await ringside.applyPreview();

  const invalidFiles = [
    [PRODUCTS_CSV.replace("Sencha,mistvale", "Sencha,nobody"), /nobody.*products \(1\)\.csv:5/],
    [PRODUCTS_CSV.replace("12.40", "cheap"), /cheap.*products \(1\)\.csv:5/],
    [PRODUCTS_CSV.replace(/^46,.*\n/m, ""), /Product "?46.*products \(1\)\.csv/],
    [`${PRODUCTS_CSV}50,Genmaicha,mistvale,9.00,3,0,1\n`, /Product "?50.*products \(1\)\.csv:11/],
  ] as const;
  for (const [productsCsv, expectedError] of invalidFiles) {
    const dialog = await reviewReplacement(ringside, productsCsv);
    await expect(dialog.getByRole("region", { name: "Errors" })).toContainText(expectedError);
    await expect(ringside.getButton("Replace")).toBeDisabled();
    await ringside.getButton("Cancel").click();
  }
  await expect(page.getByText("10 objects")).toBeVisible();
});

test("RULE-20: History lists deployments between Acts, and earlier positions keep their values", async ({
  page,
  ringside,
}) => {
  await ringside.openAndShipOrder();
  const historyRows = await getHistoryRows(ringside);
  await replaceProducts(ringside, RENAMED_PRODUCTS_CSV);
  await expect(historyRows).toHaveText([/pending1 changed/, /ship-order/, /Deployment 1/]);
  await historyRows.first().click();
  await expect(page.getByRole("dialog")).toContainText("nameEarl GreyLady Grey");
  await page.keyboard.press("Escape");

  const nameCell = await getCell(page, "46", "name");
  await ringside.getButton("As of now").click();
  await page.getByRole("button", { name: "After ship-order" }).click();
  await expect(nameCell).toHaveText("Earl Grey");
  await ringside.getButton("Now").click();
  await expect(nameCell).toHaveText("Lady Grey");
  await page.keyboard.press("Escape");

  await ringside.previewAction("ship-order", { orderId: "1046" });
  await ringside.applyPreview();
  await getRow(page, "46").getByRole("button", { name: "46", exact: true }).click();
  await expect(ringside.getRegion("Changes to this object")).toContainText(/unitsInStock9592/);

  // A code edit is deployed with the next Act, but changes no objects.
  await ringside.openExplorerItem("Functions", "ship-order");
  await ringside.setCode(
    `// edited\n${readFileSync("examples/shop/functions/ship-order.ts", "utf8")}`,
  );
  await historyRows.first().getByRole("button", { name: "Revert" }).click();
  await ringside.applyPreview();
  const actRows = [/history\.revert/, /ship-order/];
  await expect(historyRows).toHaveText([
    ...actRows,
    /Deployment 21 changed/,
    /ship-order/,
    /Deployment 1/,
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Deployment 2" }).click();
  await expect(page.getByRole("dialog", { name: "Deployment 2" })).toContainText(
    "nameEarl GreyLady Grey",
  );
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await replaceProducts(ringside, PRODUCTS_CSV);
  await expect(historyRows.first()).toContainText("pending");
  await ringside.openExplorerItem("Files", "ringside.yaml");
  await expect(ringside.editor).toContainText("kinds");
  const manifest = readFileSync("examples/shop/ringside.yaml", "utf8");
  await ringside.setCode(
    manifest.replace('["*.read", Product.update', "[Product.read, Supplier.read, Product.update"),
  );
  await ringside.selectPrincipal("buyer");
  await expect(ringside.getRegion("History")).toContainText("Nothing has been applied yet");
});

test("a large deployment renders only its visible edits, and History says that it is truncated", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  const newRows = Array.from({ length: 5000 }, (_, index) => `p${index},Tea,redbush,1.00,1,0,0\n`);
  const dialog = await reviewReplacement(ringside, PRODUCTS_CSV + newRows.join(""));
  await expect(dialog.getByRole("region", { name: "Edit-set" })).toContainText(
    /^Product5,000 created/,
  );
  expect(await dialog.getByRole("listitem").count()).toBeLessThan(30);
  await ringside.getButton("Replace").click();
  await ringside.previewAction();
  await ringside.applyPreview();
  await (await getHistoryRows(ringside)).last().click();
  await expect(page.getByRole("dialog")).toContainText(/Only the first 1,000 of 5,0\d\d edits/);
});

test("deployments reach a second tab, a link, a zip, a duplicate and the trash, and a reset clears them", async ({
  browser,
  context,
  page,
  ringside,
}) => {
  test.slow();
  const expectHistory = async (ringsidePage: RingsidePage): Promise<void> => {
    await expect(await getHistoryRows(ringsidePage)).toHaveText([
      /pending1 changed/,
      /ship-order/,
      /Deployment 21 changed/,
      /ship-order/,
      /Deployment 1/,
    ]);
    await ringsidePage.openExplorerItem("Kinds", "Product");
    await expect(ringsidePage.page.getByRole("grid")).toContainText(/Matcha.*Lady Grey/);
  };
  const reloadAfter = (triggerLoad: () => Promise<void>): Promise<unknown> =>
    Promise.all([page.waitForEvent("load"), triggerLoad()]);

  await ringside.openAndShipOrder();
  const otherTab = new RingsidePage(await context.newPage());
  await otherTab.open(page.url());
  await otherTab.showPane("History");
  await replaceProducts(ringside, RENAMED_PRODUCTS_CSV);
  await ringside.previewAction("ship-order", { orderId: "1046" });
  await ringside.applyPreview();
  await replaceProducts(ringside, RENAMED_PRODUCTS_CSV.replace("Sencha", "Matcha"));
  await expectHistory(otherTab);
  await otherTab.page.close();

  const receiver = new RingsidePage(await browser.newPage());
  await receiver.open(await ringside.createShareLink());
  await expectHistory(receiver);
  await receiver.page.close();

  const zipPath = await ringside.captureDownload(() =>
    ringside.selectWorkspaceMenuItem("Export as zip"),
  );
  await reloadAfter(() => ringside.selectWorkspaceMenuItem("Duplicate"));
  await expectHistory(ringside);

  await ringside.selectWorkspaceMenuItem("Reset the data");
  await reloadAfter(() => ringside.getButton("Reset").click());
  await expect(await ringside.showPane("History")).toContainText("Nothing has been applied yet");
  await expect(await getCell(page, "44", "name")).toHaveText("Matcha");
  await expect(await getCell(page, "46", "unitsInStock")).toHaveText("95");

  await ringside.selectWorkspaceMenuItem("Examples and workspaces");
  await page.getByRole("list", { name: "Trash" }).getByRole("button", { name: "Restore" }).click();
  await reloadAfter(() =>
    page.getByRole("list", { name: "Your workspaces" }).getByText("before a reset").click(),
  );
  await expectHistory(ringside);

  await reloadAfter(() => page.getByLabel("Open zip").setInputFiles(zipPath));
  await expectHistory(ringside);
});
