import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { RingsidePage } from "./ringside-page.ts";
import { serveSite, type SiteServer } from "./site.ts";

export { expect, RingsidePage };

/**
 * `ringside` is the page object for the built site, which `page.goto("./")` opens. A test fails if
 * the page throws, violates its Content-Security-Policy, or requests a non-loopback URL.
 */
export const test = base.extend<{ ringside: RingsidePage }, { site: SiteServer }>({
  site: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads fixture dependencies from it.
    async ({}, provideFixture) => {
      const siteServer = await serveSite();
      await provideFixture(siteServer);
      siteServer.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, provideFixture) => provideFixture(site.url),
  ringside: async ({ page }, provideFixture) => {
    const pageErrors: string[] = [];
    page.on("pageerror", (error) => pageErrors.push(error.stack || error.message));
    page.on(
      "console",
      (message) =>
        /Content.Security.Policy/.test(message.text()) && pageErrors.push(message.text()),
    );
    page.on("request", (request) => {
      if (/^https?:\/\/(?!127\.0\.0\.1:|localhost:)/.test(request.url()))
        pageErrors.push(request.url());
    });
    await provideFixture(new RingsidePage(page));
    expect(pageErrors).toEqual([]);
  },
});

/** Fails on any serious or critical axe violation in the current state of `page`. */
export async function expectAccessible(page: Page): Promise<void> {
  // Three times faster: legacy mode opens no second tab to merge frames, and passing rules are not
  // reported.
  const axeBuilder = new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] });
  const { violations } = await axeBuilder.analyze();
  const seriousViolations = violations.filter(
    ({ impact }) => impact === "serious" || impact === "critical",
  );
  const violationMessages = seriousViolations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect.soft(violationMessages).toEqual([]);
}
