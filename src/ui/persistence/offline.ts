import { showToast } from "../store";
import { getOpenWorkspace } from "./workspace-handle";
import { setNotices } from "./notices";
import { accessKeyStore } from "./store/local-value-store";

/**
 * Delays precaching so that it does not compete with the first preview and the editor for
 * bandwidth.
 */
const REGISTRATION_DELAY_MS = 3000;
const OPEN_TABS_LOCK = "ringside:open-tabs";

/** Caches the site with a service worker, and offers a new release once that is cached too. */
export function enableOfflineMode(): void {
  // Plain http, other than on loopback, has no service workers.
  if (!import.meta.env.PROD || !("serviceWorker" in navigator)) return;
  // `ringside open` has served this origin, and always serves its own release.
  if (accessKeyStore.get("key")) return;
  void navigator.locks.request(OPEN_TABS_LOCK, { mode: "shared" }, () => new Promise(() => {}));
  // If registration fails, the page still works online.
  setTimeout(() => void registerServiceWorker().catch(() => undefined), REGISTRATION_DELAY_MS);
}

async function registerServiceWorker(): Promise<void> {
  const registration = await navigator.serviceWorker.register("./sw.js");
  const offerUpdate = (): void => {
    const { waiting: waitingWorker, active: activeWorker } = registration;
    if (waitingWorker && activeWorker)
      setNotices({ applyUpdate: () => activateRelease(waitingWorker) });
  };
  const watchInstallation = (): void =>
    registration.installing?.addEventListener("statechange", offerUpdate);
  registration.addEventListener("updatefound", watchInstallation);
  watchInstallation();
  offerUpdate();
}

async function activateRelease(releaseWorker: ServiceWorker): Promise<void> {
  const { held: heldLocks = [] } = await navigator.locks.query();
  if (heldLocks.filter(({ name }) => name === OPEN_TABS_LOCK).length > 1) {
    // The other tabs could no longer lazy-load the scripts of their release.
    showToast({ text: "Close your other Ringside tabs first.", tone: "warning" });
    return;
  }
  await getOpenWorkspace().flush();
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  releaseWorker.postMessage({ type: "SKIP_WAITING" });
}
