import { getOwnProperty } from "../../kernel-sim";
import type { Files } from "../files";
import type { JournalExport } from "./bundle";

export function expandVersions({ versions, files }: JournalExport): Map<string, Files> {
  const resolveListing = (listing: JournalExport["versions"][string]): Files =>
    new Map(listing.map(([path, key]) => [path, getOwnProperty(files, key) ?? ""]));
  return new Map(Object.entries(versions).map(([id, listing]) => [id, resolveListing(listing)]));
}

/** The inverse of `expandVersions`. A text that several versions share is stored once. */
export function compactVersions(
  versions: ReadonlyMap<string, Files>,
): Pick<JournalExport, "versions" | "files"> {
  const keys = new Map<string, string>();
  const getTextKey = (text: string): string => {
    if (!keys.has(text)) keys.set(text, String(keys.size));
    return keys.get(text) ?? "";
  };
  const listings = [...versions].map(
    ([id, files]) =>
      [id, [...files].map(([path, text]) => [path, getTextKey(text)] as const)] as const,
  );
  return {
    versions: Object.fromEntries(listings),
    files: Object.fromEntries([...keys].map(([text, key]) => [key, text])),
  };
}

/**
 * Adds the preview `record` and its `files` to `journal`, so that the recipient can replay it after
 * any edit.
 */
export function addPreviewToJournal(
  journal: JournalExport,
  record: { readonly id: string; readonly version: string },
  files: Files,
): JournalExport {
  if ([...journal.applied, ...journal.attempts].some(({ id }) => id === record.id)) return journal;
  const versions = expandVersions(journal).set(record.version, files);
  return { ...journal, attempts: [...journal.attempts, record], ...compactVersions(versions) };
}
