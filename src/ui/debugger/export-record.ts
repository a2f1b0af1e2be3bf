import { downloadFile } from "../components";
import { getState, getReplaySource, type DisplayedRun } from "../store";

/**
 * Downloads a record with the sources and data that it depended on, so that it replays anywhere.
 */
export async function downloadRecord(displayedRun: DisplayedRun): Promise<void> {
  const { session, principal } = getState();
  const portableRecord = await session.exportRecord(getReplaySource(displayedRun), { principal });
  const { action, id } = displayedRun.record;
  downloadFile(`${action}-${id.slice(0, 8)}.json`, `${JSON.stringify(portableRecord, null, 2)}\n`);
}
