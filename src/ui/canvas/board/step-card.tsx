import { useReactFlow, type NodeProps } from "@xyflow/react";
import {
  Check,
  ChevronLeft,
  ChevronRight,
  ChevronsDownUp,
  ChevronsUpDown,
  CircleAlert,
  Ellipsis,
  LogIn,
  LogOut,
} from "lucide-react";
import { memo, type MouseEvent, type ReactNode } from "react";
import { Badge, OUTCOME_STYLES, pluralize } from "../../components";
import { HighlightedCode } from "../fields";
import { StepIcon } from "../palette/step-list";
import { moveStepsToSlot, getOutermostSelectedIds } from "../state/commands";
import { focusInspector } from "../state/keyboard";
import {
  getCanvasState,
  selectCards,
  setCanvasState,
  setCollapsed,
  useCanvas,
} from "../state/store";
import type { BoardNode, CardData } from "./cards";
import { dragToSlot } from "./drag";
import { INPUT_CARD_ID } from "./layout";

const TOUCH_QUERY = matchMedia("(pointer: coarse)");

export const getCardElementId = (id: string): string => `card-${id}`;

function getCardAttributes(
  { id, title, problem, hasRun, outcome, isCurrent }: CardData,
  isSelected: boolean,
) {
  return {
    id: getCardElementId(id),
    role: "group",
    "aria-label": title,
    "aria-current": isCurrent ? ("step" as const) : undefined,
    "data-step": id,
    "data-selected": isSelected,
    "data-ran": hasRun,
    "data-tone": outcome ? OUTCOME_STYLES[outcome].tone : problem ? "danger" : undefined,
    onClick: (event: MouseEvent) => {
      event.stopPropagation();
      const otherIds = getCanvasState().selectedIds.filter((otherId) => otherId !== id);
      if (!event.shiftKey && !event.metaKey && !event.ctrlKey) selectCards([id]);
      else selectCards(isSelected ? otherIds : [...otherIds, id]);
    },
    onDoubleClick: focusInspector,
  };
}

/**
 * Props for a button on a card. Its events do not propagate, so it neither selects nor drags the
 * card.
 */
function createCardButtonProps(handler: (event: MouseEvent) => void) {
  const stopPropagation = (event: MouseEvent): void => event.stopPropagation();
  const onClick = (event: MouseEvent): void => {
    stopPropagation(event);
    handler(event);
  };
  return {
    type: "button" as const,
    tabIndex: -1,
    onClick,
    onPointerDown: stopPropagation,
    onDoubleClick: stopPropagation,
  };
}

export const StepCard = memo(function StepCard({
  data,
  selected,
}: NodeProps<BoardNode>): ReactNode {
  const { id, category = "unknown", title, detail, bindingName, problem, hiddenStepCount } = data;
  const flowInstance = useReactFlow();
  const isDragged = useCanvas(({ drag }) =>
    drag?.ids.some((draggedId) => `${id}.`.startsWith(`${draggedId}.`)),
  );
  // On a touch screen, dragging a card pans the canvas unless the card is selected.
  const canDrag = selected || !TOUCH_QUERY.matches;
  const openMenu = (event: MouseEvent): void => {
    event.preventDefault();
    if (!selected) selectCards([id]);
    setCanvasState({ menuPosition: { x: event.clientX, y: event.clientY } });
  };
  return (
    <div
      {...getCardAttributes(data, selected)}
      className={canDrag ? "step-card nopan" : "step-card"}
      data-dragged={isDragged || undefined}
      data-collapsed={typeof hiddenStepCount === "number" || undefined}
      onContextMenu={openMenu}
      onPointerDown={(event) => {
        const getDraggedIds = (): string[] => (selected ? getOutermostSelectedIds() : [id]);
        if (canDrag) dragToSlot(event, flowInstance, getDraggedIds, moveStepsToSlot);
      }}
    >
      <StepIcon category={category} />
      <div className="grow">
        <div className="step-title">
          <span className="truncate">{title}</span>
          {bindingName && <span className="step-binding truncate">→ {bindingName}</span>}
        </div>
        {problem ? (
          <div className="step-detail toned truncate" title={problem}>
            {problem}
          </div>
        ) : (
          detail && (
            <div className="step-detail mono truncate" title={detail}>
              <HighlightedCode text={detail.slice(0, 80)} />
            </div>
          )
        )}
      </div>
      <div className="step-tools">
        {hiddenStepCount !== undefined && (
          <button
            aria-label={hiddenStepCount === false ? "Collapse" : "Expand"}
            {...createCardButtonProps(() => setCollapsed([id], hiddenStepCount === false))}
          >
            {hiddenStepCount === false ? <ChevronsDownUp /> : <ChevronsUpDown />}
          </button>
        )}
        <button aria-label="More" {...createCardButtonProps(openMenu)}>
          <Ellipsis />
        </button>
      </div>
      <CardStatus {...data} />
    </div>
  );
});

function CardStatus({
  id,
  problem,
  hasRun,
  result,
  outcome,
  iteration,
  hiddenStepCount,
}: CardData): ReactNode {
  return (
    <div className="step-status">
      {typeof hiddenStepCount === "number" && <Badge>{pluralize(hiddenStepCount, "step")}</Badge>}
      {iteration && (
        <IterationPicker loopId={id} iteration={iteration[0]} iterationCount={iteration[1]} />
      )}
      {outcome && <Badge {...OUTCOME_STYLES[outcome]}>{outcome}</Badge>}
      {!outcome && problem && (
        <Badge tone="danger" icon={CircleAlert} role="img" aria-label="Has a problem" />
      )}
      {!problem && !iteration && hasRun && result !== undefined && (
        <Badge tone="success" icon={Check}>
          {result && <span className="truncate">{result}</span>}
        </Badge>
      )}
    </div>
  );
}

export function selectIteration(loopId: string, iterationIndex: number): void {
  setCanvasState(({ iterations }) => ({
    iterations: new Map(iterations).set(loopId, iterationIndex),
  }));
}

function IterationPicker({
  loopId,
  iteration,
  iterationCount,
}: {
  loopId: string;
  iteration: number;
  iterationCount: number;
}): ReactNode {
  return (
    <Badge tone="success" className="step-iterations numeric">
      <button
        aria-label="Previous iteration"
        {...createCardButtonProps(() =>
          selectIteration(loopId, (iteration + iterationCount - 1) % iterationCount),
        )}
      >
        <ChevronLeft />
      </button>
      iteration {iteration + 1} of {iterationCount.toLocaleString("en")}
      <button
        aria-label="Next iteration"
        {...createCardButtonProps(() => selectIteration(loopId, (iteration + 1) % iterationCount))}
      >
        <ChevronRight />
      </button>
    </Badge>
  );
}

export const TerminalCard = memo(function TerminalCard({
  data,
  selected,
}: NodeProps<BoardNode>): ReactNode {
  const { id, title, detail, problem } = data;
  return (
    <div {...getCardAttributes(data, selected)} className="step-card step-terminal" title={problem}>
      {id === INPUT_CARD_ID ? <LogIn /> : <LogOut />}
      <span className="step-title">{title}</span>
      <span className="step-detail mono truncate">{detail}</span>
      <CardStatus {...data} />
    </div>
  );
});

export function LoopFrame(): ReactNode {
  return <div className="step-frame" />;
}
