import type { WorkspaceBundle } from "../../workspace/sharing";
import { downloadFile } from "../components";
import { getState } from "../store";
import { getOpenWorkspace } from "./workspace-handle";

export async function saveAsZip(bundle: WorkspaceBundle): Promise<void> {
  const { toZip } = await import("../../workspace/sharing/zip");
  const nameParts = getState().definitions.name.match(/[\p{L}\p{N}]+/gu) ?? ["workspace"];
  downloadFile(`${nameParts.join("-").toLowerCase()}.zip`, await toZip(bundle));
}

/** Exports the current in-memory files, even if the browser has failed to store them. */
export async function exportWorkspace(shouldIncludeJournal: boolean): Promise<void> {
  const { journal, opening: initialView } = getOpenWorkspace();
  const journalFields = shouldIncludeJournal
    ? { journal: await journal.export(), opening: initialView }
    : {};
  await saveAsZip({ files: getState().files, ...journalFields });
}
