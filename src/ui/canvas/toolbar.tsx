import { Blocks, Braces, CodeXml, Keyboard, Redo2, SlidersHorizontal, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../components";
import { openDialog } from "../store";
import { redoCanvasEdit, undoCanvasEdit } from "./state/revisions";
import { getCanvasState, setCanvasState, useCanvas, type CanvasState } from "./state/store";

export function CanvasToolbar({
  hasPalette,
  onTogglePalette,
}: {
  hasPalette: boolean;
  onTogglePalette: () => void;
}): ReactNode {
  const canUndo = useCanvas(({ history }) => history.past.length > 0);
  const canRedo = useCanvas(({ history }) => history.future.length > 0);
  const sidePane = useCanvas((state) => state.sidePane);
  const getPaneToggleProps = (pane: CanvasState["sidePane"]) => ({
    "aria-pressed": sidePane === pane,
    onClick: () => setCanvasState({ sidePane: sidePane === pane ? undefined : pane }),
  });
  return (
    <div className="toolbar canvas-toolbar">
      <Button variant="ghost" icon={Blocks} aria-pressed={hasPalette} onClick={onTogglePalette}>
        <span>Palette</span>
      </Button>
      <IconButton
        icon={Undo2}
        label="Undo"
        shortcut="$mod+Z"
        disabled={!canUndo}
        onClick={undoCanvasEdit}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut="$mod+Shift+Z"
        disabled={!canRedo}
        onClick={redoCanvasEdit}
      />
      <IconButton icon={Keyboard} label="Shortcuts" onClick={() => openDialog("shortcuts")} />
      <span className="grow" />
      <Button
        variant="ghost"
        icon={Braces}
        onClick={() => openDialog("convert-recipe", getCanvasState().name)}
      >
        <span>Convert to Function</span>
      </Button>
      <Button variant="ghost" icon={SlidersHorizontal} {...getPaneToggleProps("inspector")}>
        <span>Inspector</span>
      </Button>
      <Button variant="ghost" icon={CodeXml} {...getPaneToggleProps("yaml")}>
        YAML
      </Button>
    </div>
  );
}
