import type { Journal, Settings } from "../../host";
import { openSession } from "../../host/browser";
import { OWNER_PRINCIPAL, type JsonObject } from "../../kernel-sim";
import { MANIFEST_FILE, type Files } from "../../workspace";
import { typeChecker } from "../checker";
import { resolveActionName } from "./action-input";
import { getTabForAction, getTabForFile } from "./navigation";
import { trackDeployments } from "./pending-deployment";
import { refreshProblems, isManifestUnreadable } from "./problems";
import { showRun } from "./run";
import { syncSettingsAcrossTabs, loadSettings } from "./settings";
import { IS_EMBEDDED, getState, setState } from "./state";
import { loadView, persistViewOnChange } from "./view";

export interface OpenWorkspaceOptions {
  readonly id: string;
  readonly files: Files;
  readonly journal: Journal;
  /** The workspace came from someone else, so its code runs only on an explicit user action. */
  readonly untrusted?: boolean;
  /** The build has type-checked exactly these files, so a preview need not wait for TypeScript. */
  readonly checked?: boolean;
  readonly settings?: Settings;
  /** The initial view, used on the first visit only; later visits restore the saved view. */
  readonly file?: string;
  readonly action?: string;
  readonly input?: JsonObject;
  readonly principal?: string;
}

/** Starts the session and initializes the store. Called once per page load. */
export async function activateWorkspace(options: OpenWorkspaceOptions): Promise<void> {
  const {
    id,
    files,
    journal,
    untrusted = false,
    checked,
    file,
    input,
    principal = OWNER_PRINCIPAL,
  } = options;
  const settings = { ...loadSettings(id), ...options.settings, untrusted };
  const session = await openSession({ files, journal, checker: typeChecker, checked, settings });
  const { version, definitions, recipes, problems } = session.workspace;
  const action = options.action ?? resolveActionName(definitions);
  const isBlank = definitions.kinds.size === 0 && problems.length === 0;
  const manifestTab = isBlank ? undefined : getTabForFile(MANIFEST_FILE, definitions);
  const tab = file
    ? getTabForFile(file, definitions)
    : (getTabForAction(action, definitions) ?? manifestTab);

  setState({
    workspace: { id, untrusted },
    session,
    files,
    version,
    definitions,
    recipes,
    problems,
    settings,
    principal,
    action,
    tab,
    position: session.position,
    deploymentNumber: 0,
    revision: 0,
    tabs: tab ? [tab] : [],
    pane: "Timeline",
    folded: { explorer: false, panes: IS_EMBEDDED },
    screen: action ? "run" : "editor",
    typeCheckResults: new Map(),
    breakpoints: new Map(),
    inputs: new Map(input && [[action, input]]),
    previewAsTyped: false,
    ...loadView(id),
  });
  // The files may have been changed elsewhere since the last visit.
  if (!isManifestUnreadable(session.workspace))
    setState({ action: resolveActionName(definitions, getState().action) });
  if (!IS_EMBEDDED) persistViewOnChange(id);
  syncSettingsAcrossTabs(id);
  session.subscribe((event) => {
    if (event.type === "workspace") return;
    // The displayed Act may not exist in the new journal.
    if (event.type === "replaced") showRun(undefined);
    setState(({ revision }) => ({ position: session.position, revision: revision + 1 }));
    if (getState().problems.length > 0) refreshProblems();
  });
  trackDeployments();
  refreshProblems();
}
