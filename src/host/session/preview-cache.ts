import type { UnappliedAct, WorkspaceVersion } from "../../journal";
import { createByteCache, estimateMemoryBytes, type ActRecord } from "../../kernel-sim";
import type { HostEvaluationTarget } from "../pool/worker-client";

/** An evaluation that this host produced, and therefore trusts. */
export interface CachedPreview {
  readonly record: ActRecord;
  readonly version: WorkspaceVersion;
  /** That of the journal's head on which it was evaluated. */
  readonly commitId?: string;
  readonly unappliedAct?: UnappliedAct;
  /** The target of a fork or a test, which its record does not identify. */
  readonly target?: HostEvaluationTarget;
  /** Compute time, excluding waits for Calls. */
  readonly seconds: number;
  /** The `mock` setting at the time of the preview. */
  readonly mock: readonly string[];
}

const PREVIEW_CACHE_BYTES = 64 * 2 ** 20;
/** Also limits the number of previews, to about 2,000. */
const PREVIEW_OVERHEAD_BYTES = 32 * 2 ** 10;

export function createPreviewCache(): ReturnType<typeof createByteCache<string, CachedPreview>> {
  let previousFiles: WorkspaceVersion["files"] | undefined;
  return createByteCache(PREVIEW_CACHE_BYTES, ({ record, version: { files } }) => {
    let byteCount = PREVIEW_OVERHEAD_BYTES + estimateMemoryBytes(record);
    // A preview retains its version, which shares its unchanged files with the previous one.
    if (previousFiles !== undefined && files !== previousFiles) {
      for (const [path, text] of files)
        if (previousFiles.get(path) !== text) byteCount += text.length;
    }
    previousFiles = files;
    return byteCount;
  });
}
