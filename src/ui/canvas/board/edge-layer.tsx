import { useViewportStore, ViewportPortal } from "@xyflow/react";
import { Plus } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import {
  canMoveSteps,
  getFieldText,
  getAncestorIds,
  getSlotId,
  type RecipeOutline,
  type StepSlot,
  type StepOutline,
} from "../../../recipes/edits";
import { getStepTitle } from "../palette/step-appearance";
import { openStepPicker } from "../state/keyboard";
import { useCanvas } from "../state/store";
import { getDisplayedRun, isBlockTraversed, type TraceView } from "../state/trace";
import type { PositionedSlot, Point, LayoutEdge } from "./layout";

const CORNER_RADIUS = 10;
/** The visible range is rounded outward to multiples of this, so that panning rarely re-renders. */
const CULLING_BAND_HEIGHT = 400;
const OVERSCAN_PX = 20;
const BRANCH_LABELS = { steps: "", then: "then", else: "else", onError: "on error" }; // oxlint-disable-line unicorn/no-thenable

export const getSlotElementId = ({ block, index }: StepSlot): string => `slot-${block}.${index}`;

/**
 * Renders the edges between cards, their labels and slots; with `shouldCull`, only visible ones.
 */
export const EdgeLayer = memo(function EdgeLayer({
  shouldCull,
}: {
  shouldCull: boolean;
}): ReactNode {
  const view = useCanvas(
    useShallow(({ layout, outline, trace, iterations }) => ({
      layout,
      outline,
      trace,
      iterations,
    })),
  );
  const viewportTop = useViewportStore(({ transform: [, y, zoom] }) =>
    shouldCull ? Math.floor(-y / zoom / CULLING_BAND_HEIGHT) * CULLING_BAND_HEIGHT : -Infinity,
  );
  const viewportBottom = useViewportStore(({ transform: [, y, zoom], height }) =>
    shouldCull
      ? Math.ceil((height - y) / zoom / CULLING_BAND_HEIGHT) * CULLING_BAND_HEIGHT
      : Infinity,
  );
  const isVisible = (from: Point, to = from): boolean =>
    to.y > viewportTop - OVERSCAN_PX && from.y < viewportBottom + OVERSCAN_PX;
  const edges = view.layout.edges.filter(({ points }) =>
    isVisible(points[0] as Point, points.at(-1)),
  );
  const labels = view.layout.labels.filter((label) => isVisible(label));
  const slots = view.layout.slots.filter((slot) => isVisible(slot));
  const traversedEdges = view.trace ? edges.filter((edge) => isEdgeTraversed(view, edge)) : [];
  return (
    <ViewportPortal>
      <svg className="board-edges" aria-hidden>
        <path d={edges.map(buildSvgPath).join("")} />
        <path d={traversedEdges.map(buildSvgPath).join("")} data-taken />
      </svg>
      {labels.map(({ block, x, y }) => (
        <span
          key={block.id}
          className="edge-label"
          data-branch={block.name}
          style={{ left: x, top: y }}
        >
          {BRANCH_LABELS[block.name]}
        </span>
      ))}
      {slots.map((slot) => (
        <SlotButton
          key={getSlotElementId(slot)}
          {...slot}
          description={describeSlot(slot, view.outline)}
        />
      ))}
    </ViewportPortal>
  );
});

function isEdgeTraversed(view: TraceView, { block, to, isExit }: LayoutEdge): boolean {
  if (to !== undefined) return getDisplayedRun(view, to) !== undefined;
  if (!isBlockTraversed(view, block)) return false;
  // A block's exit edge was not traversed if the Act ended inside the block.
  const lastRun = view.trace?.isFinished ? undefined : view.trace?.runsByEvent.at(-1);
  const hasEndedInBlock =
    lastRun !== undefined &&
    `${lastRun.id}.`.startsWith(`${block}.`) &&
    getDisplayedRun(view, lastRun.id) === lastRun;
  return !isExit || !hasEndedInBlock;
}

function buildSvgPath({ points: [startPoint, middlePoint, endPoint] }: LayoutEdge): string {
  const formatPoint = ({ x, y }: Point = { x: 0, y: 0 }): string => `${x} ${y}`;
  if (startPoint === undefined || middlePoint === undefined || endPoint === undefined)
    return `M${formatPoint(startPoint)}L${formatPoint(middlePoint)}`;
  const getCornerPoint = ({ x, y }: Point): Point => {
    const offsetByRadius = (from: number, to: number): number =>
      from + Math.sign(to - from) * Math.min(CORNER_RADIUS, Math.abs(to - from));
    return { x: offsetByRadius(middlePoint.x, x), y: offsetByRadius(middlePoint.y, y) };
  };
  return `M${formatPoint(startPoint)}L${formatPoint(getCornerPoint(startPoint))}Q${formatPoint(middlePoint)} ${formatPoint(getCornerPoint(endPoint))}L${formatPoint(endPoint)}`;
}

/** Describes `slot` by its adjacent steps, for its accessible name. */
function describeSlot(slot: StepSlot, { steps }: RecipeOutline): string {
  const [nextStep, previousStep] = [0, 1].map((offset) =>
    steps.get(getSlotId({ ...slot, index: slot.index - offset })),
  );
  const parentStep = steps.get(getAncestorIds(slot.block)[0] ?? "");
  const getStepLabel = (step: StepOutline): string =>
    getFieldText(step, "label") || getStepTitle(step, undefined);
  if (previousStep) return `a step after ${getStepLabel(previousStep)}`;
  if (parentStep === undefined)
    return nextStep ? `a step before ${getStepLabel(nextStep)}` : "the first step";
  const branchName = parentStep.blocks.find(({ id }) => id === slot.block)?.name ?? "steps";
  return `a step in ${getStepLabel(parentStep)} ${BRANCH_LABELS[branchName]}`.trim();
}

const SlotButton = memo(function SlotButton(
  slot: PositionedSlot & { description: string },
): ReactNode {
  const { block, index, x, y, isEmptyBlock, description } = slot;
  const slotState = useCanvas(({ drag, pickerSlot, cursor }) => {
    const isThisSlot = (otherSlot: StepSlot | undefined): boolean =>
      otherSlot?.block === block && otherSlot.index === index;
    if (isThisSlot(drag?.target)) return "target";
    if (drag) return drag.ids.length === 0 || canMoveSteps(drag.ids, slot) ? "open" : "closed";
    return isThisSlot(pickerSlot) || isThisSlot(cursor) ? "selected" : undefined;
  });
  return (
    <button
      type="button"
      id={getSlotElementId(slot)}
      className="slot nopan"
      tabIndex={-1}
      aria-label={`Add ${description}`}
      data-empty-block={isEmptyBlock || undefined}
      data-state={slotState}
      style={{ left: x, top: y }}
      onClick={(event) => {
        event.stopPropagation();
        openStepPicker({ block, index });
      }}
    >
      {isEmptyBlock && <Plus />}
      {isEmptyBlock && block === "steps" && "Add the first step"}
    </button>
  );
});
