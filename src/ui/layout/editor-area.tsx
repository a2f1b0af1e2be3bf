import { FileUp, MousePointerClick, PanelLeft, Plus, Table2, X } from "lucide-react";
import type { ReactNode } from "react";
import { ErrorBoundary, Button, EmptyState, IconButton } from "../components";
import {
  closeTab,
  setPanelCollapsed,
  openDialog,
  openTab,
  isSameTab,
  useRingside,
  type EditorTab,
} from "../store";
import { EDITORS } from "../features";

export function EditorArea(): ReactNode {
  const tabs = useRingside((state) => state.tabs);
  const activeTab = useRingside((state) => state.tab);
  const isExplorerHidden = useRingside((state) => state.folded.explorer);
  const editor = activeTab && EDITORS.get(activeTab.type);
  return (
    <div className="pane" data-tour="editor">
      <nav className="open-tabs" aria-label="Open tabs">
        {isExplorerHidden && (
          <IconButton
            icon={PanelLeft}
            className="wide-only"
            label="Show the explorer"
            shortcut="$mod+KeyB"
            onClick={() => setPanelCollapsed("explorer")}
          />
        )}
        {tabs.map((tab) => (
          <EditorTabContent key={getTabKey(tab)} tab={tab} isActive={isSameTab(tab, activeTab)} />
        ))}
      </nav>
      <div className="grow surface">
        {activeTab && editor ? (
          <ErrorBoundary key={getTabKey(activeTab)} name="This editor">
            <editor.component name={activeTab.name} />
          </ErrorBoundary>
        ) : (
          <EmptyEditorArea />
        )}
      </div>
    </div>
  );
}

function EmptyEditorArea(): ReactNode {
  const hasKinds = useRingside((state) => state.definitions.kinds.size > 0);
  if (hasKinds) {
    return (
      <EmptyState
        icon={MousePointerClick}
        title="Nothing is open"
        action={<Button onClick={() => openDialog("palette")}>Search</Button>}
      >
        Select a Function, a recipe or a kind in the explorer, or create one with +.
      </EmptyState>
    );
  }
  const actionButtons = (
    <div className="row">
      <Button variant="primary" icon={FileUp} onClick={() => openDialog("import-data")}>
        Choose files
      </Button>
      <Button icon={Plus} onClick={() => openDialog("create", "kind")}>
        Create a kind
      </Button>
    </div>
  );
  return (
    <EmptyState icon={Table2} title="Start with your data" action={actionButtons}>
      Drop Excel or CSV files here. Each becomes a kind: a type of object, and its table.
    </EmptyState>
  );
}

const getTabKey = ({ type, name }: EditorTab): string => `${type} ${name}`;

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function EditorTabContent({ tab, isActive }: { tab: EditorTab; isActive: boolean }): ReactNode {
  const editor = EDITORS.get(tab.type);
  if (editor === undefined) return null;
  const title = editor.title?.(tab.name) ?? tab.name;
  return (
    <div
      className="open-tab"
      data-active={isActive}
      ref={isActive ? scrollIntoView : undefined}
      onAuxClick={({ button }) => button === 1 && closeTab(tab)}
    >
      <button type="button" className="row" aria-current={isActive} onClick={() => openTab(tab)}>
        <editor.icon />
        <span className="truncate">{title}</span>
      </button>
      <button
        type="button"
        className="open-tab-close"
        aria-label={`Close ${title}`}
        onClick={() => closeTab(tab)}
      >
        <X />
      </button>
    </div>
  );
}
