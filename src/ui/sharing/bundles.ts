import { getFunctionPath, getRecipePath, getTestPath } from "../../workspace";
import {
  stripData,
  addPreviewToJournal,
  type InitialView,
  type WorkspaceBundle,
} from "../../workspace/sharing";
import { getOpenWorkspace } from "../persistence";
import { getActionInput, type PageState, type DisplayedRun } from "../store";

/** Excludes a test's Act, which ran on objects that only the test can recreate. */
export function getShareableRun({ run }: PageState): DisplayedRun | undefined {
  return run?.origin === "test" ? undefined : run;
}

export async function buildWorkspaceBundle(state: PageState): Promise<WorkspaceBundle> {
  const { session, files } = state;
  const shareableRun = getShareableRun(state);
  const journal = await getOpenWorkspace().journal.export();
  const initialView = { ...getInitialView(state), input: getActionInput(state) };
  if (shareableRun === undefined) {
    // Forward the Act that came with the workspace, because a standalone record is in no journal.
    const { act: standaloneRecord, selection } = getOpenWorkspace().opening;
    return { files, journal, opening: { ...initialView, act: standaloneRecord, selection } };
  }
  if (shareableRun.source)
    return {
      files,
      journal,
      opening: { ...initialView, ...(await exportStandaloneAct(state, shareableRun)) },
    };

  // Fetch the full record: the displayed one may be redacted for a principal or by the ceiling.
  const record = await session.record(shareableRun.record.id, { caps: ["*"] });
  const recordWorkspace = await session.getWorkspaceVersion(record.version);
  return {
    files,
    journal: addPreviewToJournal(journal, record, recordWorkspace.files),
    opening: { ...initialView, act: record.id, selection: getShareableSelection(state) },
  };
}

export async function buildActBundle(
  state: PageState,
  displayedRun: DisplayedRun,
): Promise<WorkspaceBundle> {
  const initialView = {
    ...getInitialView(state),
    ...(await exportStandaloneAct(state, displayedRun)),
  };
  return { files: stripData(state.files), opening: initialView };
}

export function buildCodeBundle(state: PageState): WorkspaceBundle {
  return { files: stripData(state.files), opening: getInitialView(state) };
}

async function exportStandaloneAct(
  state: PageState,
  displayedRun: DisplayedRun,
): Promise<InitialView> {
  const standaloneRecord = await state.session.exportRecord(
    displayedRun.source ?? displayedRun.record.id,
  );
  return { act: standaloneRecord, selection: getShareableSelection(state) };
}

function getInitialView({ tab, action, principal }: PageState): InitialView {
  const pathBuilders = new Map([
    ["function", getFunctionPath],
    ["recipe", getRecipePath],
    ["test", getTestPath],
    ["file", String],
  ]);
  return { file: tab && pathBuilders.get(tab.type)?.(tab.name), action, principal };
}

/** Omits `edits`, which the recipient's replay recomputes. */
function getShareableSelection({ selection }: PageState): InitialView["selection"] {
  if (selection === undefined) return undefined;
  const { edits: _, ...position } = selection;
  return position;
}
