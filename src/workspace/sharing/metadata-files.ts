import * as z from "zod";
import type { JournalExport, WorkspaceBundle } from "./bundle";
import {
  initialViewSchema,
  parseBundleJson,
  bundledJournalSchema,
  standaloneSchema,
} from "./bundle-schema";

const JOURNAL_FILE = ".ringside/journal.json";
const INITIAL_VIEW_FILE = ".ringside/opening.json";
export const RECORD_FILE = ".ringside/record.json";

/** The paths in a directory or a zip for the parts of a bundle that are not workspace files. */
export const METADATA_FILES = [JOURNAL_FILE, INITIAL_VIEW_FILE, RECORD_FILE];

const journalSchema = bundledJournalSchema.extend({
  versions: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))),
  files: z.record(z.string(), z.string()),
}) satisfies z.ZodType<JournalExport>;

const initialViewFileSchema = z.object({ format: z.literal(1), opening: initialViewSchema });

/**
 * Builds the hidden files for the journal and the initial view, and a `.gitignore` that excludes
 * them.
 */
export function buildMetadataFiles({
  journal,
  opening: initialView = {},
}: WorkspaceBundle): Map<string, string> {
  const metadataFiles = new Map([[".gitignore", ".ringside/\n"]]);
  const { act: standaloneRecord, ...view } = initialView;
  const isStandalone = typeof standaloneRecord === "object";
  if (
    journal &&
    [journal.applied, journal.attempts, journal.deployments].some((list) => list?.length)
  ) {
    metadataFiles.set(JOURNAL_FILE, JSON.stringify(journal));
  }
  if (isStandalone) metadataFiles.set(RECORD_FILE, JSON.stringify(standaloneRecord));
  if (standaloneRecord)
    metadataFiles.set(
      INITIAL_VIEW_FILE,
      JSON.stringify({ format: 1, opening: isStandalone ? view : initialView }),
    );
  return metadataFiles;
}

/** The inverse of `buildMetadataFiles`. */
export function readMetadataFiles(
  sourceType: string,
  metadataFiles: ReadonlyMap<string, string>,
): Pick<WorkspaceBundle, "journal" | "opening"> {
  const readJsonFile = <T>(path: string, schema: z.ZodType<T>): T | undefined => {
    const text = metadataFiles.get(path);
    return text === undefined
      ? undefined
      : parseBundleJson(`${sourceType}'s ${path}`, schema, text);
  };
  const standaloneRecord = readJsonFile(RECORD_FILE, standaloneSchema);
  return {
    journal: readJsonFile(JOURNAL_FILE, journalSchema),
    opening: {
      ...readJsonFile(INITIAL_VIEW_FILE, initialViewFileSchema)?.opening,
      ...(standaloneRecord && { act: standaloneRecord }),
    },
  };
}
