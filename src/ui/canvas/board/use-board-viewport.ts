import { useReactFlow, type Viewport } from "@xyflow/react";
import { useEffect, useEffectEvent, type RefObject } from "react";
import { getCanvasState, useCanvas } from "../state/store";
import type { Box } from "./layout";

const VIEWPORT_MARGIN_PX = 20;
/** A recipe that needs a lower zoom to fit is displayed from its top at this zoom instead. */
const MIN_INITIAL_ZOOM = 0.85;
const PAN_ANIMATION = { duration: 160, interpolate: "linear" } as const;

interface Size {
  readonly width: number;
  readonly height: number;
}

function getInitialViewport({ bounds }: { bounds: Box }, { width, height }: Size): Viewport {
  const fitZoom = Math.min(
    (width - VIEWPORT_MARGIN_PX) / bounds.width,
    (height - 2 * VIEWPORT_MARGIN_PX) / bounds.height,
  );
  const zoom = Math.min(1, Math.max(MIN_INITIAL_ZOOM, fitZoom));
  return {
    zoom,
    x: Math.max(VIEWPORT_MARGIN_PX / 2, (width - bounds.width * zoom) / 2) - bounds.x * zoom,
    y: VIEWPORT_MARGIN_PX,
  };
}

function getRevealTargetBox(): Box | undefined {
  const { revealRequest, layout } = getCanvasState();
  const target = revealRequest?.target;
  if (typeof target === "string") return layout.cards.get(target);
  const slot = layout.slots.find(
    ({ block, index }) => block === target?.block && index === target.index,
  );
  return slot && { x: slot.x - 40, y: slot.y - 20, width: 80, height: 40 };
}

/** Returns the viewport after the shortest pan that makes `box` and its adjacent slots visible. */
function panToInclude(
  box: Box | undefined,
  { x, y, zoom }: Viewport,
  { width, height }: Size,
): Viewport {
  if (box === undefined) return { x, y, zoom };
  const clampOffset = (
    offset: number,
    boxStart: number,
    boxSize: number,
    viewportSize: number,
    margin: number,
  ): number =>
    Math.max(
      margin - boxStart * zoom,
      Math.min(offset, viewportSize - margin - (boxStart + boxSize) * zoom),
    );
  return {
    x: clampOffset(x, box.x, box.width, width, VIEWPORT_MARGIN_PX / 2),
    y: clampOffset(y, box.y, box.height, height, Math.min(height / 4, 4 * VIEWPORT_MARGIN_PX)),
    zoom,
  };
}

/** Fits the recipe initially, and afterwards pans only to keep `revealRequest.target` visible. */
export function useBoardViewport(boardRef: RefObject<HTMLElement | null>): void {
  const flowInstance = useReactFlow();
  const revealRequest = useCanvas((state) => state.revealRequest);
  const { viewportInitialized: isReady } = flowInstance;

  const handleResize = useEffectEvent((boardSize: Size, isFirst: boolean) => {
    const viewport = isFirst
      ? (getCanvasState().viewport ?? getInitialViewport(getCanvasState().layout, boardSize))
      : flowInstance.getViewport();
    void flowInstance.setViewport(panToInclude(getRevealTargetBox(), viewport, boardSize));
  });
  useEffect(() => {
    if (!isReady || boardRef.current === null) return undefined;
    let isFirst = true;
    const resizeObserver = new ResizeObserver(([entry]) => {
      if (!entry?.contentRect.width) return;
      handleResize(entry.contentRect, isFirst);
      isFirst = false;
    });
    resizeObserver.observe(boardRef.current);
    return () => resizeObserver.disconnect();
  }, [boardRef, isReady]);

  const revealTarget = useEffectEvent(() => {
    const boardSize = boardRef.current?.getBoundingClientRect();
    const currentViewport = flowInstance.getViewport();
    const viewport = boardSize && panToInclude(getRevealTargetBox(), currentViewport, boardSize);
    if (viewport && (viewport.x !== currentViewport.x || viewport.y !== currentViewport.y))
      void flowInstance.setViewport(viewport, PAN_ANIMATION);
  });
  useEffect(() => {
    // Wait two frames: a pane that opens with the selection resizes the canvas first.
    let animationFrameId = requestAnimationFrame(
      () => (animationFrameId = requestAnimationFrame(revealTarget)),
    );
    return () => cancelAnimationFrame(animationFrameId);
  }, [revealRequest]);
}
