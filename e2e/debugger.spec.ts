import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, RingsidePage, test } from "./support/index.ts";

const SHIP_ORDER_SOURCE = readFileSync("examples/shop/functions/ship-order.ts", "utf8");

const getEventRow = (page: Page, text: string | RegExp) =>
  page.getByRole("listbox", { name: "Events" }).getByRole("option").filter({ hasText: text });

/** Returns the text of the line that the editor highlights. */
function getSelectedLineText(page: Page): Promise<string | undefined> {
  return page.evaluate(() => {
    const selectedLineTop = document
      .querySelector(".code-selected-line")
      ?.getBoundingClientRect().top;
    const lines = [...document.querySelectorAll(".view-line")];
    return lines
      .find((line) => line.getBoundingClientRect().top === selectedLineTop)
      ?.textContent.replaceAll("\u00a0", " ");
  });
}

/**
 * Clicks `buttonName` until `isAtTarget` returns true, and waits for the position to change after
 * each click.
 */
async function stepUntil(
  ringsidePage: RingsidePage,
  buttonName: string,
  isAtTarget: () => Promise<boolean>,
): Promise<void> {
  const position = ringsidePage.page.getByLabel("Position");
  while (!(await isAtTarget())) {
    const initialPositionText = await position.innerText();
    await ringsidePage.getButton(buttonName).click();
    await expect(position).not.toHaveText(initialPositionText);
  }
}

async function selectResultMenuItem(ringsidePage: RingsidePage, itemName: string): Promise<void> {
  await ringsidePage.getButton("More for this run").click();
  await ringsidePage.page.getByRole("menuitem", { name: itemName }).click();
}

test(
  "the selected event determines the highlighted line, the partial edit-set and the details",
  { tag: "@smoke" },
  async ({ page, ringside }) => {
    await ringside.open();
    await ringside.previewAction();
    const editSetRegion = ringside.getRegion("Edit-set");
    await getEventRow(page, "update Product 46").click();
    await expect(ringside.getRegion("Details")).toContainText("unitsInStock");
    await expect(editSetRegion).toContainText("Product 46");
    await expect(editSetRegion).not.toContainText("Order 1042");
    await expect.poll(() => getSelectedLineText(page)).toContain("sys.Product.update");

    await ringside.getButton("Step back").click();
    await expect(editSetRegion).not.toContainText("Product 46");
    await ringside.getButton("Step forward").click();
    await expect(editSetRegion).toContainText("Product 46");

    await page.getByLabel("Search the events").fill("GB-1042");
    await expect(getEventRow(page, /./)).toHaveText([/carrier\.book/, /update Order 1042/, /ok/]);
    await ringside.getButton("Play").click();
    await expect(getEventRow(page, /^ok/)).toHaveAttribute("aria-selected", "true");
    await expect(editSetRegion).toContainText("GB-1042");

    await page.getByLabel("Search the events").clear();
    await ringside.getButton("Filter").click();
    await page.getByRole("checkbox", { name: "Reads" }).uncheck();
    await expect(getEventRow(page, /^read/)).toHaveCount(0);
    await expectAccessible(page);
  },
);

test("stepping backward through confirm-root-cause shrinks a variable and the diff", async ({
  page,
  ringside,
}) => {
  await ringside.open("./?example=network");
  await ringside.previewAction("confirm-root-cause", { suspect: "harbour" });
  const [editSetRegion, variablesRegion] = [
    ringside.getRegion("Edit-set"),
    ringside.getRegion("Variables"),
  ];
  const explainedVariable = variablesRegion.getByRole("button", { name: /^explained/ });
  await getEventRow(page, "update Alarm A7").click();
  await page.getByRole("radio", { name: "Lines" }).click();
  await expect(explainedVariable).toContainText("A6");
  await expect(editSetRegion).toContainText("Alarm A6");
  await expect.poll(() => getSelectedLineText(page)).toContain("sys.Alarm.update");
  await expectAccessible(page);

  await ringside.editor.getByText("sys.Alarm.update").first().click();
  await page.keyboard.press("F9");
  await ringside.getButton("Run back to a breakpoint").click();
  await expect(explainedVariable).toHaveText(/"A2", "A3", "A5" ?\]$/);
  await expect(editSetRegion).not.toContainText("Alarm A6");

  await stepUntil(
    ringside,
    "Step back",
    async () => !(await explainedVariable.innerText()).includes("A5"),
  );
  await expect(editSetRegion).toContainText("Alarm A5");
  await ringside.getButton("Step back").click();
  await expect(editSetRegion).not.toContainText("Alarm A5");

  await ringside.getButton("To the start").click();
  await expect(page.getByLabel("Position")).toHaveText(/^1 \//);
  await stepUntil(ringside, "Step forward", async () =>
    (await ringside.getRegion("Call stack").innerText()).includes("reachable.ts"),
  );
  await expect(ringside.getRegion("Call stack").getByRole("listitem")).toHaveCount(2);
  await ringside.getButton("Step out of this function").click();
  await expect(ringside.getRegion("Call stack").getByRole("listitem")).toHaveCount(1);
});

test("a recipe's steps are on the timeline, with their iterations and values", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.previewAction("restock", { supplierId: "highfield" });
  await getEventRow(page, "run reorder-quantity").first().click();
  await expect(ringside.getRegion("Details")).toContainText("with.productId");
  await expect(getEventRow(page, "run reorder-quantity").first()).toContainText("iteration 1");
  await expect(ringside.getRegion("Canvas")).toBeVisible();
});

