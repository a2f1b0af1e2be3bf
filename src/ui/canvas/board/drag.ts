import type { ReactFlowInstance } from "@xyflow/react";
import type { PointerEvent as ReactPointerEvent } from "react";
import { canMoveSteps, isDescendant, type StepSlot } from "../../../recipes/edits";
import { BOARD_ID, focusBoard } from "../state/keyboard";
import { getCanvasState, setCanvasState } from "../state/store";
import { findNearestSlot, type Point } from "./layout";

const DRAG_THRESHOLD_PX = 5;
/** Auto-pan starts within this distance of an edge. `MAX_PAN_SPEED` is in pixels per frame. */
const AUTO_PAN_MARGIN_PX = 36;
const MAX_PAN_SPEED = 14;

type ViewportController = Pick<ReactFlowInstance, "getViewport" | "setViewport">;

/**
 * Tracks `pressEvent`. Once the pointer moves past the drag threshold, a clone of the element
 * follows it and the nearest slot is highlighted. React state changes only when the target slot
 * changes, and the recipe text only on drop.
 */
export function dragToSlot(
  pressEvent: ReactPointerEvent<HTMLElement>,
  viewportController: ViewportController,
  getDraggedIds: () => readonly string[],
  onDrop: (slot: StepSlot, ids: readonly string[]) => void,
): void {
  const boardElement = document.getElementById(BOARD_ID);
  if (pressEvent.button !== 0 || boardElement === null || getCanvasState().parseError) return;
  const source = pressEvent.currentTarget;
  const startPoint = { x: pressEvent.clientX, y: pressEvent.clientY };
  const listenerController = new AbortController();
  const listenerOptions = { signal: listenerController.signal, capture: true };
  let pointerPosition = startPoint;
  let dragImage: HTMLElement | undefined;
  let animationFrameId = 0;

  function startDrag(boardRect: DOMRect): void {
    const ids = getDraggedIds();
    const slots = getCanvasState().layout.slots.filter(
      (slot) => !ids.some((id) => isDescendant(slot.block, id)),
    );
    const ghostElement = (dragImage = createDragGhost(source, ids.length));
    // Do not auto-pan while the pointer enters across an edge, e.g. from the palette.
    let hasBeenInside = false;
    const updateFrame = (): void => {
      animationFrameId = requestAnimationFrame(updateFrame);
      ghostElement.style.translate = `${pointerPosition.x + 10}px ${pointerPosition.y + 10}px`;
      const isOverBoard = pointerPosition.x > boardRect.left && pointerPosition.x < boardRect.right;
      const velocity = {
        x: getPanVelocity(pointerPosition.x, boardRect.left, boardRect.right),
        y: getPanVelocity(pointerPosition.y, boardRect.top, boardRect.bottom),
      };
      hasBeenInside ||= velocity.x === 0 && velocity.y === 0;
      if (hasBeenInside && isOverBoard && (velocity.x !== 0 || velocity.y !== 0))
        panViewport(viewportController, boardRect, velocity);
      updateDropTarget();
    };
    updateDropTarget = () => {
      const isOverBoard =
        pointerPosition.x > boardRect.left &&
        pointerPosition.x < boardRect.right &&
        pointerPosition.y > boardRect.top &&
        pointerPosition.y < boardRect.bottom;
      const closestSlot = isOverBoard
        ? findNearestSlot(slots, toCanvasPoint(pointerPosition, boardRect, viewportController))
        : undefined;
      const target =
        closestSlot && (ids.length === 0 || canMoveSteps(ids, closestSlot))
          ? closestSlot
          : undefined;
      if (target !== getCanvasState().drag?.target) setCanvasState({ drag: { ids, target } });
    };
    setCanvasState({ drag: { ids } });
    updateFrame();
  }
  let updateDropTarget = (): void => {};

  function endDrag(isDropped: boolean): void {
    listenerController.abort();
    if (dragImage === undefined) return;
    updateDropTarget();
    const { ids = [], target } = getCanvasState().drag ?? {};
    cancelAnimationFrame(animationFrameId);
    dragImage.remove();
    setCanvasState({ drag: undefined });
    suppressNextClick();
    if (isDropped && target) onDrop(target, ids);
    focusBoard();
  }

  addEventListener(
    "pointermove",
    (event) => {
      pointerPosition = { x: event.clientX, y: event.clientY };
      const isDrag =
        Math.hypot(pointerPosition.x - startPoint.x, pointerPosition.y - startPoint.y) >
        DRAG_THRESHOLD_PX;
      if (dragImage === undefined && isDrag) startDrag(boardElement.getBoundingClientRect());
    },
    listenerOptions,
  );
  addEventListener("pointerup", () => endDrag(true), listenerOptions);
  addEventListener("pointercancel", () => endDrag(false), listenerOptions);
  addEventListener(
    "keydown",
    (event) => {
      // Block shortcuts during the drag: an edit would invalidate the candidate slots.
      event.stopPropagation();
      if (event.key === "Escape") endDrag(false);
    },
    listenerOptions,
  );
}

