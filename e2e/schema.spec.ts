import { expect, expectAccessible, test, type RingsidePage } from "./support/index.ts";

async function openKindEditor(ringsidePage: RingsidePage, kind: string): Promise<void> {
  await ringsidePage.page.getByRole("navigation").getByRole("button", { name: "Schema" }).click();
  await ringsidePage.getButton(`Edit ${kind}`).click();
}

async function submitDialog(ringsidePage: RingsidePage, buttonName: string): Promise<void> {
  const dialog = ringsidePage.page.getByRole("dialog");
  await dialog.getByRole("button", { name: buttonName, exact: true }).click();
  await expect(dialog).toBeHidden();
}

test("renaming a prop and its kind preserves applied edits, and earlier Acts still replay", async ({
  page,
  ringside,
}) => {
  await ringside.openAndShipOrder();

  await openKindEditor(ringside, "Product");
  await ringside.getRegion("Props").getByRole("button", { name: "unitsInStock" }).click();
  const nameInput = page.getByRole("dialog").getByLabel("Name", { exact: true });
  await nameInput.fill("price");
  await ringside.getButton("Change").click();
  await expect(ringside.getAlert("The name price is in use")).toBeVisible();
  await expectAccessible(page);
  await nameInput.fill("onHand");
  await submitDialog(ringside, "Change");
  await expect(ringside.getRegion("Derived props")).toContainText(
    "self.onHand + self.unitsOnOrder",
  );
  await ringside.getButton("Rename").click();
  await nameInput.fill("Tea");
  await submitDialog(ringside, "Rename");

  await page.reload();
  await expect(page.getByRole("main")).toBeVisible();
  await ringside.openExplorerItem("Kinds", "Tea");
  await expect(page.getByRole("row", { name: "Earl Grey" })).toContainText("92");
  await ringside.previewAction("ship-order", { orderId: "1046" });
  await expect(ringside.getRegion("Edit-set")).toContainText("onHand");
  const historyPane = await ringside.showPane("History");
  await historyPane.getByRole("button", { name: "Replay" }).click();
  await expect(ringside.getRegion("Result")).toContainText("Replayed with the same result");
});

test("forms add a decimal, a derived prop with its sample, a unique rule and a validation", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await openKindEditor(ringside, "Product");
  const dialog = page.getByRole("dialog");
  await ringside.getButton("Add a prop").click();
  await dialog.getByLabel("Name", { exact: true }).fill("tax");
  await dialog.getByLabel("Type").selectOption("enum");
  await dialog.getByLabel("Values").fill("North, East\nSouth");
  await expect(dialog.getByLabel("Default").locator("option")).toHaveText([
    "none",
    "North, East",
    "South",
  ]);
  await dialog.getByLabel("Type").selectOption("decimal");
  await dialog.getByLabel("Optional").uncheck();
  await expect(dialog).toContainText("give it a default");
  await dialog.getByLabel("Default").fill("0.25");
  await submitDialog(ringside, "Add");

  await ringside.getButton("Open its table").click();
  await ringside.getButton("Add a derived column").click();
  await dialog.getByLabel("Name", { exact: true }).fill("gross");
  await dialog.getByLabel("Expression").fill("self.price + self.tax");
  await expect(dialog.getByRole("row", { name: "Assam Breakfast" })).toContainText("8.75");
  await expect(dialog.getByLabel("Type")).toHaveValue("decimal");
  await expectAccessible(page);
  await submitDialog(ringside, "Add");
  await expect(page.getByRole("columnheader", { name: "gross" })).toBeInViewport();

  await ringside.getButton("Edit the kind").click();
  await ringside.getButton("Make a prop unique").click();
  await page.getByRole("menuitem", { name: "supplierId" }).click();
  const problemsPane = await ringside.showPane("Problems");
  await expect(problemsPane).toContainText("highfield");
  await ringside.getButton("Together with").click();
  await page.getByRole("menuitem", { name: "name" }).click();
  await expect(problemsPane).not.toContainText("highfield");

  await ringside.getButton("Add a rule").click();
  await page.getByLabel("Require", { exact: true }).fill("self.unitsOnOrder < 40");
  await page.getByLabel("Otherwise refuse with").fill("Too much on order");
  await expectAccessible(page);
  await ringside.previewAction("restock", { supplierId: "highfield" });
  await expect(ringside.getRegion("Result")).toContainText("Too much on order");
});

test("dragging from one kind to another links them", async ({ page, ringside }) => {
  await ringside.open();
  await page.getByRole("navigation").getByRole("button", { name: "Schema" }).click();
  const getKindNode = (kind: string) =>
    ringside.getRegion("Schema").getByRole("group", { name: kind, exact: true });
  await expect(getKindNode("Order")).toContainText("Customer id");
  await expectAccessible(page);
  await getKindNode("Customer").getByTitle("Drag to another kind").hover();
  await page.mouse.down();
  const { x, y, width, height } = (await getKindNode("Supplier").boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await expect(page.getByLabel("Inverse link")).toHaveValue("customers");
  await page.getByLabel("Prop that holds the Supplier id").selectOption("name");
  await expect(page.getByRole("dialog", { name: "Customer.name" })).toBeVisible();
  await page.getByLabel("Prop that holds the Supplier id").selectOption("a new prop");
  await submitDialog(ringside, "Add");
  await expect(getKindNode("Customer")).toContainText("Supplier id?");
});

test("the authority grid shows a missing grant, and forms add the required grants to a new role", async ({
  page,
  ringside,
}) => {
  await ringside.open();
  await ringside.createItem("role", "support");
  await ringside.getButton("Add an export").click();
  await page.getByRole("combobox", { name: "Add an export" }).fill("cancel");
  await page.getByRole("option", { name: "cancel-order" }).last().click();
  await ringside.getButton("Add a grant").click();
  await page.getByRole("combobox", { name: "Add a grant" }).fill("*.read");
  await page.getByRole("option", { name: "*.read" }).click();
  await ringside.getButton("Add a principal").click();
  await page.getByRole("dialog").getByLabel("Name").fill("desk");
  await ringside.getButton("Add an attribute").click();
  await page.getByLabel("Attribute 1", { exact: true }).fill("site");
  await page.getByLabel("Value of attribute 1").fill("south");
  await expectAccessible(page);
  await submitDialog(ringside, "Add");

  await ringside.getButton("Compare the roles").click();
  await ringside.getButton("support, cancel-order: lacks Order.update +2").click();
  await expectAccessible(page);
  await ringside.getButton("Grant all 3").click();
  await submitDialog(ringside, "Done");
  await expect(ringside.getButton("support, cancel-order: yes")).toBeVisible();
  await expectAccessible(page);

  await ringside.openExplorerItem("Roles", "support");
  const grant = page.getByRole("group", { name: "Grant Order.update" });
  await grant.getByRole("button", { name: "Order.update" }).click();
  await grant.getByLabel("Only where").fill("before.warehouse == self.warehouse");
  await expect(grant).toContainText("self cannot be combined with before");
  await grant.getByLabel("Only where").fill("before.warehouse == principal.attrs.site");
  await grant.getByLabel("Only some props").check();
  await grant.getByLabel("status").check();
  await grant.getByLabel("Otherwise deny with").fill("Not your site");
  await expectAccessible(page);
  await ringside.selectPrincipal("desk");
  await ringside.previewAction("cancel-order", { orderId: "1042" });
  await expect(ringside.getRegion("Result")).toContainText("Not your site");
  await ringside.previewAction("cancel-order", { orderId: "1044" });
  await expect(ringside.getButton("Apply")).toBeEnabled();
});
