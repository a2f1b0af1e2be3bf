import { readFileSync } from "node:fs";
import { chromium, expect as expectOnPage } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { chromiumOptions } from "../../build/browser";
import { CanvasPage } from "../../e2e/canvas/canvas-page";
import { RingsidePage } from "../../e2e/support/ringside-page";
import { serveSite } from "../../e2e/support/site";
import { copyExternalWorkspace } from "./external-workspace";

const expectWithTimeout = expectOnPage.configure({ timeout: 60_000 });

test("Northwind's recipes open, edit, run and convert on the canvas", async () => {
  const [siteServer, browser] = [await serveSite(), await chromium.launch(chromiumOptions)];
  onTestFinished(async () => {
    await browser.close();
    siteServer.close();
  });
  const directory = copyExternalWorkspace("northwind");
  const page = await browser.newPage({ baseURL: siteServer.url, serviceWorkers: "block" });
  const ringsidePage = new RingsidePage(page);
  const canvas = new CanvasPage(ringsidePage);
  await ringsidePage.open();
  await ringsidePage.openDirectory(directory);

  const recipes = [
    {
      name: "restock",
      input: {},
      loopStepPath: "steps.2",
      loopVariable: "product",
      expectedEditText: "Product",
    },
    {
      name: "cancel-order",
      input: { orderId: "11019" },
      loopStepPath: "steps.1",
      loopVariable: "line",
      expectedEditText: "Order 11019",
    },
  ];
  for (const { name, input, loopStepPath, loopVariable, expectedEditText } of recipes) {
    await ringsidePage.openExplorerItem("Recipes", name);
    await canvas.selectCard(loopStepPath);
    await canvas.getField("Item name").fill("each");
    await canvas.pressKeys("Enter");
    const originalText = readFileSync(`${directory}/recipes/${name}.yaml`, "utf8");
    expect(await canvas.readYaml()).toBe(
      originalText.replaceAll(new RegExp(`\\b${loopVariable}\\b`, "g"), "each"),
    );

    await ringsidePage.previewAction(name, input);
    await expectWithTimeout(ringsidePage.getRegion("Edit-set")).toContainText(expectedEditText);
    await expectWithTimeout(canvas.getCard(loopStepPath)).toContainText("iteration 1 of");
    await canvas.getButton("Convert to Function").click();
    await page.getByLabel("Keep the recipe's file").uncheck();
    await ringsidePage.getButton("Convert").click();
    await expectWithTimeout(ringsidePage.editor).toContainText("ringside:sdk");
  }

  const testsPane = await ringsidePage.showPane("Tests");
  await testsPane.getByRole("button", { name: "Run all" }).first().click();
  await expectWithTimeout(testsPane).toContainText("6 passed");
}, 300_000);
