import { getOpenWorkspace } from "../../persistence";
import { startReplay, setRunSelection, setState } from "../../store";

/** Replays the Act that came with the workspace, and restores the sender's selection. */
export async function replaySharedAct(): Promise<void> {
  const { act, selection } = getOpenWorkspace().opening;
  if (act === undefined) return;
  setState({ pane: "Timeline", screen: "run" });
  if (await startReplay(act)) setRunSelection(selection);
}
