/** Timing helpers that run inside the page, so that measurements exclude Playwright's latency. */
export interface Probes {
  /** Resolves with the time at which `predicate` first returns a truthy value. */
  waitUntil(predicate: () => unknown): Promise<number>;
  /** Like `waitUntil`, but resolves with the time at which that state has been painted. */
  waitForPaint(predicate: () => unknown): Promise<number>;
  /**
   * Clicks the button `name` once it is enabled, then waits for the Result region to finish
   * loading.
   */
  pressButton(name: string): Promise<void>;
  getRegionText(regionName: string): string;
  lastKeyTimeMs: number;
  longestTaskMs: number;
}

declare global {
  var probes: Probes;
}

export function installProbes(): void {
  const findRegion = (name: string): Element | null =>
    document.querySelector(`section[aria-label="${name}"]`);
  const waitUntil: Probes["waitUntil"] = (predicate) =>
    new Promise((resolve) => {
      const checkPredicate = (): void => {
        if (!predicate()) return;
        observer.disconnect();
        resolve(performance.now());
      };
      const observer = new MutationObserver(checkPredicate);
      observer.observe(document, {
        subtree: true,
        childList: true,
        attributes: true,
        characterData: true,
      });
      checkPredicate();
    });
  globalThis.probes = {
    waitUntil,
    async waitForPaint(predicate) {
      await waitUntil(predicate);
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now();
    },
    async pressButton(name) {
      const findButton = (): HTMLButtonElement | undefined =>
        [...(findRegion("Run")?.querySelectorAll("button") ?? [])].find(
          (buttonElement) => buttonElement.textContent.startsWith(name) && !buttonElement.disabled,
        );
      await waitUntil(findButton);
      findButton()?.click();
      await waitUntil(() => findRegion("Result")?.ariaBusy === "true");
      await waitUntil(() => findRegion("Result")?.ariaBusy === "false");
    },
    getRegionText: (name) => findRegion(name)?.textContent ?? "",
    lastKeyTimeMs: 0,
    longestTaskMs: 0,
  };
  addEventListener("keydown", ({ timeStamp }) => (probes.lastKeyTimeMs = timeStamp), {
    capture: true,
  });
  new PerformanceObserver((longTaskEntries) => {
    for (const { duration } of longTaskEntries.getEntries())
      probes.longestTaskMs = Math.max(probes.longestTaskMs, duration);
  }).observe({ type: "longtask" });
}
