import { expect, expectAccessible, test } from "./support/index.ts";

test("the shell offers completions, retains bindings, commits a diff and uses the Run as principal", async ({
  page,
  ringside,
}) => {
  await ringside.open("./?example=spellbook");
  await ringside.selectPrincipal("wizard");
  const shellPane = await ringside.showPane("Shell");
  const blockInput = shellPane.getByRole("textbox", { name: "Block" });
  const latestEntry = shellPane.getByRole("article").last();
  const submitBlock = async (text: string) => {
    await blockInput.fill(text);
    await blockInput.press("Enter");
    await expect(latestEntry).toContainText(text);
    await expect(shellPane.getByRole("button", { name: "Run the block" })).toBeVisible({
      timeout: 60_000,
    });
  };
  await expect(shellPane).toContainText("TypeScript, as wizard");
  await expectAccessible(page);

  await submitBlock('const spellId = "storm"');
  await blockInput.fill("await act.c");
  await blockInput.press("Tab");
  await expect(blockInput).toHaveValue("await act.cast");
  await submitBlock("await act.cast({ spellId })");
  await expect(latestEntry).toContainText("The hall rings");
  await expectAccessible(page);
  await latestEntry.getByRole("button", { name: "Commit 1 edit" }).click();
  await expect(latestEntry).toContainText("Applied 1 edit");
  await latestEntry.getByRole("button", { name: "See its timeline" }).click();
  await expect(ringside.getRegion("Timeline")).toContainText("voice.say");
  await ringside.showPane("Shell");
  await submitBlock("`${Casting.count()} cast`");
  await expect(latestEntry).toContainText("1 cast");
  await blockInput.press("ArrowUp");
  await expect(blockInput).toHaveValue("`${Casting.count()} cast`");

  await blockInput.fill("for (;;);");
  await blockInput.press("Enter");
  await shellPane.getByRole("button", { name: "End the block" }).click();
  await expect(latestEntry).toContainText("stopped");

  await ringside.selectPrincipal("visitor");
  await expect(shellPane).not.toContainText("The hall rings");
  await submitBlock("await dice.roll()");
  await expect(latestEntry).toContainText("dice is not among your exports");
  await expectAccessible(page);

  await blockInput.fill("half a thought");
  await page.reload();
  await expect((await ringside.showPane("Shell")).getByRole("textbox")).toHaveValue(
    "half a thought",
  );
});
