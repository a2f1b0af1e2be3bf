import type { Outcome } from "../kernel-sim";

export const EXIT_CODES: Readonly<Record<Outcome | "usage", number>> = {
  ok: 0,
  refused: 1,
  usage: 2,
  invalid: 65,
  failed: 70,
  conflict: 75,
  diverged: 75,
  denied: 77,
  limit: 78,
  stopped: 130,
};

/** Invalid command-line arguments. */
export class UsageError extends Error {}
