import type { Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/**
 * Adds `sw.js`, a service worker that precaches the whole site. The page registers it when idle.
 */
export function createOfflinePlugins(): Plugin[] {
  return VitePWA({
    injectRegister: false,
    manifest: false,
    workbox: {
      globPatterns: ["**/*.{html,js,css,wasm,svg,ttf,woff2}"],
      maximumFileSizeToCacheInBytes: 16 * 2 ** 20,
      // The query string selects a workspace; the HTML is the same for all of them.
      ignoreURLParametersMatching: [/.*/],
      navigateFallback: null,
      inlineWorkboxRuntime: true,
      // After the first visit, the site works offline immediately. A new release activates only
      // when every tab is closed or the user requests it, so that an open page can still lazy-load
      // its scripts.
      clientsClaim: true,
      skipWaiting: false,
    },
  });
}
