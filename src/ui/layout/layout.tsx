import { ChevronDown, ChevronUp, Code, FolderTree, History, Play } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Explorer } from "../explorer";
import {
  ErrorBoundary,
  IconButton,
  PHONE_MEDIA_QUERY,
  Split,
  Tabs,
  useMediaQuery,
} from "../components";
import { RunPanel } from "../run";
import { IS_EMBEDDED, setPanelCollapsed, setState, showPane, useRingside } from "../store";
import { useShallow } from "zustand/shallow";
import { EditorArea } from "./editor-area";
import { PANES, MOBILE_TOOLBARS } from "../features";

const SCREENS = {
  explorer: {
    label: "Browse",
    icon: FolderTree,
    content: (
      <ErrorBoundary name="The explorer">
        <Explorer />
      </ErrorBoundary>
    ),
  },
  editor: { label: "Edit", icon: Code, content: <EditorArea /> },
  run: {
    label: "Run",
    icon: Play,
    content: (
      <ErrorBoundary name="The run panel">
        <RunPanel />
      </ErrorBoundary>
    ),
  },
  panes: { label: "Inspect", icon: History, content: <BottomPanel /> },
};

export function Layout(): ReactNode {
  const collapsedPanels = useRingside((state) => state.folded);
  const tabBarHeight = useMediaQuery("(pointer: coarse)") ? 44 : 38;
  if (useMediaQuery(PHONE_MEDIA_QUERY)) return <PhoneLayout />;
  const getCollapseOptions = (
    panelName: keyof typeof collapsedPanels,
    collapsedSize: number,
  ): ComponentProps<typeof Split>["collapse"] => ({
    collapsedSize,
    isCollapsed: collapsedPanels[panelName],
    onChange: (isCollapsed) => setPanelCollapsed(panelName, isCollapsed),
  });
  const { explorer, editor, run, panes } = SCREENS;
  const centerColumn = (
    <Split
      label="bottom panel"
      orientation="vertical"
      sizedPane="second"
      size="34%"
      collapse={getCollapseOptions("panes", tabBarHeight)}
    >
      {editor.content}
      {panes.content}
    </Split>
  );
  const mainArea = (
    <Split label="run panel" sizedPane="second" size={innerWidth > 1600 ? 440 : 348}>
      {centerColumn}
      {run.content}
    </Split>
  );
  if (IS_EMBEDDED) return mainArea;
  return (
    <Split
      label="explorer"
      sizedPane="first"
      size={innerWidth > 1600 ? 248 : 200}
      collapse={getCollapseOptions("explorer", 0)}
    >
      {!collapsedPanels.explorer && explorer.content}
      {mainArea}
    </Split>
  );
}

/** On a phone, one part fills the screen at a time. */
function PhoneLayout(): ReactNode {
  const activeScreen = useRingside((state) => state.screen);
  const screenEntries = Object.entries(SCREENS).filter(
    ([name]) => !(IS_EMBEDDED && name === "explorer"),
  );
  return (
    <div className="phone-layout">
      <div className="pane grow">
        <div key={activeScreen} className="grow">
          {SCREENS[activeScreen].content}
        </div>
        {MOBILE_TOOLBARS.map((Bar, index) => (
          <ErrorBoundary key={index} name="A toolbar" quiet>
            <Bar />
          </ErrorBoundary>
        ))}
      </div>
      <nav className="screens" aria-label="Screens">
        {screenEntries.map(([name, { label, icon: Icon }]) => (
          <button
            key={name}
            type="button"
            aria-current={name === activeScreen}
            onClick={() => setState({ screen: name as typeof activeScreen })}
          >
            <Icon />
            {label}
          </button>
        ))}
      </nav>
    </div>
  );
}

function BottomPanel(): ReactNode {
  const selectedLabel = useRingside((state) => state.pane);
  const badgeCounts = useRingside(
    useShallow((state) => PANES.map(({ count: getCount }) => getCount?.(state))),
  );
  const { label, component: Pane } =
    PANES.find((pane) => pane.label === selectedLabel) ?? PANES[0]!;
  const tabs = PANES.map((pane, index) => ({ value: pane.label, count: badgeCounts[index] }));
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const isCollapsed = useRingside((state) => state.folded.panes) && !isPhone;
  const toggleButton = (
    <IconButton
      icon={isCollapsed ? ChevronUp : ChevronDown}
      size="small"
      label={isCollapsed ? "Expand this panel" : "Collapse this panel"}
      shortcut="$mod+KeyJ"
      onClick={() => setPanelCollapsed("panes")}
    />
  );
  return (
    <div className="panes" data-tour="panes">
      <Tabs
        label="Panes"
        tabs={tabs}
        value={isCollapsed ? "" : label}
        actions={!isPhone && toggleButton}
        onChange={showPane}
      >
        <section key={label} className="pane surface" aria-label={label} inert={isCollapsed}>
          <ErrorBoundary name={label}>
            <Pane />
          </ErrorBoundary>
        </section>
      </Tabs>
    </div>
  );
}
