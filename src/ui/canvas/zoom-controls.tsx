import { Panel, useReactFlow, type ReactFlowInstance } from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../components";

const ZOOM_ANIMATION = { duration: 160 };

/** The zoom commands, with their key bindings on the recipe canvas. */
export const ZOOM_COMMANDS = [
  {
    label: "Zoom in",
    icon: ZoomIn,
    keys: "[Shift]+Equal",
    applyZoom: (flowInstance: ReactFlowInstance) => flowInstance.zoomIn(ZOOM_ANIMATION),
  },
  {
    label: "Zoom out",
    icon: ZoomOut,
    keys: "Minus",
    applyZoom: (flowInstance: ReactFlowInstance) => flowInstance.zoomOut(ZOOM_ANIMATION),
  },
  {
    label: "Fit",
    icon: Maximize,
    keys: "Digit0",
    applyZoom: (flowInstance: ReactFlowInstance) =>
      flowInstance.fitView({ ...ZOOM_ANIMATION, maxZoom: 1, padding: "20px" }),
  },
];

export function ZoomControls({ children }: { children?: ReactNode }): ReactNode {
  const flowInstance = useReactFlow();
  return (
    <Panel position="bottom-left" className="flow-controls">
      {ZOOM_COMMANDS.map(({ label, icon, applyZoom }) => (
        <IconButton
          key={label}
          size="small"
          icon={icon}
          label={label}
          onClick={() => void applyZoom(flowInstance)}
        />
      ))}
      {children}
    </Panel>
  );
}
