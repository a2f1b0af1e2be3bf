import { expect } from "vitest";
import { loadWorkspace } from "../..";
import { LIBRARY_FILES } from "../../testing/files";
import type { ComparedVersion } from "..";

/** Replaces the first `searchText` in `file`, by default the manifest. */
export type TextEdit = readonly [searchText: string, replacementText: string, file?: string];

/** Returns the library workspace with `edits` applied. An edit of a missing file creates it. */
export function buildVersion(...edits: readonly TextEdit[]): ComparedVersion {
  const files = new Map(Object.entries(LIBRARY_FILES));
  for (const [searchText, replacementText, file = "ringside.yaml"] of edits) {
    const text = files.get(file) ?? "";
    expect(text).toContain(searchText);
    files.set(file, text.replace(searchText, replacementText));
  }
  const { definitions, fatal } = loadWorkspace(files);
  expect(fatal).toEqual([]);
  return { definitions, files };
}

export const RENAME_MEMBER_EDITS: readonly TextEdit[] = [
  ["  Member:\n", "  Patron:\n    was: Member\n"],
  ["ref: Member", "ref: Patron"],
  ["ref: Member", "ref: Patron"],
];
