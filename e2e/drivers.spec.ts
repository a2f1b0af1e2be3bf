import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { buildRelativeLink } from "../src/workspace/sharing/testing/build-link.ts";
import { test as base, expect, expectAccessible, RingsidePage } from "./support/index.ts";

const CARRIER_SECRET = "sesame-0123456789";

interface CarrierServer {
  readonly origin: string;
  /** All received requests except CORS preflights. */
  readonly requests: { url: string; authorization?: string; body: string }[];
  /** The `Idempotency-Key` header of each request. */
  readonly idempotencyKeys: unknown[];
  /** While true, the server sends no response. */
  isUnresponsive: boolean;
}

const test = base.extend<{ carrier: CarrierServer }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads fixture dependencies from it.
  carrier: async ({}, provideFixture) => {
    const carrier = { requests: [], idempotencyKeys: [], isUnresponsive: false };
    const httpServer = createServer(async (request, response) => {
      const { method, url, headers } = request;
      response.setHeader("Access-Control-Allow-Origin", "*");
      response.setHeader("Access-Control-Allow-Headers", "*, Authorization");
      response.setHeader("Content-Type", "application/json");
      if (method === "OPTIONS") return void response.end();
      const body = await text(request);
      const requestCount = carrier.requests.push({
        url,
        authorization: headers.authorization,
        body,
      });
      carrier.idempotencyKeys.push(headers["idempotency-key"]);
      if (!carrier.isUnresponsive)
        response.end(JSON.stringify({ tracking: `LIVE-${requestCount}` }));
    });
    await once(httpServer.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${(httpServer.address() as AddressInfo).port}`;
    await provideFixture(Object.assign(carrier, { origin }));
    httpServer.close().closeAllConnections();
  },
});

/** Binds the shop's carrier driver to `origin` through the forms, and switches it to live. */
async function switchCarrierToLive(ringsidePage: RingsidePage, origin: string): Promise<void> {
  const { page } = ringsidePage;
  await ringsidePage.openExplorerItem("Drivers", "carrier");
  await page.getByRole("radio", { name: "HTTP" }).click();
  await page.getByLabel("Send an HTTP request when live").check();
  await page.getByLabel("URL", { exact: true }).fill(`${origin}/orders/{orderId}/book`);
  await ringsidePage.getButton("Add header").click();
  await expect(ringsidePage.getRegion("Connection")).toContainText(
    `Live Calls would go to ${origin}`,
  );
  await page.getByLabel("TOKEN", { exact: true }).fill(CARRIER_SECRET);
  await page.getByRole("switch", { name: "Live" }).click();
}

test("preview, apply, replay, fork and backtest reach the server exactly once", async ({
  page,
  ringside,
  carrier,
}) => {
  await ringside.open();
  await switchCarrierToLive(ringside, carrier.origin);
  await expectAccessible(page);

  await ringside.getButton("Preview").click();
  await expect(page.getByRole("dialog")).toContainText("Bearer {secret.TOKEN}");
  await expectAccessible(page);
  expect(carrier.requests).toEqual([]);
  await ringside.getButton("Send").click();
  await expect(ringside.getRegion("Edit-set")).toContainText("LIVE-1");
  await ringside.applyPreview();

  await page.reload();
  await expect(ringside.getButton("Live: carrier")).toBeVisible();
  await (await ringside.showPane("History")).getByRole("button", { name: "Replay" }).click();
  await expect(ringside.getRegion("Edit-set")).toContainText("LIVE-1");
  await (await ringside.showPane("Timeline")).getByText("carrier.book").first().click();
  await page.getByRole("button", { name: /^Fork/ }).click();
  await page.getByRole("dialog").getByLabel("tracking").fill("FORKED");
  await ringside.getButton("Run the fork").click();
  await expect(ringside.getButton("Step through the fork")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("option", { name: "Backtest past Acts" }).click();
  await expect(page.getByRole("dialog")).toContainText(/1 Act/);

  expect(carrier.requests).toEqual([
    {
      url: "/orders/1042/book",
      authorization: `Bearer ${CARRIER_SECRET}`,
      body: '{"country":"GB"}',
    },
  ]);
});

test("RULE-9: a write with an unknown outcome is resent only on request, and never after a conflict", async ({
  context,
  page,
  ringside,
  carrier,
}) => {
  const bookOp = {
    output: { props: { tracking: "string" } },
    http: { method: "POST", url: `${carrier.origin}/book` },
    mock: { tracking: "MOCK" },
  };
  const manifest = {
    format: 1,
    kinds: { Van: { from: "data/vans.csv", props: { load: "string" } } },
    actions: { ship: { recipe: "ship" }, fill: { recipe: "fill" } },
    drivers: { carrier: { ops: { book: bookOp } } },
  };
  const buildLoadStep = (suffixExpression: string) => ({
    do: "Van.update",
    with: { id: "v", load: `=Van.get('v').load + ${suffixExpression}` },
  });
  await ringside.open(
    buildRelativeLink({
      "ringside.yaml": JSON.stringify(manifest),
      "data/vans.csv": "id,load\nv,tea\n",
      "recipes/fill.yaml": JSON.stringify({ steps: [buildLoadStep("'+jam'")] }),
      "recipes/ship.yaml": JSON.stringify({
        steps: [{ do: "carrier.book", as: "booked" }, buildLoadStep("'+' + booked.tracking")],
      }),
    }),
  );
  await ringside.openExplorerItem("Drivers", "carrier");
  await page.getByRole("switch", { name: "Live" }).click();
  await expectAccessible(page);
  await ringside.getButton("Go live").click();

  carrier.isUnresponsive = true;
  await ringside.getButton("Preview").click();
  await ringside.getButton("Send").click();
  await expect.poll(() => carrier.requests).toHaveLength(1);
  await ringside.getButton("Stop").click();
  await expect(ringside.getRegion("Result")).toContainText("stopped");
  carrier.isUnresponsive = false;
  await ringside.getButton("Preview").click();
  await expect(ringside.getRegion("Result")).toContainText("its outcome is unknown");
  expect(carrier.requests).toHaveLength(1);
  await ringside.getButton("Send it again").click();
  await ringside.getButton("Send").click();
  await expect(ringside.getRegion("Edit-set")).toContainText("tea+LIVE-2");

  // With `BroadcastChannel` disabled in the other tab, this tab does not mark its preview stale.
  const otherTab = new RingsidePage(await context.newPage());
  await otherTab.page.addInitScript(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await otherTab.open(page.url());
  await otherTab.previewAction("fill");
  await otherTab.applyPreview();
  await otherTab.page.close();
  await ringside.getButton("Apply").click();
  await ringside.getButton("Make a new preview").click();
  await expect(ringside.getRegion("Edit-set")).toContainText("tea+jam+LIVE-2");
  await ringside.applyPreview();
  expect(carrier.idempotencyKeys).toEqual([expect.any(String), carrier.idempotencyKeys[0]]);
});

test("RULE-18: a driver's live setting and secret do not carry over to another host or workspace", async ({
  page,
  ringside,
  carrier,
}) => {
  await ringside.open();
  await switchCarrierToLive(ringside, carrier.origin);
  await page
    .getByLabel("URL", { exact: true })
    .fill(`${carrier.origin.replace("127.0.0.1", "localhost")}/book`);
  await expect(page.getByRole("switch", { name: "Live" })).not.toBeChecked();
  await expect(page.getByLabel("TOKEN", { exact: true })).toHaveValue("");
  await ringside.previewAction();
  await expect(ringside.getRegion("Edit-set")).toContainText("GB-1042");

  await page.getByLabel("URL", { exact: true }).fill(`${carrier.origin}/book`);
  await expect(page.getByRole("switch", { name: "Live" })).toBeChecked();
  await ringside.getButton("Share").click();
  await ringside.open(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await ringside.openExplorerItem("Drivers", "carrier");
  await expect(page.getByLabel("TOKEN", { exact: true })).toHaveValue("");
  await page.getByRole("switch", { name: "Live" }).click();
  await expect(page.getByRole("dialog")).toContainText(carrier.origin);
  expect(carrier.requests).toEqual([]);
});

test("an op runs against its mock, with a simulated failure, and live at a base URL", async ({
  page,
  ringside,
  carrier,
}) => {
  const bookOp = {
    input: { orderId: "string" },
    output: { props: { tracking: "string" } },
    mock: { tracking: "='M-' + input.orderId" },
  };
  const httpConfig = { method: "GET", url: "http://localhost:1/track" };
  const manifest = {
    format: 1,
    drivers: { carrier: { ops: { track: { ...bookOp, effect: "read", http: httpConfig } } } },
  };
  await ringside.open(buildRelativeLink({ "ringside.yaml": JSON.stringify(manifest) }));
  await ringside.openExplorerItem("Drivers", "carrier");
  const runOp = async (buttonName: string, expectedResult: string) => {
    await page.getByRole("radio", { name: "Try it" }).click();
    await page.getByLabel("orderId").fill("7");
    await ringside.getButton(buttonName).click();
    await expect(ringside.getRegion("Call result")).toContainText(expectedResult);
  };
  await runOp("Try it", "M-7");
  for (const sectionName of ["Types", "Retries", "Mock"]) {
    await page.getByRole("radio", { name: sectionName }).click();
    await expectAccessible(page);
  }
  await page.getByLabel("Simulate a failure").check();
  await runOp("Try it", "503");

  await page.getByLabel("Base URL").fill(carrier.origin);
  await page.getByRole("switch", { name: "Live" }).click();
  await expect(page.getByRole("dialog")).toContainText(carrier.origin);
  await ringside.getButton("Go live").click();
  await runOp("Try it live", "LIVE-1");
  expect(carrier.requests).toMatchObject([{ url: "/track?orderId=7" }]);
});

test("an OpenAPI document is imported as a driver with working mocks", async ({
  page,
  ringside,
}) => {
  const okResponse = {
    content: {
      "application/json": { schema: { properties: { sky: { type: "string", example: "clear" } } } },
    },
  };
  const paths = {
    "/today": { get: { operationId: "today", responses: { 200: okResponse } }, head: {} },
  };
  const openApiDocument = {
    openapi: "3.1.0",
    info: { title: "Weather" },
    servers: [{ url: "/v1" }],
    paths,
  };
  await ringside.open();
  await ringside.getButton("New driver").click();
  await page.getByRole("menuitem", { name: "From OpenAPI" }).click();
  await page.getByLabel("OpenAPI document").setInputFiles({
    name: "api.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify(openApiDocument)),
  });
  await expect(page.getByRole("dialog")).toContainText("not a valid absolute server URL");
  await page.getByLabel("Server").fill("https://weather.example/v1");
  await expect(page.getByRole("dialog")).toContainText("cannot send HEAD");
  await expectAccessible(page);
  await ringside.getButton("Add driver").click();
  await ringside.getButton("Try it").click();
  await expect(ringside.getRegion("Call result")).toContainText("clear");
});
