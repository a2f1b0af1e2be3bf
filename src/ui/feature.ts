import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { PageState, DisplayedRun, EditorTab } from "./store";

/**
 * What one directory contributes to the page. The default export of each
 * `src/ui/NAME/feature.ts(x)` is discovered at build time. It is loaded before first paint, so keep
 * it small and make components `lazy`.
 */
export interface Feature {
  /** Sort order of the feature's commands, ascending. Default: after all features that set it. */
  readonly order?: number;
  /** Called once, as the page loads. One feature opens the first workspace here. */
  readonly start?: () => void | Promise<void>;
  /** Editors by tab `type`. */
  readonly editors?: Readonly<Record<string, EditorDefinition>>;
  /** Rows at the top of the explorer, for workspace-wide editors. */
  readonly views?: readonly ExplorerViewDefinition[];
  /** Tabs of the bottom panel. */
  readonly panes?: readonly PaneDefinition[];
  readonly header?: readonly HeaderItem[];
  /** Displayed under the header. Each renders a `Banner`, or nothing. */
  readonly banners?: readonly ComponentType[];
  /** Displayed on a phone, above the screen tabs. */
  readonly mobileToolbars?: readonly ComponentType[];
  /** Opened by name with `openDialog`. Each renders a `Dialog`. */
  readonly dialogs?: Readonly<Record<string, ComponentType<DialogProps>>>;
  readonly commands?: readonly FeatureCommand[];
  /** For the shortcuts sheet: keys that the feature binds itself, by description. */
  readonly shortcuts?: readonly { where: string; keys: Readonly<Record<string, string>> }[];
  /** Additional ways to create an item in an explorer section, besides a blank item. */
  readonly creators?: readonly ExplorerCreateAction[];
  /** Items of the current run's menu. */
  readonly runActions?: readonly RunMenuAction[];
}

export interface EditorDefinition {
  readonly icon: LucideIcon;
  /** Default: the tab's name. */
  readonly title?: (name: string) => string;
  /**
   * Fills the editor area. It is remounted for each tab, and is mounted only while that tab is
   * active.
   */
  readonly component: ComponentType<{ name: string }>;
}

export interface ExplorerViewDefinition {
  readonly label: string;
  readonly tab: EditorTab;
  readonly order: number;
}

/** The layout wraps a pane in a region whose accessible name is `label`. */
export interface PaneDefinition {
  readonly label: string;
  /** Timeline is 10, History 20, Problems 30. */
  readonly order: number;
  readonly component: ComponentType;
  /** A count to show beside the label, unless it is 0. */
  readonly count?: (state: PageState) => number;
}

export interface HeaderItem {
  readonly slot: "start" | "end";
  readonly component: ComponentType;
}

export interface DialogProps {
  readonly onClose: () => void;
  /** The `argument` passed to `openDialog`. */
  readonly argument: unknown;
}

/** An entry of the command palette, and of the shortcuts sheet if it has a shortcut. */
export interface FeatureCommand {
  readonly title: string;
  readonly icon?: LucideIcon;
  /**
   * In tinykeys syntax: `$mod+Enter`, `Shift+F10`. It is also active in editors, so use a modifier.
   */
  readonly shortcut?: string;
  readonly isAvailable?: (state: PageState) => boolean;
  readonly run: () => unknown;
}

export interface ExplorerCreateAction {
  readonly section: "function" | "recipe" | "kind" | "driver" | "role" | "test";
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly run: () => unknown;
}

export interface RunMenuAction {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly isAvailable?: (displayedRun: DisplayedRun) => boolean;
  readonly run: (displayedRun: DisplayedRun) => unknown;
}
