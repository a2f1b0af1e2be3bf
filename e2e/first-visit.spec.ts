import { CanvasPage } from "./canvas/canvas-page.ts";
import { expect, expectAccessible, test } from "./support/index.ts";

test("in an empty workspace, a CSV file is imported and a recipe is built that raises its prices", async ({
  page,
  ringside,
}) => {
  await ringside.open("./?example=empty");
  await expectAccessible(page);
  await ringside.getButton("Choose files").click();
  await page
    .getByRole("dialog")
    .locator("input[type=file]")
    .setInputFiles({
      name: "teas.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("id,name,price\na,Assam,7.75\nb,Sencha,12.00"),
    });
  await page.getByRole("button", { name: /^Import 1/ }).click();
  await ringside.createItem("recipe", "Raise prices");

  const canvas = new CanvasPage(ringside);
  await canvas.dragFromPalette("For each", "steps.0");
  await canvas.pickData("List", "Tea");
  await canvas.dragFromPalette("Update Tea", "steps.0.steps.0");
  await canvas.getButton("Change a prop").click();
  await page.getByRole("menuitem", { name: "price" }).click();
  await canvas.pickData("price", "Expand tea", "tea.price");
  await canvas.pickData("price", "×");
  await page.getByLabel("Search the data").fill("1.1");
  await ringside.getButton("1.1").click();
  await canvas.pickData("price", "round");
  await ringside.previewAction("raise-prices");
  await expect(ringside.getRegion("Edit-set").getByRole("insertion")).toHaveText(["8.53", "13.20"]);
});

test("a new kind's name is normalized, and its editor opens at the props", async ({
  page,
  ringside,
}) => {
  await ringside.open("./?example=empty");
  await ringside.getButton("Create a kind").click();
  await page.getByRole("dialog").getByLabel("Name").fill("library book");
  await expect(page.getByText("It will be named LibraryBook.")).toBeVisible();
  await ringside.getButton("Create").click();
  await ringside.getRegion("Props").getByRole("button", { name: /^Add/ }).click();
  await page.getByRole("dialog").getByLabel("Name", { exact: true }).fill("Due date");
  await ringside.getButton("Add").click();
  await expect(ringside.getRegion("Props")).toContainText("dueDate");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true });

  test("a short diff is fully visible, before the Act's details", async ({ ringside }) => {
    await ringside.open();
    await ringside.previewAction();
    const editList = ringside.getRegion("Edit-set").getByRole("group", { name: "Edits" });
    await expect(editList).toContainText("GB-1042");
    await expect
      .poll(() =>
        editList.evaluate((listElement) => listElement.scrollHeight - listElement.clientHeight),
      )
      .toBe(0);
  });
});
