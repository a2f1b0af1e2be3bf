import { useEffect, useState } from "react";
import { captureResult, unwrapResult } from "../../kernel-sim";
import { describeBundleData, assertNoSecrets, type WorkspaceBundle } from "../../workspace/sharing";
import { toLink } from "../../workspace/sharing/link";
import { getEnteredSecrets } from "../drivers";
import { getPageUrl } from "../persistence";
import { formatErrorMessage, getState } from "../store";
import { buildActBundle, getShareableRun, buildCodeBundle, buildWorkspaceBundle } from "./bundles";

export type ShareScope = "workspace" | "act" | "code";

/** If `bundle` is set and `link` is not, the bundle is too large for a link. */
export interface SharePayload {
  readonly bundle?: WorkspaceBundle;
  readonly dataSummary?: readonly string[];
  readonly link?: string;
  readonly errorMessage?: string;
}

/** Chromium does not open a longer URL. */
const MAX_LINK_LENGTH = 2_000_000;
/** Longer text rarely compresses to a link that opens, and compressing it would block the page. */
const MAX_PACKED_TEXT_LENGTH = 6_000_000;

async function buildShareLink(bundle: WorkspaceBundle): Promise<string | undefined> {
  const { files, journal, opening: initialView } = bundle;
  const recordsJson = JSON.stringify([journal?.applied, journal?.attempts, initialView]);
  const totalLength = [...files.values(), recordsJson].reduce((sum, text) => sum + text.length, 0);
  if (totalLength > MAX_PACKED_TEXT_LENGTH) return undefined;
  const result = await captureResult(() => toLink(getPageUrl(), bundle));
  if (result.outcome !== "ok" && result.errors[0]?.code === "parcel-too-large") return undefined;
  const link = unwrapResult(result);
  return link.length <= MAX_LINK_LENGTH ? link : undefined;
}

async function buildSharePayload(
  buildBundle: () => WorkspaceBundle | Promise<WorkspaceBundle>,
): Promise<SharePayload> {
  try {
    const bundle = await buildBundle();
    assertNoSecrets(bundle, getEnteredSecrets());
    return { bundle, dataSummary: describeBundleData(bundle), link: await buildShareLink(bundle) };
  } catch (error) {
    return { errorMessage: formatErrorMessage(error) };
  }
}

/** Builds a payload per scope from the state at mount. Each appears as soon as it is ready. */
export function useSharePayloads(): Partial<Record<ShareScope, SharePayload>> {
  const [payloads, setPayloads] = useState<Partial<Record<ShareScope, SharePayload>>>({});
  useEffect(() => {
    const state = getState();
    const shareableRun = getShareableRun(state);
    const addPayload = async (
      scope: ShareScope,
      buildBundle: () => WorkspaceBundle | Promise<WorkspaceBundle>,
    ): Promise<void> => {
      const payload = await buildSharePayload(buildBundle);
      setPayloads((previousPayloads) => ({ ...previousPayloads, [scope]: payload }));
    };
    void addPayload("workspace", () => buildWorkspaceBundle(state));
    void addPayload("code", () => buildCodeBundle(state));
    if (shareableRun) void addPayload("act", () => buildActBundle(state, shareableRun));
  }, []);
  return payloads;
}
