import type { Route } from "@playwright/test";
import { expect, expectAccessible, test } from "./support/index.ts";

const buildShipOrderSource = (body: string): string => `import { sys, type Fn } from "ringside:sdk";
const run: Fn<"ship-order"> = async ({ orderId }, caps) => {
  ${body}
  return { tracking: orderId };
};
export default run;
`;

test(
  "RULE-2: a Function does not compile without its capability, and a quick fix restores it",
  { tag: "@smoke" },
  async ({ page, ringside }) => {
    await ringside.open();
    await ringside.getButton("Remove Product.update").click();
    await expect(page.locator(".squiggly-error")).toBeVisible();
    await ringside.previewAction();
    await expect(ringside.getRegion("Result")).toContainText("invalid");

    await ringside.getButton("Add Product.update").first().click();
    await expect(page.locator(".squiggly-error")).toBeHidden();
    await ringside.previewAction();
    await expect(ringside.getButton("Apply")).toBeEnabled();
  },
);

test("RULE-3: a cast passes the type check and is denied at run time, even inside try", async ({
  ringside,
}) => {
  await ringside.open();
  await ringside.setCode(
    buildShipOrderSource(`try { sys.Customer.delete(caps as any, "acme"); } catch {}`),
  );
  await ringside.previewAction();
  await expect(ringside.getRegion("Result")).toContainText("denied");
  await expect(ringside.getRegion("Result")).toContainText("Customer.delete");
});

test("code completes from the SDK, even if typed before TypeScript has loaded, and YAML from its schema", async ({
  page,
  context,
  ringside,
}) => {
  let releaseWorkerRequest: () => void;
  const typingFinished = new Promise<void>((resolve) => (releaseWorkerRequest = resolve));
  await context.route("**/typescript.worker-*.js", (route) =>
    typingFinished.then(() => route.continue()),
  );
  await ringside.open();
  await ringside.setCode(`import { sys } from "ringside:sdk";\n`);
  await page.keyboard.type("sys.Sup");
  releaseWorkerRequest();
  await expect(page.locator(".suggest-widget")).toContainText("Supplier", { timeout: 60_000 });

  await ringside.openExplorerItem("Files", "ringside.yaml");
  await ringside.editor.click();
  await page.keyboard.press("ControlOrMeta+End");
  // Type the rest of the word while the completions for the first letter are still loading.
  const routePromise = new Promise<Route>(
    (resolve) => void page.route("**/assets/*.js", resolve, { times: 1 }),
  );
  await page.keyboard.type("l");
  const pendingRoute = await routePromise;
  await page.keyboard.type("im");
  await pendingRoute.continue();
  await expect(page.locator(".suggest-widget")).toContainText("limits");
});

test("an unused capability is marked, and an error links to its source line", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.setCode(
    buildShipOrderSource(`if (sys.Order.get(caps, orderId)) throw new Error("<b>no</b>");`),
  );
  const capabilityItems = page.getByRole("list", { name: "Capabilities" }).getByRole("listitem");
  await expect(capabilityItems.filter({ hasText: "carrier.book" })).toContainText("unused");
  await expect(capabilityItems.filter({ hasText: "Order.read" })).not.toContainText("unused");
  await ringside.openExplorerItem("Kinds", "Order");
  await ringside.previewAction();
  await expect(ringside.getRegion("Result")).toContainText("<b>no</b>");
  await ringside
    .getRegion("Result")
    .getByRole("button", { name: "functions/ship-order.ts:3" })
    .click();
  await expect(page.locator(".active-line-number")).toHaveText("3");
});

