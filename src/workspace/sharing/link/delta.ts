import * as z from "zod";
import { formatValueForError } from "../../../kernel-sim";
import type { Files } from "../../files";
import { assertSafePaths } from "../check-paths";
import { createDamagedBundleError, createBundleTooLargeError } from "../bundle-schema";
import { applySplices, computeSplices, type Splice } from "../splices";
import { MAX_LINK_BYTES, SEND_AS_FILE_FIX } from "./envelope";

/**
 * For each file that differs from a base: its full text, its splices, or `null` if it is deleted.
 */
export type FilesDelta = readonly (readonly [
  path: string,
  change: string | readonly Splice[] | null,
])[];

const offsetSchema = z.int().min(0);
const splicesSchema = z.array(z.tuple([offsetSchema, offsetSchema, z.string()]));
export const deltaSchema: z.ZodType<FilesDelta> = z.array(
  z.tuple([z.string(), z.union([z.string(), splicesSchema, z.null()])]),
);

export function computeDelta(baseFiles: Files, files: Files): FilesDelta {
  const deletedPaths = [...baseFiles.keys()].filter((path) => !files.has(path));
  const changedFiles = [...files].filter(([path, text]) => baseFiles.get(path) !== text);
  return [
    ...deletedPaths.map((path) => [path, null] as const),
    ...changedFiles.map(([path, text]) => {
      const baseText = baseFiles.get(path);
      return [path, baseText === undefined ? text : computeSplices(baseText, text)] as const;
    }),
  ];
}

/** The size charged for listing one file in one version. */
const LISTING_COST_BYTES = 32;

/**
 * Creates a function that applies the deltas of one link. Small deltas can expand to a lot of text,
 * so their total output is limited to `MAX_LINK_BYTES`.
 */
export function createDeltaApplier(): (baseFiles: Files, delta: FilesDelta) => Files {
  let remainingBytes = MAX_LINK_BYTES;
  const consumeBudget = (characterCount: number): void => {
    remainingBytes -= characterCount;
    if (remainingBytes < 0)
      throw createBundleTooLargeError("link", MAX_LINK_BYTES, SEND_AS_FILE_FIX);
  };
  return (baseFiles, delta) => {
    consumeBudget((baseFiles.size + delta.length) * LISTING_COST_BYTES);
    const files = new Map(baseFiles);
    for (const [path, change] of delta) {
      if (change === null) {
        files.delete(path);
        continue;
      }
      const text =
        typeof change === "string" ? change : applySplices(baseFiles.get(path) ?? "", change);
      if (text === undefined)
        throw createDamagedBundleError(
          "link",
          `a delta does not apply to ${formatValueForError(path)}`,
          "files",
        );
      consumeBudget(text.length);
      files.set(path, text);
    }
    if (delta.some(([path]) => !baseFiles.has(path))) {
      for (const path of files.keys()) consumeBudget(path.length);
      assertSafePaths([...files.keys()]);
    }
    return files;
  };
}
