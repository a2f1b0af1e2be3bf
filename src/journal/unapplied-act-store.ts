import type { ActRecord, Call } from "../kernel-sim";
import { JOURNAL_KEYS, getLogKeys, padNumber, getPrefixRange } from "./keys";
import { createJsonEntry, readJson, readJsonRange } from "./storage/json";
import type { StorageEntry, JournalStorage } from "./storage/storage";
import { buildActSummary } from "./summary";

/** An Act that made a live Call and is not applied. */
export interface UnappliedAct {
  readonly record: ActRecord;
  /** When the Act started, in epoch milliseconds by the host's clock. It orders the history. */
  readonly began: number;
  /**
   * Absent until the Act ends, and permanently if its host crashes. While absent, Calls are stored
   * individually.
   */
  readonly ended?: true;
  /** The names of its live writes, which it claims when it is applied. */
  readonly writes?: readonly string[];
  /** It was imported, so there is no evidence that its Calls were really sent. */
  readonly imported?: true;
}

/** One live write, shared by all the Acts that retry or reuse it. */
export interface LiveWrite {
  readonly name: string;
  /**
   * The id of the Act that last sent the write. `origin` is its base URL, and `call` its known
   * state.
   */
  readonly act: string;
  readonly origin: string;
  readonly call: Call;
}

/** Stores unapplied Acts and their live Calls. */
export class UnappliedActStore {
  readonly #storage: JournalStorage;

  constructor(storage: JournalStorage) {
    this.#storage = storage;
  }

  async find(id: string): Promise<UnappliedAct | undefined> {
    const unappliedAct = await readJson<UnappliedAct>(
      this.#storage,
      JOURNAL_KEYS.getUnappliedActKey(id),
    );
    return unappliedAct && this.#loadCalls(unappliedAct);
  }

  async listAll(): Promise<UnappliedAct[]> {
    const unappliedActs = await readJsonRange<UnappliedAct>(
      this.#storage,
      getPrefixRange(JOURNAL_KEYS.unappliedActPrefix),
    );
    return Promise.all(unappliedActs.map((unappliedAct) => this.#loadCalls(unappliedAct)));
  }

  /**
   * Returns the write for `intent` that no applied Act has claimed, or else the name for a new
   * write.
   */
  async findOpenWrite(intent: string): Promise<LiveWrite | string> {
    const newestRange = {
      ...getPrefixRange(JOURNAL_KEYS.getWriteKey(`${intent}/`)),
      reverse: true,
      limit: 1,
    };
    const [liveWrite] = await readJsonRange<LiveWrite>(this.#storage, newestRange);
    if (liveWrite === undefined) return `${intent}/${padNumber(0)}`;
    if (
      (await readJson(this.#storage, JOURNAL_KEYS.getWriteHolderKey(liveWrite.name))) === undefined
    )
      return liveWrite;
    return `${intent}/${padNumber(Number(liveWrite.name.slice(intent.length + 1)) + 1)}`;
  }

  /**
   * Stores the state of one Call. Returns `false` if another Act created the same new `liveWrite`
   * first.
   */
  saveCall(
    unappliedAct: UnappliedAct,
    index: number,
    call: Call,
    liveWrite?: LiveWrite & { readonly isNew?: boolean },
  ): Promise<boolean> {
    const entries = [
      ...buildUnappliedActEntries(unappliedAct),
      createJsonEntry(getCallKey(unappliedAct, index), call),
    ];
    if (liveWrite === undefined) return this.#storage.write({ put: entries });
    const { isNew, ...storedWrite } = liveWrite;
    const writeEntry = createJsonEntry(JOURNAL_KEYS.getWriteKey(liveWrite.name), storedWrite);
    return this.#storage.write(
      isNew ? { add: [writeEntry], put: entries } : { put: [...entries, writeEntry] },
    );
  }

  /** Stores the complete record, and removes the individually stored Calls at `callIndexes`. */
  async saveFinalRecord(unappliedAct: UnappliedAct, callIndexes: readonly number[]): Promise<void> {
    await this.#storage.write({
      put: buildUnappliedActEntries({ ...unappliedAct, ended: true }),
      remove: callIndexes.map((index) => getCallKey(unappliedAct, index)),
    });
  }

  async #loadCalls(unappliedAct: UnappliedAct): Promise<UnappliedAct> {
    if (unappliedAct.ended) return unappliedAct;
    const calls = await readJsonRange<Call>(
      this.#storage,
      getPrefixRange(JOURNAL_KEYS.getCallPrefix(unappliedAct.record.id)),
    );
    return { ...unappliedAct, record: { ...unappliedAct.record, calls } };
  }
}

export function buildUnappliedActEntries(unappliedAct: UnappliedAct): StorageEntry[] {
  const { record, began: startTime, ended } = unappliedAct;
  return [
    createJsonEntry(JOURNAL_KEYS.getUnappliedActKey(record.id), unappliedAct),
    ...getLogKeys(record, startTime).map((key) =>
      createJsonEntry(key, { ...buildActSummary(record), open: !ended }),
    ),
  ];
}

function getCallKey({ record }: UnappliedAct, index: number): string {
  return JOURNAL_KEYS.getCallPrefix(record.id) + padNumber(index);
}
