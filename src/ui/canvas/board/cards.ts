import type { Node } from "@xyflow/react";
import {
  isList,
  isObject,
  formatValueForError,
  isJsonEqual,
  type Json,
  type Outcome,
} from "../../../kernel-sim";
import {
  getFieldText,
  isDescendant,
  listStepOutlines,
  type StepOutline,
} from "../../../recipes/edits";
import { pluralize } from "../../components";
import {
  getStepDetail,
  getStepCategory,
  summarizeTemplate,
  getStepTitle,
  type StepCategory,
} from "../palette/step-appearance";
import type { CanvasState } from "../state/store";
import {
  isCaughtCallError,
  getDisplayedRun,
  getIterationCount,
  getDisplayedIteration,
  type StepRun,
} from "../state/trace";
import { RETURN_CARD_ID, INPUT_CARD_ID, type Box } from "./layout";

/** The content of a card as plain values, so that an unchanged card is not re-rendered. */
export type CardData = {
  readonly id: string;
  readonly category?: StepCategory;
  readonly title: string;
  readonly detail: string;
  readonly bindingName?: string;
  readonly problem?: string;
  /** `undefined` if there is no run to display. */
  readonly hasRun?: boolean;
  readonly result?: string;
  readonly outcome?: Outcome;
  readonly isCurrent?: boolean;
  /** For a loop: the displayed iteration index and the iteration count. */
  readonly iteration?: readonly [number, number];
  /** Set for a step with blocks: the number of hidden steps, or `false` if it is expanded. */
  readonly hiddenStepCount?: number | false;
};

export type BoardNode = Node<CardData>;

/** Builds the React Flow nodes. A node equal to one in `previousNodes` keeps its identity. */
export function buildBoardNodes(
  state: CanvasState,
  previousNodes: readonly BoardNode[],
): BoardNode[] {
  const { layout, outline, keys } = state;
  const selectedIdSet = new Set(state.selectedIds);
  const toNodeGeometry = ({ x, y, width, height }: Box) => ({
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: [],
  });
  const frameNodes = [...layout.frames].map(([id, box]): BoardNode => ({
    id: `frame ${keys.get(id)}`,
    type: "frame",
    data: { id, title: "", detail: "" },
    selectable: false,
    zIndex: -1,
    ...toNodeGeometry(box),
  }));
  const cardNodes = [...layout.cards].map(([id, box]): BoardNode => {
    const step = outline.steps.get(id);
    const cardData = {
      ...(step ? buildStepCard(state, step) : buildTerminalCard(state, id)),
      ...getCardStatus(state, id),
    };
    return {
      id: keys.get(id) ?? id,
      type: step ? "step" : "terminal",
      data: cardData,
      selected: selectedIdSet.has(id),
      ...toNodeGeometry(box),
    };
  });
  const previousNodesById = new Map(previousNodes.map((node) => [node.id, node]));
  return [...frameNodes, ...cardNodes].map((node) => {
    const previousNode = previousNodesById.get(node.id);
    return previousNode && isJsonEqual(previousNode as unknown as Json, node as unknown as Json)
      ? previousNode
      : node;
  });
}

function buildStepCard(state: CanvasState, step: StepOutline): CardData {
  const { id, blocks } = step;
  const signature = state.checkedRecipe.signatures.get(id);
  const stepRun = getDisplayedRun(state, id);
  return {
    id,
    category: getStepCategory(step, signature),
    title: getFieldText(step, "label") || getStepTitle(step, signature),
    detail: getStepDetail(step),
    bindingName: getFieldText(step, "as"),
    iteration:
      step.type === "for" && getIterationCount(stepRun) > 0
        ? [getDisplayedIteration(state, stepRun), getIterationCount(stepRun)]
        : undefined,
    hiddenStepCount:
      blocks.length === 0
        ? undefined
        : state.collapsedIds.has(id) && blocks.flatMap(listStepOutlines).length,
  };
}

function buildTerminalCard({ outline: { raw } }: CanvasState, id: string): CardData {
  if (id === RETURN_CARD_ID)
    return { id, title: "Return", detail: summarizeTemplate(raw.return) || "nothing" };
  return {
    id,
    title: "Input",
    detail: Object.keys(isObject(raw.input) ? raw.input : {}).join(", ") || "none",
  };
}

function getCardStatus(state: CanvasState, id: string): Partial<CardData> {
  const { trace, problems, outline, currentStepId } = state;
  const stepRun = getDisplayedRun(state, id);
  const failure =
    stepRun !== undefined && trace?.failure?.run === stepRun ? trace.failure : undefined;
  const nestedProblemEntry = state.collapsedIds.has(id)
    ? [...problems].find(([cardId]) => isDescendant(cardId, id))
    : undefined;
  const hasReachedEnd =
    id === RETURN_CARD_ID && outline.raw.return === undefined && trace?.isFinished;
  return {
    problem:
      problems.get(id)?.[0]?.message ??
      nestedProblemEntry?.[1][0]?.message ??
      failure?.problem.message,
    hasRun: trace && (stepRun !== undefined || id === INPUT_CARD_ID || hasReachedEnd),
    result: stepRun && formatStepResult(stepRun, outline.steps.get(id)),
    outcome: failure?.outcome,
    isCurrent: currentStepId === id,
  };
}

function formatStepResult({ value, edits }: StepRun, step: StepOutline | undefined): string {
  if (edits.length > 0) return pluralize(edits.length, "edit");
  if (step?.type === "for") return value === 0 ? "no iterations" : "";
  if (step?.type === "require" || value === undefined) return "";
  if (isCaughtCallError(value)) return "failed (caught)";
  if (isObject(value)) {
    const fields = Object.values(value);
    // Summarize an object by its `id`, or by its only field.
    const summaryValue = value.id ?? (fields.length === 1 ? fields[0] : undefined);
    return summaryValue === undefined
      ? pluralize(fields.length, "field")
      : formatValueForError(summaryValue, 24);
  }
  if (!isList(value)) return formatValueForError(value, 24);
  // A long list is truncated; its last item holds the number of omitted items.
  const omittedCount = /^… (\d+) more$/.exec(`${value.at(-1) as string}`)?.[1];
  return pluralize(
    omittedCount === undefined ? value.length : value.length - 1 + Number(omittedCount),
    "item",
  );
}
