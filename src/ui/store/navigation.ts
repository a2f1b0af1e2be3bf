import type { Definitions, SourceLocation } from "../../kernel-sim";
import { getState, setState, type PageState, type EditorTab } from "./state";

export const isSameTab = (a: EditorTab | undefined, b: EditorTab | undefined): boolean =>
  a?.type === b?.type && a?.name === b?.name;

/** Activates `tab`, opening it first if necessary. */
export function openTab(tab: EditorTab): void {
  activateTab(tab);
  setState({ screen: "editor" });
}

function activateTab(tab: EditorTab): void {
  const { tabs, tab: activeTab } = getState();
  if (isSameTab(tab, activeTab)) return;
  setState({
    tab,
    tabs: tabs.some((candidateTab) => isSameTab(candidateTab, tab)) ? tabs : [...tabs, tab],
  });
}

export function closeTab(closedTab: EditorTab): void {
  const { tabs, tab } = getState();
  const index = tabs.findIndex((candidateTab) => isSameTab(candidateTab, closedTab));
  if (index < 0) return;
  const remainingTabs = tabs.toSpliced(index, 1);
  setState({
    tabs: remainingTabs,
    tab: isSameTab(tab, closedTab) ? (remainingTabs[index] ?? remainingTabs.at(-1)) : tab,
  });
}

/** Replaces `oldTab` with `newTab`, for example after a rename. */
export function replaceTab(oldTab: EditorTab, newTab: EditorTab): void {
  const mapTab = (tab: EditorTab): EditorTab => (isSameTab(tab, oldTab) ? newTab : tab);
  setState(({ tabs, tab }) => ({ tabs: tabs.map(mapTab), tab: tab && mapTab(tab) }));
}

/**
 * Returns the tab for `path`: the Function, recipe or test editor, or otherwise the plain text
 * editor.
 */
export function getTabForFile(path: string, definitions: Definitions): EditorTab {
  const [, directory, name = ""] = /^(\w+)\/([^/]+)\.(?:ts|yaml)$/.exec(path) ?? [];
  if (directory === "functions" && definitions.functions.has(name))
    return { type: "function", name };
  if (directory === "recipes") return { type: "recipe", name };
  if (directory === "tests") return { type: "test", name };
  return { type: "file", name: path };
}

/** Returns the tab for the Function or recipe that `action` runs. */
export function getTabForAction(action: string, definitions: Definitions): EditorTab | undefined {
  const body = definitions.actions.get(action)?.body;
  if (body === undefined) return undefined;
  return "function" in body
    ? { type: "function", name: body.function }
    : { type: "recipe", name: body.recipe };
}

/** Opens the file of `location`, at its line or step. */
export function revealLocation(location: SourceLocation): void {
  if (location.file === undefined) return;
  const { run, definitions } = getState();
  const isRunError = run?.record.errors?.some((problem) => problem === location);
  openTab(isRunError ? getTabForRunFile(location.file) : getTabForFile(location.file, definitions));
  setState({ revealedLocation: { ...location } });
}

/** Activates the tab for `file` as the current run executed it, without moving keyboard focus. */
export function activateRunFile({ file }: SourceLocation): void {
  if (file === undefined) return;
  const { files, run } = getState();
  if (files.has(file) || run?.files?.has(file)) activateTab(getTabForRunFile(file));
}

/** Opens `location` in the code that the current run executed. */
export function revealRunLocation(location: SourceLocation): void {
  activateRunFile(location);
  setState({ revealedLocation: { ...location }, screen: "editor" });
}

function getTabForRunFile(file: string): EditorTab {
  const { run, files, definitions } = getState();
  const executedText = run?.files?.get(file);
  const hasChanged = executedText !== undefined && executedText !== files.get(file);
  return hasChanged ? { type: "past", name: file } : getTabForFile(file, definitions);
}

export function showPane(label: string): void {
  setState({ pane: label, screen: "panes" });
  setPanelCollapsed("panes", false);
}

/** If `isCollapsed` is omitted, toggles `panelName`. */
export function setPanelCollapsed(
  panelName: keyof PageState["folded"],
  isCollapsed = !getState().folded[panelName],
): void {
  setState(({ folded: collapsedPanels }) => ({
    folded: { ...collapsedPanels, [panelName]: isCollapsed },
  }));
}

export function openDialog(name: string, argument?: unknown): void {
  setState({ dialog: { name, argument } });
}

export function closeDialog(): void {
  setState({ dialog: undefined });
}

export function toggleBreakpoint(file: string, line: number): void {
  const { breakpoints } = getState();
  const lines = new Set(breakpoints.get(file));
  if (!lines.delete(line)) lines.add(line);
  setState({ breakpoints: new Map(breakpoints).set(file, lines) });
}
