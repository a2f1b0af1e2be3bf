import {
  Background,
  MiniMap,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  type NodeChangeset,
} from "@xyflow/react";
import { Map as MapIcon } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { tinykeys } from "tinykeys";
import { IconButton } from "../../components";
import {
  getSelectionYaml,
  deleteSelectedSteps,
  pasteYaml,
  getSelectedStepIds,
} from "../state/commands";
import { BOARD_ID, BOARD_KEY_BINDINGS, focusBoard } from "../state/keyboard";
import { selectCards, setCanvasState, useCanvas, type CanvasState } from "../state/store";
import { ZoomControls, ZOOM_COMMANDS } from "../zoom-controls";
import { buildBoardNodes, type BoardNode } from "./cards";
import { SlotPicker, StepMenu } from "./overlays";
import { getCardElementId, LoopFrame, StepCard, TerminalCard } from "./step-card";
import { useBoardViewport } from "./use-board-viewport";
import { getSlotElementId, EdgeLayer } from "./edge-layer";

const NODE_TYPES = { step: StepCard, terminal: TerminalCard, frame: LoopFrame };
/**
 * Above this step count, only visible elements are rendered, the background grid is omitted, and
 * the minimap is open by default.
 */
const LARGE_RECIPE_STEP_COUNT = 30;

let nodeCache: { readonly dependencies: readonly unknown[]; readonly nodes: BoardNode[] } = {
  dependencies: [],
  nodes: [],
};

function selectNodes(state: CanvasState): BoardNode[] {
  const dependencies = [
    state.layout,
    state.problems,
    state.selectedIds,
    state.trace,
    state.iterations,
    state.currentStepId,
  ];
  if (dependencies.some((dependency, index) => dependency !== nodeCache.dependencies[index]))
    nodeCache = { dependencies, nodes: buildBoardNodes(state, nodeCache.nodes) };
  return nodeCache.nodes;
}

export function Board(): ReactNode {
  const flowInstance = useReactFlow();
  const boardRef = useRef<HTMLDivElement>(null);
  const nodes = useCanvas(selectNodes);
  const isLargeRecipe = useCanvas(({ outline }) => outline.steps.size > LARGE_RECIPE_STEP_COUNT);
  const activeElementId = useCanvas(({ cursor, selectedIds }) =>
    cursor ? getSlotElementId(cursor) : selectedIds.slice(-1).map(getCardElementId)[0],
  );
  const [minimapOverride, setMinimapOverride] = useState<boolean>();
  const hasMinimap = minimapOverride ?? isLargeRecipe;
  useBoardViewport(boardRef);

  useEffect(() => {
    // After the dialog that created the recipe closes, no element has focus.
    if (document.activeElement === document.body) focusBoard();
  }, []);

  useEffect(() => {
    const zoomBindings = ZOOM_COMMANDS.map(
      ({ keys, applyZoom }) => [keys, () => applyZoom(flowInstance)] as const,
    );
    return addBoardListeners(boardRef.current as HTMLElement, [
      ...Object.entries(BOARD_KEY_BINDINGS),
      ...zoomBindings,
    ]);
  }, [flowInstance]);

  return (
    <div
      ref={boardRef}
      id={BOARD_ID}
      className="board"
      role="application"
      aria-label="Steps"
      aria-activedescendant={activeElementId}
      tabIndex={0}
    >
      <ReactFlow<BoardNode>
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        onNodesChange={handleBoxSelection}
        onPaneClick={() => selectCards([])}
        onSelectionEnd={() => {
          setCanvasState(({ sidePane }) => ({ sidePane: sidePane ?? "inspector" }));
          requestAnimationFrame(focusBoard);
        }}
        onMoveEnd={(event, viewport) =>
          setCanvasState({ viewport, ...(event && { revealRequest: undefined }) })
        }
        onlyRenderVisibleElements={isLargeRecipe}
        selectionMode={SelectionMode.Partial}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elevateNodesOnSelect={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        panOnScroll
        panOnScrollSpeed={1}
        minZoom={0.05}
        maxZoom={1.6}
      >
        {!isLargeRecipe && <Background gap={18} />}
        <EdgeLayer shouldCull={isLargeRecipe} />
        {hasMinimap && (
          <MiniMap
            pannable
            zoomable
            position="top-right"
            ariaLabel="Recipe minimap"
            style={{ width: 72, height: 150 }}
            nodeClassName={(node: BoardNode) =>
              node.data.problem ? "has-problem" : (node.type ?? "")
            }
          />
        )}
        <ZoomControls>
          <IconButton
            size="small"
            icon={MapIcon}
            label="Minimap"
            aria-pressed={hasMinimap}
            onClick={() => setMinimapOverride(!hasMinimap)}
          />
        </ZoomControls>
      </ReactFlow>
      <SlotPicker />
      <StepMenu />
    </div>
  );
}

/** Applies a Shift+drag box selection. Cards handle their own clicks. */
function handleBoxSelection(changes: NodeChangeset<BoardNode>): void {
  if (changes.getByType("select").length === 0) return;
  const selectedNodes = changes.applyTo(nodeCache.nodes).filter((node) => node.selected);
  setCanvasState({ selectedIds: selectedNodes.map((node) => node.data.id), cursor: undefined });
}

/**
 * Binds `keyBindings` and the clipboard events, which apply only while `boardElement` itself has
 * focus. Returns a function that removes the listeners.
 */
function addBoardListeners(
  boardElement: HTMLElement,
  keyBindings: readonly (readonly [string, () => unknown])[],
): () => void {
  const listenerController = new AbortController();
  const createGuardedHandler =
    <E extends Event>(handler: (event: E) => unknown) =>
    (event: E): void => {
      if (document.activeElement !== boardElement) return;
      event.preventDefault();
      handler(event);
    };
  const handleCopy = ({ clipboardData }: ClipboardEvent): unknown =>
    getSelectedStepIds().length > 0 && clipboardData?.setData("text/plain", getSelectionYaml());
  const { signal } = listenerController;
  document.addEventListener("copy", createGuardedHandler(handleCopy), { signal });
  document.addEventListener(
    "cut",
    createGuardedHandler((event) => [handleCopy(event), deleteSelectedSteps()]),
    { signal },
  );
  document.addEventListener(
    "paste",
    createGuardedHandler(({ clipboardData }) =>
      pasteYaml(clipboardData?.getData("text/plain") ?? ""),
    ),
    { signal },
  );
  // Keep focus on the board when a button of a card or slot is pressed.
  boardElement.addEventListener(
    "focusin",
    ({ target }) => (target as Element).closest(".react-flow__renderer") && focusBoard(),
    { signal },
  );
  boardElement.addEventListener("pointerdown", focusBoard, { signal, capture: true });
  signal.addEventListener(
    "abort",
    tinykeys(
      boardElement,
      Object.fromEntries(keyBindings.map(([key, handler]) => [key, createGuardedHandler(handler)])),
    ),
  );
  return () => listenerController.abort();
}
