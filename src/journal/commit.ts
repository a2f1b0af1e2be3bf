import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { getOrInsertComputed, type ActRecord, type ActRequest, type EditSet } from "../kernel-sim";
import type { JournalHead } from "./head";
import { createJsonEntry } from "./storage/json";
import type { UnappliedAct } from "./unapplied-act-store";
import { JOURNAL_KEYS, getLogKeys, padNumber } from "./keys";
import type { WriteBatch, StorageEntry } from "./storage/storage";
import { buildActSummary } from "./summary";

/** An Act to append at position `record.base + 1`. Its edits may be whole or patches. */
export interface JournalCommit {
  readonly record: ActRecord;
  /** The stored unapplied Act, if the Act made live Calls. */
  readonly unappliedAct?: UnappliedAct;
  readonly idempotencyKey?: string;
}

/**
 * Keys that only one applied Act can hold: `identity` for its id and idempotency key, `writes` for
 * its live writes.
 */
export interface UniqueKeys {
  readonly identity: readonly string[];
  readonly writes: readonly string[];
}

export function getUniqueKeys(
  { id, principal }: ActRequest,
  { unappliedAct, idempotencyKey }: Omit<JournalCommit, "record">,
): UniqueKeys {
  const identityKeys = [JOURNAL_KEYS.getIdKey(id)];
  if (idempotencyKey !== undefined)
    identityKeys.push(JOURNAL_KEYS.getIdempotencyKey(principal, idempotencyKey));
  return {
    identity: identityKeys,
    writes: unappliedAct?.writes?.map(JOURNAL_KEYS.getWriteHolderKey) ?? [],
  };
}

/**
 * Returns the entries that advance the journal from `previousHead` to `head`, under a new commit
 * id. The write fails unless `previousHead` is still the journal's head.
 */
export function buildHeadSwap(
  previousHead: JournalHead,
  head: JournalHead,
): { head: JournalHead; batch: Pick<Required<WriteBatch>, "add" | "put"> & WriteBatch } {
  const [sequence, commitId] = [previousHead.sequence + 1, bytesToHex(randomBytes(12))];
  const newHead = { ...head, sequence, commitId };
  const headEntry = createJsonEntry(JOURNAL_KEYS.head, newHead);
  const commitEntry = createJsonEntry(JOURNAL_KEYS.getCommitKey(sequence), commitId);
  const batch =
    previousHead.sequence === 0
      ? { add: [commitEntry, headEntry], put: [] }
      : {
          expect: createJsonEntry(JOURNAL_KEYS.head, previousHead),
          add: [commitEntry],
          put: [headEntry],
        };
  return { head: newHead, batch };
}

/** Returns the entries of `commits`. They are written only if all their unique keys are free. */
export function buildActEntries(
  commits: readonly JournalCommit[],
  recordTexts: readonly string[],
): Omit<Required<WriteBatch>, "expect"> {
  const insertEntries: StorageEntry[] = [];
  const upsertEntries = new Map<string, string>();
  const removedKeys: string[] = [];
  for (const [commitIndex, commit] of commits.entries()) {
    const { record, unappliedAct } = commit;
    const position = String(record.base + 1);
    const { identity, writes } = getUniqueKeys(record, commit);
    const summaryJson = JSON.stringify(buildActSummary(record));
    insertEntries.push([
      JOURNAL_KEYS.getActKey(record.base + 1),
      recordTexts[commitIndex] as string,
    ]);
    for (const key of getLogKeys(record)) insertEntries.push([key, summaryJson]);
    for (const uniqueKey of [...identity, ...writes]) insertEntries.push([uniqueKey, position]);
    for (const touchPrefix of getTouchPrefixes(record.edits)) {
      insertEntries.push([touchPrefix + padNumber(record.base + 1), position]);
    }
    insertEntries.push(...buildDeletionEntries(record));
    if (record.snapshot !== undefined)
      upsertEntries.set(JOURNAL_KEYS.getSnapshotKey(record.snapshot), String(record.base));
    if (unappliedAct !== undefined) {
      removedKeys.push(
        JOURNAL_KEYS.getUnappliedActKey(record.id),
        ...getLogKeys(unappliedAct.record, unappliedAct.began),
      );
    }
  }
  return { add: insertEntries, put: [...upsertEntries], remove: removedKeys };
}

export function buildDeletionEntries({ edits, base }: ActRecord): StorageEntry[] {
  const idsByKind = new Map<string, string[]>();
  for (const { kind, id, after } of edits)
    if (after === null) getOrInsertComputed(idsByKind, kind, () => []).push(id);
  return Array.from(idsByKind, ([kind, ids]) =>
    createJsonEntry(JOURNAL_KEYS.getDeletionPrefix(kind) + padNumber(base + 1), ids),
  );
}

/**
 * An Act with more edits is indexed by kind instead of by object, so that a bulk edit stays one
 * write.
 */
const MAX_INDEXED_EDITS = 200;

function getTouchPrefixes(edits: EditSet): Set<string> {
  if (edits.length <= MAX_INDEXED_EDITS)
    return new Set(edits.map((edit) => JOURNAL_KEYS.getTouchPrefix(edit.kind, edit.id)));
  return new Set(
    [...new Set(edits.map((edit) => edit.kind))].map((kind) => JOURNAL_KEYS.getTouchPrefix(kind)),
  );
}
