import type { Replay } from "../../../host";
import { closeDialog, executeRun, showPane } from "../../store";

/** Closes the comparison dialog and opens the forked run in the debugger. It cannot be applied. */
export async function showFork(
  createFork: (signal: AbortSignal) => Replay | Promise<Replay>,
): Promise<void> {
  closeDialog();
  const replayRun = await executeRun("replay", async (signal) => {
    const { record, timeline = [], files } = await createFork(signal);
    return { record, origin: "fork", timeline, files };
  });
  if (replayRun) showPane("Timeline");
}