test("Stop and the steps limit each terminate an infinite loop, and the next Act succeeds", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.setCode(
    buildShipOrderSource(
      `while (orderId === "1042") "x".repeat(1e5);\n  while (orderId === "1043");`,
    ),
  );
  await ringside.previewAction("ship-order", { orderId: "1046" });
  await page.getByLabel("orderId").fill("1042");
  await page.keyboard.press("ControlOrMeta+Enter");
  await ringside.getButton("Stop").click();
  await expect(ringside.getRegion("Result")).toContainText("stopped");

  await ringside.getButton("Settings").click();
  await page.getByLabel("steps").fill("1,000");
  await page.keyboard.press("Escape");
  await ringside.previewAction("ship-order", { orderId: "1043" });
  await expect(ringside.getRegion("Result")).toContainText("The steps limit was reached");
  await ringside.previewAction("ship-order", { orderId: "1046" });
  await expect(ringside.getRegion("Returned")).toContainText("1046");
});

test("the ceiling denies what the Function declares, also after a reload", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.getButton("Settings").click();
  await page.getByRole("radio", { name: "Capabilities" }).click();
  await page.getByRole("group", { name: "carrier" }).getByLabel("book").uncheck();
  await page.reload();
  await ringside.previewAction();
  await expect(ringside.getRegion("Result")).toContainText("denied");
  await expect(ringside.getRegion("Result")).toContainText("carrier.book");
});

test("a Function is created, given an input, renamed, deleted and restored without editing YAML", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.createItem("Function", "greet");
  await expect(page.getByRole("textbox", { name: "functions/greet.ts" })).toBeFocused();
  await ringside.getButton("Input and output").click();
  await ringside.getRegion("Input").getByRole("button", { name: "Add input" }).click();
  await page
    .getByRole("menuitem", { name: /text|string/i })
    .first()
    .click();
  await ringside.setCode(`import type { Fn } from "ringside:sdk";
const run: Fn<"greet"> = (input) => console.log(input.value);
export default run;`);
  await ringside.getRegion("Input").getByLabel("Name").fill("who");
  await page.keyboard.press("Enter");
  await expect(ringside.editor).toContainText("input.who");
  const input = ringside.getRegion("Run").getByRole("textbox", { name: "who" });
  await input.fill("Ada");
  await expectAccessible(page);
  await ringside.previewAction();
  await expect(ringside.getRegion("Logs")).toContainText("Ada");

  const functionList = page.getByRole("list", { name: "Functions" });
  const selectContextMenuItem = async (name: string, itemName: string): Promise<void> => {
    await functionList.getByRole("button", { name }).click({ button: "right" });
    await page.getByRole("menuitem", { name: itemName }).click();
  };
  await selectContextMenuItem("greet", "Rename");
  await page.getByRole("dialog").getByLabel("Name").fill("hail");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await ringside.previewAction();
  await expect(ringside.getButton("Apply")).toBeEnabled();

  await selectContextMenuItem("hail", "Delete");
  await expect(functionList).not.toContainText("hail");
  await ringside.getButton("Undo").click();
  await ringside.previewAction("greet");
  await expect(ringside.getRegion("Logs")).toContainText("Ada");
});

test("a validation added in the form refuses with its custom message", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.getButton("Edit its validations").click();
  await ringside.getButton("Add a rule").click();
  const validationGroup = page.getByRole("group", { name: "Validation 3" });
  await validationGroup.getByLabel("Require").fill("input.order.total > 1000");
  await validationGroup.getByLabel("Otherwise refuse with").fill("Too small to ship");
  await ringside.previewAction();
  await expect(ringside.getRegion("Result")).toContainText("Too small to ship");
  await expectAccessible(page);
});

test("an incomplete manifest is reported as a problem, and the explorer is unchanged", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.openExplorerItem("Files", "ringside.yaml");
  await ringside.editor.click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("limits");
  await expect(await ringside.showPane("Problems")).toContainText("ringside.yaml:");
  await expect(page.getByRole("list", { name: "Kinds" })).toContainText("OrderLine");
  await expectAccessible(page);
  await ringside.getButton("New test").click();
  await page.getByRole("dialog").waitFor();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await ringside.previewAction();
  await expect(ringside.getRegion("Result")).toContainText("invalid");
});
