import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Halt } from "../kernel-sim";

/** A path may contain a colon, so only the schemes of databases are recognized without `//`. */
const SCHEME_PATTERN = /^(?:[a-z][\w+.:-]*(?=:\/\/)|(?:file|sqlite3?|postgres|postgresql)(?=:))/i;

export const isPostgresUrl = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location);

/**
 * Returns `location` as a PostgreSQL URL or an absolute path. A relative path is resolved against
 * `baseDirectory`. An error never quotes a URL, as it may contain a password.
 */
export function resolveJournalLocation(location: string, baseDirectory = "."): string {
  const scheme = SCHEME_PATTERN.exec(location)?.[0];
  if (location === "") throw createLocationError("The journal's location is empty.");
  if (scheme === undefined) return resolve(baseDirectory, location);
  if (scheme.toLowerCase() === "file") return parseFileUrl(location);
  if (!isPostgresUrl(location))
    throw createLocationError(
      `A journal's location cannot start with "${/^[^:]*:\/{0,2}/.exec(location)?.[0]}".`,
    );
  // A delimiter in the password ends the authority early, so part of the password would be parsed
  // as the host or the database, and appear in error messages.
  if (/^\w+:\/\/[^/?#]*(?:[/#][^?]*|[^?]*\?[^=]*)@/.test(location)) {
    throw createLocationError(
      'The journal\'s PostgreSQL URL has an "@" after its host.',
      'Percent-encode "/", "?", "#" and "@" in the user name, the password and the database name.',
    );
  }
  return location;
}

/** Returns a resolved location without a URL's password and parameters, for display. */
export function formatJournalLocation(location: string): string {
  if (!isPostgresUrl(location)) return location;
  return location.replace(/[?#].*/s, "").replace(/^(\w+:\/\/[^:/]*):[^/]*@/, "$1@");
}

function parseFileUrl(url: string): string {
  const error = createLocationError(
    "A journal's file URL must be an absolute path, with no host, query or fragment.",
    "Write it as file:///path/to/journal.db, or pass a plain path.",
  );
  if (!/^file:\/[^?#]*$/i.test(url)) throw error;
  try {
    return fileURLToPath(url);
  } catch {
    throw error;
  }
}

function createLocationError(
  message: string,
  fix = "Use the path of a SQLite file, a file:// URL, or a postgres:// URL.",
): Halt {
  return new Halt("invalid", { code: "bad-journal-location", message, fix });
}
