import "./flow.css";
import "./canvas.css";
import "./board/board.css";

import { ReactFlowProvider } from "@xyflow/react";
import { useLayoutEffect, useState, type KeyboardEvent, type ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { findUnusedName, setYamlValue } from "../../recipes/edits";
import { Banner, Button, PHONE_MEDIA_QUERY, useMediaQuery } from "../components";
import { selectAction, editManifest, getStaleReason, useRingside } from "../store";
import { Board } from "./board/board";
import { RecipeCapabilities } from "./recipe-capabilities";
import { Inspector } from "./inspector/inspector";
import { StepPalette } from "./palette/palette";
import { findRecipeAction } from "./state/commands";
import { openRecipe } from "./state/open-recipe";
import { redoCanvasEdit, undoCanvasEdit } from "./state/revisions";
import { setCanvasState, useCanvas } from "./state/store";
import { CanvasToolbar } from "./toolbar";
import { YamlPane } from "./yaml-pane";

export default function RecipeEditor({ name }: { name: string }): ReactNode {
  useLayoutEffect(() => openRecipe(name), [name]);
  const isOpen = useCanvas((state) => state.name === name);
  return (
    isOpen && (
      <ReactFlowProvider>
        <CanvasPane />
      </ReactFlowProvider>
    )
  );
}

function CanvasPane(): ReactNode {
  const sidePane = useCanvas((state) => state.sidePane);
  // An applied Act is never stale itself, but the recipe may have changed since.
  const isStale = useRingside(
    (pageState) =>
      getStaleReason(pageState) !== undefined ||
      pageState.run?.record.version !== pageState.version,
  );
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const isLaptop = useMediaQuery("(width < 1500px)");
  const [paletteOverride, setPaletteOverride] = useState<boolean>();
  const hasPalette = paletteOverride ?? !(isPhone || (isLaptop && sidePane === "yaml"));
  return (
    <section
      className="pane canvas"
      aria-label="Canvas"
      data-stale={isStale}
      onKeyDown={handleUndoKeys}
    >
      <CanvasToolbar
        hasPalette={hasPalette}
        onTogglePalette={() => setPaletteOverride(!hasPalette)}
      />
      <CanvasBanners />
      <div className="canvas-body">
        {hasPalette && <StepPalette />}
        <Group orientation={isPhone ? "vertical" : "horizontal"} className="grow">
          <Panel id="board" minSize={120}>
            <Board />
          </Panel>
          {sidePane && <Separator className="split-handle" aria-label="Resize the side pane" />}
          {sidePane && (
            <Panel
              key={sidePane}
              id={sidePane}
              minSize={160}
              defaultSize={isPhone || sidePane === "yaml" ? "55%" : 272}
              groupResizeBehavior="preserve-pixel-size"
            >
              {sidePane === "yaml" ? <YamlPane /> : <Inspector />}
            </Panel>
          )}
        </Group>
      </div>
      <RecipeCapabilities />
    </section>
  );
}

/** Handles undo and redo shortcuts, except in text inputs, which have their own undo history. */
function handleUndoKeys(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
  if ((event.target as Element).closest("input:not([type=checkbox]), textarea, .canvas-yaml"))
    return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redoCanvasEdit();
  else undoCanvasEdit();
}

function CanvasBanners(): ReactNode {
  const name = useCanvas((state) => state.name);
  const parseError = useCanvas((state) => state.parseError);
  const sidePane = useCanvas((state) => state.sidePane);
  const hasAction = useRingside((state) => findRecipeAction(name, state) !== undefined);
  if (parseError) {
    const showYamlButton = sidePane !== "yaml" && (
      <Button size="small" onClick={() => setCanvasState({ sidePane: "yaml" })}>
        Show YAML
      </Button>
    );
    return (
      <Banner tone="warning" actions={showYamlButton}>
        The YAML is invalid{parseError.line !== undefined && ` at line ${parseError.line}`}. The
        canvas shows the last valid version.
      </Banner>
    );
  }
  const declareAction = (): void => {
    const actionName = findUnusedName(name, useRingside.getState().definitions.actions.keys());
    editManifest((text) => setYamlValue(text, ["actions", actionName], { recipe: name }));
    selectAction(actionName);
  };
  return (
    !hasAction && (
      <Banner
        actions={
          <Button size="small" onClick={declareAction}>
            Declare one
          </Button>
        }
      >
        No Action runs this recipe, so it cannot be previewed.
      </Banner>
    )
  );
}
