import { PanelBottom, PanelLeft, X } from "lucide-react";
import type { Feature } from "../feature";
import { closeTab, setPanelCollapsed, getState, openTab, isSameTab } from "../store";

function cycleTab(offset: number): void {
  const { tabs, tab } = getState();
  const nextTab = tabs.at(
    (tabs.findIndex((candidateTab) => isSameTab(candidateTab, tab)) + offset) % tabs.length,
  );
  if (nextTab) openTab(nextTab);
}

export default {
  commands: [
    {
      title: "Hide or show the explorer",
      icon: PanelLeft,
      shortcut: "$mod+KeyB",
      run: () => setPanelCollapsed("explorer"),
    },
    {
      title: "Collapse or expand the bottom panel",
      icon: PanelBottom,
      shortcut: "$mod+KeyJ",
      run: () => setPanelCollapsed("panes"),
    },
    { title: "Next tab", shortcut: "Alt+PageDown", run: () => cycleTab(1) },
    { title: "Previous tab", shortcut: "Alt+PageUp", run: () => cycleTab(-1) },
    {
      title: "Close this tab",
      icon: X,
      isAvailable: ({ tab }) => tab !== undefined,
      run: () => closeTab(getState().tab!),
    },
  ],
} satisfies Feature;
