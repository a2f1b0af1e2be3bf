import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Returns the path of the first of `names` that is found on the PATH. */
export function findExecutable(...names: string[]): string | undefined {
  const searchDirectories = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => searchDirectories.map((directory) => join(directory, name)))
    .find(existsSync);
}

const DISABLED_FEATURES = [
  // Each window would load two pages for its address bar: a quarter of a page load's CPU time.
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
  // Chromium reads only the last `--disable-features`, so the rest repeats Playwright's own list.
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "BlockOriginHeaderModificationOnRedirect",
  "DestroyProfileOnBrowserClose",
  "DialMediaRouteProvider",
  "GlobalMediaControls",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "ThirdPartyStoragePartitioning",
  "Translate",
];

/**
 * Chromium launch options for tests and benchmarks. The executable is `$CHROMIUM` if set, else the
 * one on the PATH, else Playwright's bundled one.
 */
export const chromiumOptions = {
  executablePath: process.env.CHROMIUM ?? findExecutable("chromium", "chromium-browser"),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    `--disable-features=${DISABLED_FEATURES.join()}`,
  ],
};
