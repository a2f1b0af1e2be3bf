import type { Definitions } from "../../kernel-sim";
import { MANIFEST_FILE } from "../../workspace";
import {
  selectAction,
  getState,
  openTab,
  isSameTab,
  getTabForAction,
  getTabForFile,
} from "../store";
import { isDeclaredInManifest, type ExplorerSection } from "./sections";

/**
 * Lists the names in a section. Recipes and tests are listed by file, so invalid ones are included.
 */
export function listEntryNames(
  type: ExplorerSection["type"],
  definitions: Definitions,
  paths: Iterable<string>,
): string[] {
  if (isDeclaredInManifest(type)) return [...definitions[`${type}s`].keys()];
  const tabs = [...paths].map((path) => getTabForFile(path, definitions));
  const names = tabs.filter((tab) => tab.type === type).map(({ name }) => name);
  return names.sort(
    (a, b) => Number(b === MANIFEST_FILE) - Number(a === MANIFEST_FILE) || (a < b ? -1 : 1),
  );
}

/** Opens an entry, and selects an Action that runs it, if any, in the run panel. */
export function openEntry(type: ExplorerSection["type"], name: string): void {
  const { definitions, action } = getState();
  if (type === "action") {
    selectAction(name);
    return openTab(getTabForAction(name, definitions) ?? { type, name });
  }
  const runsEntry = (actionName: string): boolean =>
    isSameTab(getTabForAction(actionName, definitions), { type, name });
  const matchingAction = [action, ...definitions.actions.keys()].find(runsEntry);
  if (matchingAction !== undefined) selectAction(matchingAction);
  openTab({ type, name });
}
