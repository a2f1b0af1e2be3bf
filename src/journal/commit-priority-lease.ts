import { JOURNAL_KEYS } from "./keys";
import { createJsonEntry, readJson } from "./storage/json";
import type { JournalStorage } from "./storage/storage";

interface StoredLease {
  readonly host: string;
  /** Epoch milliseconds, by the holder's clock. */
  readonly from: number;
  readonly until: number;
}

/** A lease that starts further in the future than this has a wrong clock, and is ignored. */
const MAX_CLOCK_SKEW_MS = 1000;

/**
 * A host that repeatedly loses commit races takes this lease to make other hosts wait. The lease is
 * advisory; correctness does not depend on it. It expires if its host process terminates.
 */
export class CommitPriorityLease {
  readonly #hostId = String(Math.random());
  #isAcquired = false;

  constructor(private readonly storage: JournalStorage) {}

  async isHeldByOtherHost(nowMs: number): Promise<boolean> {
    const lease = await readJson<StoredLease>(this.storage, JOURNAL_KEYS.priorityLease);
    if (lease === undefined || lease.host === this.#hostId) return false;
    return lease.from - MAX_CLOCK_SKEW_MS <= nowMs && nowMs < lease.until;
  }

  async acquire(startTimeMs: number, durationSeconds: number): Promise<void> {
    const lease: StoredLease = {
      host: this.#hostId,
      from: startTimeMs,
      until: startTimeMs + durationSeconds * 1000,
    };
    this.#isAcquired = true;
    await this.storage.write({ put: [createJsonEntry(JOURNAL_KEYS.priorityLease, lease)] });
  }

  async release(nowMs: number): Promise<void> {
    if (!this.#isAcquired) return;
    this.#isAcquired = false;
    if (!(await this.isHeldByOtherHost(nowMs)))
      await this.storage.write({ remove: [JOURNAL_KEYS.priorityLease] });
  }
}
