import { useEffect, type ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout, usePanelRef } from "react-resizable-panels";
import { safeLocalStorage } from "../../store";

interface SplitProps {
  /** Labels the resize handle, and is the key under which the size is persisted. */
  readonly label: string;
  readonly orientation?: "horizontal" | "vertical";
  /** The pane to which `size` applies; the other fills the remaining space. */
  readonly sizedPane: "first" | "second";
  /** In pixels, or a percentage such as `"40%"`. */
  readonly size: number | string;
  /** Lets the sized pane collapse to `collapsedSize` pixels, including by dragging. */
  readonly collapse?: {
    readonly collapsedSize: number;
    readonly isCollapsed: boolean;
    readonly onChange: (isCollapsed: boolean) => void;
  };
  readonly children: readonly [ReactNode, ReactNode];
}

const MIN_PANE_SIZE_PX = 120;

/** Two panes with a resize handle between them. Fills its parent. */
export function Split({
  label,
  orientation,
  sizedPane,
  size,
  collapse,
  children,
}: SplitProps): ReactNode {
  const id = label.replaceAll(" ", "-");
  const layout = useDefaultLayout({
    id,
    storage: safeLocalStorage,
    onlySaveAfterUserInteractions: true,
  });
  const panelRef = usePanelRef();
  const isCollapsed = collapse?.isCollapsed;
  useEffect(() => {
    if (isCollapsed) panelRef.current?.collapse();
    else if (isCollapsed === false && panelRef.current?.isCollapsed())
      panelRef.current.resize(size);
  }, [isCollapsed, panelRef, size]);

  const sizedPanelProps = {
    panelRef,
    defaultSize: size,
    collapsible: collapse !== undefined,
    collapsedSize: collapse?.collapsedSize,
    groupResizeBehavior: "preserve-pixel-size",
  } as const;
  const renderPane = (pane: SplitProps["sizedPane"], content: ReactNode): ReactNode => (
    <Panel
      id={`${id}-${pane}`}
      minSize={MIN_PANE_SIZE_PX}
      {...(pane === sizedPane && sizedPanelProps)}
    >
      {content}
    </Panel>
  );
  return (
    <Group
      orientation={orientation}
      defaultLayout={layout.defaultLayout}
      onLayoutChanged={(paneSizes, changeMetadata) => {
        layout.onLayoutChanged(paneSizes, changeMetadata);
        if (changeMetadata.isUserInteraction)
          collapse?.onChange(panelRef.current?.isCollapsed() ?? false);
      }}
    >
      {renderPane("first", children[0])}
      <Separator className="split-handle" aria-label={`Resize ${label}`} />
      {renderPane("second", children[1])}
    </Group>
  );
}
