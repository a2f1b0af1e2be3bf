import { createHash, randomBytes } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Journal } from "../host";
import { Halt, getOrInsertComputed } from "../kernel-sim";

const TOKEN_FORMAT = 1;
const TOKEN_KEY_PREFIX = "token/";
const TOKEN_ID_LENGTH = 12;

export interface TokenEntry {
  /**
   * A prefix of the token's hash. It identifies the token for revocation, but cannot authenticate.
   */
  readonly id: string;
  readonly principal: string;
  readonly created: string;
}

/**
 * Stores tokens in the journal's storage, so every server that shares the journal sees a new or
 * revoked token immediately. Only hashes are stored; 256 random bits need no salt or slow hash.
 */
export class TokenStore {
  readonly #storage: Journal["guardedStorage"];
  readonly #pendingLookups = new Map<string, Promise<string | undefined>>();

  constructor(journal: Journal) {
    this.#storage = journal.guardedStorage;
  }

  async issue(principal: string): Promise<string> {
    const token = `ringside_${randomBytes(32).toString("base64url")}`;
    const storedToken = { format: TOKEN_FORMAT, principal, created: new Date().toISOString() };
    await this.#storage.write({ add: [[getStorageKey(token), JSON.stringify(storedToken)]] });
    return token;
  }

  /** Concurrent lookups of one `token` share a single read, which starts after the last of them. */
  findPrincipal(token: string): Promise<string | undefined> {
    return getOrInsertComputed(this.#pendingLookups, token, async () => {
      await setImmediate();
      this.#pendingLookups.delete(token);
      const key = getStorageKey(token);
      const [text] = await this.#storage.get([key]);
      return text === undefined ? undefined : parseTokenEntry(key, text).principal;
    });
  }

  async list(): Promise<TokenEntry[]> {
    return (await this.#readEntries()).map(([, entry]) => entry);
  }

  /** Revokes the tokens that match `predicate`, and returns them. */
  async revoke(predicate: (entry: TokenEntry) => boolean): Promise<TokenEntry[]> {
    const matchingEntries = (await this.#readEntries()).filter(([, entry]) => predicate(entry));
    if (matchingEntries.length > 0)
      await this.#storage.write({ remove: matchingEntries.map(([key]) => key) });
    return matchingEntries.map(([, entry]) => entry);
  }

  async #readEntries(): Promise<(readonly [string, TokenEntry])[]> {
    const storedEntries = await this.#storage.scan({
      from: TOKEN_KEY_PREFIX,
      to: `${TOKEN_KEY_PREFIX}~`,
    });
    return storedEntries.map(([key, text]) => [key, parseTokenEntry(key, text)] as const);
  }
}

export function getTokenId(token: string): string {
  return getIdFromKey(getStorageKey(token));
}

function getStorageKey(token: string): string {
  return TOKEN_KEY_PREFIX + createHash("sha256").update(token).digest("hex");
}

function getIdFromKey(key: string): string {
  return key.slice(TOKEN_KEY_PREFIX.length, TOKEN_KEY_PREFIX.length + TOKEN_ID_LENGTH);
}

function parseTokenEntry(key: string, text: string): TokenEntry {
  const { format, principal, created } = JSON.parse(text) as TokenEntry & { format: number };
  if (format === TOKEN_FORMAT) return { id: getIdFromKey(key), principal, created };
  throw new Halt("invalid", {
    code: "unknown-format",
    message: `A token is stored in format ${format}, and this release reads format ${TOKEN_FORMAT}.`,
    fix: "Use the release of Ringside that created it, or a later one.",
  });
}