function createDragGhost(source: HTMLElement, stepCount: number): HTMLElement {
  const dragImage = document.createElement("div");
  const clonedElement = source.cloneNode(true) as HTMLElement;
  clonedElement.removeAttribute("id");
  dragImage.className = "drag-ghost";
  dragImage.inert = true;
  if (stepCount > 1) dragImage.dataset.count = `${stepCount}`;
  dragImage.append(clonedElement);
  return document.body.appendChild(dragImage);
}

/** Avoids React Flow's own conversion, which would measure the DOM on every frame. */
function toCanvasPoint(
  pointerPosition: Point,
  boardRect: DOMRect,
  viewportController: ViewportController,
): Point {
  const { x, y, zoom } = viewportController.getViewport();
  return {
    x: (pointerPosition.x - boardRect.left - x) / zoom,
    y: (pointerPosition.y - boardRect.top - y) / zoom,
  };
}

function getPanVelocity(coordinate: number, minCoordinate: number, maxCoordinate: number): number {
  const marginOverlap =
    Math.max(0, minCoordinate + AUTO_PAN_MARGIN_PX - coordinate) -
    Math.max(0, coordinate - maxCoordinate + AUTO_PAN_MARGIN_PX);
  return Math.max(-1, Math.min(1, marginOverlap / AUTO_PAN_MARGIN_PX)) * MAX_PAN_SPEED;
}

/** Pans by `velocity`, and stops on each axis once the recipe's boundary is in view. */
function panViewport(
  viewportController: ViewportController,
  boardRect: DOMRect,
  velocity: Point,
): void {
  const { x, y, zoom } = viewportController.getViewport();
  const { bounds } = getCanvasState().layout;
  const getNextOffset = (
    panDelta: number,
    offset: number,
    contentStart: number,
    contentSize: number,
    viewportSize: number,
  ): number => {
    const hasMore =
      panDelta > 0
        ? contentStart * zoom + offset < AUTO_PAN_MARGIN_PX
        : (contentStart + contentSize) * zoom + offset > viewportSize - AUTO_PAN_MARGIN_PX;
    return offset + (hasMore ? panDelta : 0);
  };
  void viewportController.setViewport({
    x: getNextOffset(velocity.x, x, bounds.x, bounds.width, boardRect.width),
    y: getNextOffset(velocity.y, y, bounds.y, bounds.height, boardRect.height),
    zoom,
  });
}

/** Releasing the pointer fires a click, which must not select or add a step. */
function suppressNextClick(): void {
  const stopPropagation = (event: Event): void => event.stopPropagation();
  addEventListener("click", stopPropagation, true);
  setTimeout(() => removeEventListener("click", stopPropagation, true));
}
