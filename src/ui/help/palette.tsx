import { Command, defaultFilter } from "cmdk";
import { ChevronRight, PanelBottom, Search, UserRound, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { OWNER_PRINCIPAL } from "../../kernel-sim";
import { listEntryNames, openEntry, SECTIONS } from "../explorer";
import type { DialogProps } from "../feature";
import { COMMANDS, EDITORS, PANES, RUN_ACTIONS, VIEWS } from "../features";
import { Shortcut, useReturnFocus } from "../components";
import {
  runWithErrorToast,
  getState,
  openTab,
  setPrincipal,
  showPane,
  type PageState,
} from "../store";
import "./help.css";

interface PaletteItem {
  readonly title: string;
  /** The type of item, such as `view` or `pane`. */
  readonly category?: string;
  readonly icon?: LucideIcon;
  readonly shortcut?: string;
  readonly run: () => unknown;
}

const MAX_RESULTS = 60;

function buildPaletteItems(state: PageState): PaletteItem[] {
  const { definitions, files, run } = state;
  const commands = COMMANDS.filter(({ isAvailable }) => isAvailable?.(state) ?? true);
  return [
    ...commands,
    ...RUN_ACTIONS.flatMap((action) =>
      run && action.isAvailable?.(run) !== false
        ? { ...action, title: action.label, run: () => action.run(run) }
        : [],
    ),
    ...VIEWS.map(({ label, tab }) => ({
      title: label,
      category: "view",
      icon: EDITORS.get(tab.type)?.icon,
      run: () => openTab(tab),
    })),
    ...PANES.map(({ label }) => ({
      title: label,
      category: "pane",
      icon: PanelBottom,
      run: () => showPane(label),
    })),
    ...SECTIONS.flatMap(({ type, noun, icon }) =>
      listEntryNames(type, definitions, files.keys()).map((title) => ({
        title,
        category: noun,
        icon,
        run: () => openEntry(type, title),
      })),
    ),
    ...[OWNER_PRINCIPAL, ...definitions.principals.keys()].map((name) => ({
      title: `Run as ${name}`,
      icon: UserRound,
      run: () => setPrincipal(name),
    })),
  ];
}

function rankItems(items: readonly PaletteItem[], searchText: string): PaletteItem[] {
  const scoredItems = items.map((item) => ({
    item,
    score: searchText ? defaultFilter(`${item.title} ${item.category ?? ""}`, searchText) : 1,
  }));
  return scoredItems
    .filter(({ score }) => score > 0.01)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_RESULTS)
    .map(({ item }) => item);
}

export default function Palette({ onClose }: DialogProps): ReactNode {
  const [items] = useState(() => buildPaletteItems(getState()));
  const [searchText, setSearch] = useState("");
  const returnFocus = useReturnFocus();
  // Restore focus before the command runs, because the command may move it.
  const closePalette = (): void => {
    flushSync(onClose);
    returnFocus();
  };
  const runItem = (item: PaletteItem): void => {
    closePalette();
    void runWithErrorToast(item.run);
  };
  return (
    <Command.Dialog
      open
      label="Command palette"
      overlayClassName="scrim"
      contentClassName="dialog palette"
      shouldFilter={false}
      loop
      onOpenChange={closePalette}
    >
      <div className="palette-search">
        <Search className="muted" />
        <Command.Input
          placeholder="Go to anything, or run a command"
          value={searchText}
          onValueChange={setSearch}
        />
      </div>
      <Command.List>
        <Command.Empty className="muted padded">No matches.</Command.Empty>
        {rankItems(items, searchText).map((item) => {
          const { title, category = "", icon: Icon = ChevronRight, shortcut } = item;
          return (
            <Command.Item
              key={`${title} ${category}`}
              value={`${title} ${category}`}
              className="menu-item"
              onSelect={() => runItem(item)}
            >
              <Icon />
              <span className="grow truncate">{title}</span>
              {shortcut ? (
                <Shortcut keys={shortcut} decorative />
              ) : (
                <span className="muted small">{category}</span>
              )}
            </Command.Item>
          );
        })}
      </Command.List>
    </Command.Dialog>
  );
}
