import * as z from "zod";
import { MANIFEST_FILE, type Files } from "../../files";
import { compactVersions, expandVersions } from "../journal-export";
import type { WorkspaceBundle, StandaloneRecord } from "../bundle";
import {
  createDamagedBundleError,
  initialViewSchema,
  parseBundleJson,
  bundledJournalSchema,
  standaloneSchema,
} from "../bundle-schema";
import { computeDelta, createDeltaApplier, deltaSchema } from "./delta";
import { loadEdition, findNearestEdition } from "./editions";
import { encodeEnvelope, decodeEnvelope } from "./envelope";

/** Format 1. `files` is a delta from the edition, and every other delta is from those files. */
const payloadSchema = z.object({
  edition: z.string().optional(),
  files: deltaSchema,
  journal: bundledJournalSchema
    .extend({ versions: z.array(z.tuple([z.string(), deltaSchema])) })
    .optional(),
  opening: initialViewSchema,
  /** A standalone record, with its source files stored separately as a delta. */
  standalone: z.object({ record: standaloneSchema, files: deltaSchema }).optional(),
});

type LinkPayload = z.output<typeof payloadSchema>;

/** Builds a link to `pageUrl` that contains the entire bundle in its fragment. */
export async function toLink(
  pageUrl: string,
  { files, journal, opening: initialView = {} }: WorkspaceBundle,
): Promise<string> {
  const edition = await findNearestEdition(files);
  const { act: standaloneRecord } = initialView;
  const payload: LinkPayload = {
    edition,
    files: computeDelta(await loadEdition(edition), files),
    journal: journal && {
      format: journal.format,
      applied: journal.applied,
      attempts: journal.attempts,
      deployments: journal.deployments,
      exportedFiles: journal.exportedFiles,
      versions: [...expandVersions(journal)].map(([id, versionFiles]) => [
        id,
        computeDelta(files, versionFiles),
      ]),
    },
    opening: {
      ...initialView,
      act: typeof standaloneRecord === "object" ? undefined : standaloneRecord,
    },
    standalone:
      typeof standaloneRecord === "object"
        ? {
            record: replaceSources(standaloneRecord, new Map()),
            files: computeDelta(files, new Map(Object.entries(standaloneRecord.workspace.files))),
          }
        : undefined,
  };
  // Throws if the recipient could not open the link.
  await unpackPayload(payload);
  return `${pageUrl.replace(/#.*/, "")}#${encodeEnvelope(JSON.stringify(payload))}`;
}

/** Decodes the entire bundle in `link`, or throws a `Halt`. Runs no code from the bundle. */
export async function parseLink(link: string): Promise<WorkspaceBundle> {
  return unpackPayload(parseBundleJson("link", payloadSchema, decodeEnvelope(link)));
}

async function unpackPayload({
  edition,
  journal,
  standalone,
  ...payload
}: LinkPayload): Promise<WorkspaceBundle> {
  const applyDelta = createDeltaApplier();
  const files = applyDelta(await loadEdition(edition), payload.files);
  if (!files.has(MANIFEST_FILE))
    throw createDamagedBundleError("link", `it has no ${MANIFEST_FILE}`, "files");
  const versions = new Map(journal?.versions.map(([id, delta]) => [id, applyDelta(files, delta)]));
  const standaloneRecord =
    standalone && replaceSources(standalone.record, applyDelta(files, standalone.files));
  return {
    files,
    journal: journal && { ...journal, ...compactVersions(versions) },
    opening: { ...payload.opening, ...(standaloneRecord && { act: standaloneRecord }) },
  };
}

function replaceSources(record: StandaloneRecord, sourceFiles: Files): StandaloneRecord {
  return { ...record, workspace: { ...record.workspace, files: Object.fromEntries(sourceFiles) } };
}
