import type { Locator, Page } from "@playwright/test";

export const getRow = (page: Page, id: string): Locator =>
  page.getByRole("row").filter({
    has: page.getByRole("gridcell").first().getByRole("button", { name: id, exact: true }),
  });

export async function getCell(page: Page, id: string, column: string): Promise<Locator> {
  const columnIndex = await page
    .getByRole("columnheader", { name: column, exact: true })
    .getAttribute("aria-colindex");
  return getRow(page, id).locator(`[aria-colindex="${columnIndex}"]`);
}

export async function dropFiles(
  page: Page,
  files: Record<string, string | number[]>,
): Promise<void> {
  const dataTransfer = await page.evaluateHandle((contentsByName) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of Object.entries(contentsByName))
      dataTransfer.items.add(
        new File([typeof content === "string" ? content : Uint8Array.from(content)], name),
      );
    return dataTransfer;
  }, files);
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}
