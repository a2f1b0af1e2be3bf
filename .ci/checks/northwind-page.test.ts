import { chromium, expect as expectOnPage } from "@playwright/test";
import { onTestFinished, test } from "vitest";
import { chromiumOptions } from "../../build/browser";
import { RingsidePage } from "../../e2e/support/ringside-page";
import { serveSite } from "../../e2e/support/site";
import { copyExternalWorkspace } from "./external-workspace";

const expectWithTimeout = expectOnPage.configure({ timeout: 60_000 });

test("in the page, Northwind ships an order only once, and fails to compile when a capability is removed", async () => {
  const [siteServer, browser] = [await serveSite(), await chromium.launch(chromiumOptions)];
  onTestFinished(async () => {
    await browser.close();
    siteServer.close();
  });
  const page = await browser.newPage({ baseURL: siteServer.url, serviceWorkers: "block" });
  const ringsidePage = new RingsidePage(page);
  const resultRegion = ringsidePage.getRegion("Result");
  await ringsidePage.open();
  await ringsidePage.openDirectory(copyExternalWorkspace("northwind"));

  await ringsidePage.previewAction("ship-order", { orderId: "11019" });
  await expectWithTimeout(resultRegion).toContainText("3 edits · 1 Call");
  await expectWithTimeout(ringsidePage.getRegion("Edit-set")).toContainText(
    /Product 46.*95.*92.*Product 49.*10.*8.*TRK-11019/,
  );
  await ringsidePage.applyPreview();

  await page.reload();
  await ringsidePage.openExplorerItem("Kinds", "Product");
  await page.getByPlaceholder("Search", { exact: true }).fill("Spegesild");
  await expectWithTimeout(page.getByRole("row").filter({ hasText: "Spegesild" })).toContainText(
    "92",
  );
  await (await ringsidePage.showPane("History")).getByRole("button", { name: "Replay" }).click();
  await expectWithTimeout(resultRegion).toContainText("Replayed with the same result");
  await ringsidePage.previewAction();
  await expectWithTimeout(resultRegion).toContainText("Order 11019 has already shipped");

  await ringsidePage.openExplorerItem("Functions", "ship-order");
  await ringsidePage.getButton("Remove Product.update").click();
  await expectWithTimeout(await ringsidePage.showPane("Problems")).toContainText(
    "requires Product.update",
  );
});
