import { OWNER_PRINCIPAL, computeSha256, type ActRecord } from "../kernel-sim";
import type { KeyRange } from "./storage/storage";

/** The journal's key layout. Positions are zero-padded, so that keys sort numerically. */
export const JOURNAL_KEYS = {
  format: "format",
  /** The `JournalHead`. Every commit replaces it by compare-and-swap. */
  head: "state",
  /** The random id of a commit, which shows whether the journal still contains that commit. */
  getCommitKey: (sequence: number) => `commit/${padNumber(sequence)}`,
  /** An applied Act's record, with its updates as patches. */
  getActKey: (position: number) => `act/${padNumber(position)}`,
  /**
   * This key and the next three map an id, idempotency key, snapshot name or live write to a
   * position.
   */
  getIdKey: (id: string) => `id/${encodeKeySegment(id)}`,
  getIdempotencyKey: (principal: string, key: string) =>
    `key/${encodeKeySegment(principal)}/${encodeKeySegment(key)}`,
  getSnapshotKey: (name: string) => `snapshot/${encodeKeySegment(name)}`,
  getWriteHolderKey: (writeName: string) => `held/${writeName}`,
  /**
   * Summaries, ordered by base position. Unapplied Acts sort before the Act applied on that
   * position.
   */
  getLogPrefix: (principal?: string) =>
    principal === undefined ? "log/" : `log-of/${encodeKeySegment(principal)}/`,
  /** The positions that changed an object. Without `id`, the positions of bulk edits to `kind`. */
  getTouchPrefix: (kind: string, id?: string) =>
    `touch/${encodeKeySegment(kind)}/${id === undefined ? "*" : encodeKeySegment(id)}/`,
  /** The ids of `kind` that each Act deleted, by position. */
  getDeletionPrefix: (kind: string) => `deleted/${encodeKeySegment(kind)}/`,
  getDeploymentKey: (number: number) => `deployment/${padNumber(number)}`,
  /** The same deployments, ordered by position. */
  getDeploymentIndexKey: (position: number, number: number) =>
    `deployment-at/${padNumber(position)}/${padNumber(number)}`,
  getDeploymentEditsKey: (number: number) => `deployment-edits/${padNumber(number)}`,
  /** The SHA-256 of each data file that is an export of this journal's objects. */
  exportedFilePrefix: "exported/",
  /** An unapplied Act that made live Calls. `getCallPrefix` holds its Calls until it ends. */
  getUnappliedActKey: (id: string) => `attempt/${encodeKeySegment(id)}`,
  unappliedActPrefix: "attempt/",
  getCallPrefix: (id: string) => `call/${encodeKeySegment(id)}/`,
  /** A live write. `name` is its intent and the number of earlier writes with that intent. */
  getWriteKey: (name: string) => `write/${name}`,
  getVersionKey: (version: string) => `version/${encodeKeySegment(version)}`,
  getFileKey: (hash: string) => `file/${hash}`,
  /** Shows that a file is stored, without the cost of reading it. */
  getFileLengthKey: (hash: string) => `length/${hash}`,
  priorityLease: "lease",
  /** An epoch's first checkpoint belongs to its deployment. The later ones are only a cache. */
  getCheckpointKey: (epoch: number, position: number) =>
    `checkpoint/${padNumber(epoch)}/${padNumber(position)}`,
  getChunkKey: (hash: string) => `chunk/${hash}`,
  /** The `CheckpointMark` of the newest checkpoint. */
  lastCheckpoint: "last-checkpoint",
};

export function padNumber(value: number): string {
  return String(value).padStart(14, "0");
}

/**
 * Returns the keys of a record's summary: in the main log and, except for `owner`, in its
 * principal's log.
 */
export function getLogKeys({ id, base, principal }: ActRecord, startTime?: number): string[] {
  const cursor = `${padNumber(base)}/${startTime === undefined ? "applied" : `${padNumber(startTime)}-${encodeKeySegment(id)}`}`;
  return principal === OWNER_PRINCIPAL
    ? [JOURNAL_KEYS.getLogPrefix() + cursor]
    : [JOURNAL_KEYS.getLogPrefix() + cursor, JOURNAL_KEYS.getLogPrefix(principal) + cursor];
}

/** Returns the base position in a log cursor, or `undefined` if `cursor` is malformed. */
export function parseCursorPosition(cursor: string): number | undefined {
  const [, basePositionText] = /^(\d{14})\/(?:applied|\d{14}-[\w-]+)$/.exec(cursor) ?? [];
  return basePositionText === undefined ? undefined : Number(basePositionText);
}

/** Returns the keys of the Acts after `afterPosition`, up to and including `lastPosition`. */
export function getActRange(afterPosition: number, lastPosition: number): KeyRange {
  return {
    from: JOURNAL_KEYS.getActKey(afterPosition + 1),
    to: JOURNAL_KEYS.getActKey(lastPosition + 1),
  };
}

/** Returns the range of all keys that start with `prefix`. */
export function getPrefixRange(prefix: string): KeyRange {
  return { from: prefix, to: `${prefix}~` };
}

/**
 * Escapes `text` as a key segment, or hashes it if it is long. Simple names and ids stay readable.
 */
function encodeKeySegment(text: string): string {
  if (text.length > 100) return `#${computeSha256(text)}`;
  return text.replace(/[^\w.-]/g, (character) => `%${character.charCodeAt(0).toString(16)};`);
}
