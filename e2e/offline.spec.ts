import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { serveSite } from "./support/site.ts";
import { expect, test } from "./support/index.ts";

test.use({ serviceWorkers: "allow" });

const hasServiceWorker = () => navigator.serviceWorker.controller !== null;

test("after one visit the page works offline: editor, type check and another example", async ({
  page,
  ringside,
}) => {
  const siteServer = await serveSite();
  await ringside.open(siteServer.url);
  await expect.poll(() => page.evaluate(hasServiceWorker)).toBe(true);
  siteServer.close();

  await ringside.open(`${siteServer.url}?example=network`);
  await ringside.editor.click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("// offline\n");
  await ringside.previewAction();
  await ringside.applyPreview();
});

test("a new release activates only on request, and loses no edit", async ({ page, ringside }) => {
  let releaseNumber = 1;
  const serveStaticFiles = sirv("dist/site");
  const httpServer = createServer((request, response) => {
    if (request.url !== "/sw.js") return serveStaticFiles(request, response);
    response.setHeader("Content-Type", "text/javascript");
    response.end(`${readFileSync("dist/site/sw.js", "utf8")}\n// ${releaseNumber}`);
  });
  await once(httpServer.listen(0, "127.0.0.1"), "listening");
  await ringside.open(`http://127.0.0.1:${(httpServer.address() as AddressInfo).port}/`);
  await expect.poll(() => page.evaluate(hasServiceWorker)).toBe(true);

  await ringside.setCode("// before");
  releaseNumber++;
  await page.evaluate(async () => {
    await (await navigator.serviceWorker.ready).update();
  });
  await expect(page.getByText("A new release")).toBeVisible();
  await page.keyboard.type(" and after");
  await Promise.all([page.waitForEvent("load"), ringside.getButton("Reload").click()]);
  await expect(ringside.editor).toContainText("// before and after");
  expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting)).toBeNull();
  httpServer.close().closeAllConnections();
});
