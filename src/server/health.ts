import { setTimeout } from "node:timers/promises";
import type { Session } from "../host";
import { HttpError } from "./protocol";
import type { ServerLogger } from "./responses";

/** Shorter than the journal's own timeouts, so that a load balancer gets a response. */
const HEALTH_TIMEOUT_MS = 3000;

/**
 * Returns a function that throws a 503 unless Acts can be served. The route needs no token, so
 * concurrent calls share one check, and the cause goes to the log only.
 */
export function createHealthCheck(session: Session, log: ServerLogger): () => Promise<void> {
  let pendingCheck: Promise<void> | undefined;
  return async () => {
    pendingCheck ??= session.assertHealthy().finally(() => (pendingCheck = undefined));
    try {
      await Promise.race([pendingCheck, rejectAfterTimeout()]);
    } catch (error) {
      log("unhealthy", { error: String(error) });
      throw new HttpError(503, {
        code: "journal-unavailable",
        message: "Acts cannot be served.",
      });
    }
  };
}

async function rejectAfterTimeout(): Promise<never> {
  await setTimeout(HEALTH_TIMEOUT_MS, undefined, { ref: false });
  throw new Error(`The health check did not complete in ${HEALTH_TIMEOUT_MS} ms.`);
}
