import * as zip from "@zip.js/zip.js/lib/zip-core.js";
import { Halt } from "../../../kernel-sim";
import { collectBundle, type BundleSourceEntry } from "../collect-bundle";
import { buildMetadataFiles } from "../metadata-files";
import type { WorkspaceBundle } from "../bundle";
import { createDamagedBundleError } from "../bundle-schema";

const ZIP_OPTIONS = { useWebWorkers: false, checkCrc32: true };

/** Builds a zip that extracts to a workspace directory that the CLI can run. */
export async function toZip(bundle: WorkspaceBundle): Promise<Uint8Array<ArrayBuffer>> {
  const zipWriter = new zip.ZipWriter(new zip.Uint8ArrayWriter(), ZIP_OPTIONS);
  for (const [path, text] of [...bundle.files, ...buildMetadataFiles(bundle)])
    await zipWriter.add(path, new zip.TextReader(text));
  return zipWriter.close();
}

/** Reads a zip from `toZip`, or any zip of a workspace directory. */
export async function parseZip(bytes: Uint8Array): Promise<WorkspaceBundle> {
  try {
    const zipEntries = await new zip.ZipReader(
      new zip.Uint8ArrayReader(bytes),
      ZIP_OPTIONS,
    ).getEntries();
    const entries = zipEntries.flatMap((entry): BundleSourceEntry[] =>
      entry.directory
        ? []
        : [
            {
              // Some Windows tools write backslashes as separators.
              path: entry.filename.replaceAll("\\", "/").replace(/^\.\//, ""),
              size: entry.uncompressedSize,
              isLink: entry.symlink,
              readBytes: () => entry.getData(new zip.Uint8ArrayWriter()),
            },
          ],
    );
    return await collectBundle("zip", entries);
  } catch (error) {
    if (error instanceof Halt) throw error;
    throw createDamagedBundleError("zip", (error as Error).message.toLowerCase());
  }
}