test("a fork shows the new edit-set beside the recorded one, and cannot be applied", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.previewAction();
  await getEventRow(page, "carrier.book").click();
  await ringside.getButton("Fork…").click();
  await page.getByRole("radio", { name: "Fails" }).click();
  await ringside.getButton("Run the fork").click();
  await expect(ringside.getRegion("In the fork")).toContainText("Service Unavailable");

  await page.getByRole("radio", { name: "Succeeds" }).click();
  await page.getByRole("dialog").getByLabel("tracking").fill("FORKED");
  await ringside.getButton("Run the fork").click();
  await expect(ringside.getRegion("As recorded")).toContainText("GB-1042");
  await expect(ringside.getRegion("In the fork")).toContainText("FORKED");
  await expect(ringside.getRegion("In the fork")).not.toContainText("Product");
  await expectAccessible(page);

  await ringside.getButton("Step through the fork").click();
  await expect(ringside.getButton("Apply")).toBeDisabled();
  await getEventRow(page, /^ok/).click();
  await page.getByRole("radio", { name: "Lines" }).click();
  await expect(ringside.getRegion("Variables")).toContainText("FORKED");
});

test("after a code edit, a backtest lists the differences, and replay uses the recorded code", async ({
  page,
  ringside,
}) => {
  await ringside.openAndShipOrder();
  await selectResultMenuItem(ringside, "Backtest");
  await expect(page.getByRole("dialog")).toContainText("1 Act would end the same");
  await page.keyboard.press("Escape");

  await ringside.setCode(SHIP_ORDER_SOURCE.replace("- line.quantity", "- 2 * line.quantity"));
  await selectResultMenuItem(ringside, "Backtest");
  await expect(page.getByRole("dialog")).toContainText("1 of 1 Act would end differently");
  await expect(ringside.getRegion("As recorded")).toContainText("9592");
  await expect(ringside.getRegion("On the current code")).toContainText("9589");
  await expectAccessible(page);
  await ringside.getButton("Step through").click();
  await getEventRow(page, "95 → 89").click();
  await page.getByRole("radio", { name: "Lines" }).click();
  await expect(ringside.getRegion("Variables")).toContainText("left: 89");

  await (await ringside.showPane("History")).getByRole("button", { name: "Replay" }).click();
  await ringside.showPane("Timeline");
  await getEventRow(page, "95 → 92").click();
  await expect(ringside.editor).toContainText("- line.quantity");
});

test("an Act is saved as a test, which passes until the code changes; a stopped Act is traced on request", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.previewAction();
  await selectResultMenuItem(ringside, "Save as test");
  await page.getByRole("dialog").getByLabel("Name").fill("Ships to Britain");
  await expectAccessible(page);
  await ringside.getButton("Save test").click();
  const testsRegion = ringside.getRegion("Tests");
  await expect(testsRegion).toContainText("1 passed");
  await expect(page.getByRole("main")).toContainText("GB-1042");

  await ringside.openExplorerItem("Functions", "ship-order");
  await ringside.setCode(SHIP_ORDER_SOURCE.replace("- line.quantity", "- 2 * line.quantity"));
  await expect(testsRegion).toContainText("The workspace has changed since");
  await ringside.getButton("Run all").click();
  await expect(testsRegion).toContainText("5 passed3 failed");
  await expectAccessible(page);

  await ringside.getButton("Step through this test").first().click();
  await expect(getEventRow(page, /^refused/)).toContainText("short");

  await ringside.openExplorerItem("Functions", "ship-order");
  await ringside.setCode(SHIP_ORDER_SOURCE.replace("return {", "while (orderId);\n  return {"));
  await ringside.getButton("Preview").click();
  await ringside.getButton("Stop").click();
  await ringside.getButton("Trace it").click();
  await expect(page.getByRole("button", { name: "Trace it", disabled: false })).toBeHidden();
});

test("an exported record replays in another browser's workspace, and a truncated one reports a JSON error", async ({
  ringside,
  browser,
  baseURL,
}) => {
  await ringside.open();
  await ringside.previewAction();
  const downloadPath = await ringside.captureDownload(() =>
    selectResultMenuItem(ringside, "Export record"),
  );
  const downloadedBytes = readFileSync(downloadPath);

  const otherPage = new RingsidePage(await (await browser.newContext({ baseURL })).newPage());
  await otherPage.open("./?example=network");
  await otherPage.getButton("Import a record").click();
  const uploadRecordFile = (bytes: Buffer) =>
    otherPage.page
      .getByLabel("Record file")
      .setInputFiles({ name: "act.json", mimeType: "application/json", buffer: bytes });
  await uploadRecordFile(downloadedBytes.subarray(0, 100));
  await expect(otherPage.page.getByRole("dialog")).toContainText("JSON");
  await expect(otherPage.getButton("Replay")).toBeDisabled();
  await uploadRecordFile(downloadedBytes);
  await expectAccessible(otherPage.page);
  await otherPage.getButton("Replay").click();
  await expect(otherPage.getRegion("Edit-set")).toContainText("GB-1042");
  await getEventRow(otherPage.page, "update Product 46").click();
  await expect.poll(() => getSelectedLineText(otherPage.page)).toContain("sys.Product.update");
  await otherPage.page.getByRole("radio", { name: "Lines" }).click();
  await expect(otherPage.getRegion("Variables")).toContainText("Earl Grey");
  await otherPage.page.context().close();
});
