import {
  listStepOutlines,
  type BlockOutline,
  type RecipeOutline,
  type StepSlot,
  type StepOutline,
} from "../../../recipes/edits";

const CARD_SIZE = { width: 256, height: 54 };
const TERMINAL_SIZE = { width: 200, height: 36 };
/** Ids of the two terminal cards, which hold the recipe's `input` and `return`. */
export const INPUT_CARD_ID = "input";
export const RETURN_CARD_ID = "return";

const STEP_GAP = 36;
const EMPTY_BLOCK_HEIGHT = 64;
const LABEL_HEIGHT = 22;
const FRAME_PADDING = 16;
const BRANCH_GAP = 28;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export interface PositionedSlot extends StepSlot, Point {
  /** Whether the slot's block has no steps. */
  readonly isEmptyBlock: boolean;
}

export interface LayoutEdge {
  readonly points: readonly Point[];
  /** The id of the block that the edge belongs to. `to` is the step that it leads to, if any. */
  readonly block: string;
  readonly to?: string;
  /** If `to` is unset: whether the edge follows the block's last step rather than enters it. */
  readonly isExit: boolean;
}

export interface RecipeLayout {
  readonly bounds: Box;
  readonly cards: Map<string, Box>;
  /** The frame around each expanded loop, by loop id. */
  readonly frames: Map<string, Box>;
  /** In document order: top to bottom, and a step's first block before its second. */
  readonly slots: PositionedSlot[];
  readonly edges: LayoutEdge[];
  readonly labels: (Point & { readonly block: BlockOutline })[];
  /** Every card id and slot, in keyboard navigation order. */
  readonly focusOrder: (string | PositionedSlot)[];
}

/**
 * Computes the layout of a recipe from its step tree alone. The main path is vertical at x = 0; an
 * `else` or `onError` block is offset to the right and rejoins it, which minimizes the width.
 */
export function computeLayout(
  outline: RecipeOutline,
  collapsedIds: ReadonlySet<string>,
): RecipeLayout {
  const layout: Omit<RecipeLayout, "bounds"> = {
    cards: new Map(),
    frames: new Map(),
    slots: [],
    edges: [],
    labels: [],
    focusOrder: [],
  };
  const getExpandedBlocks = (step: StepOutline): readonly BlockOutline[] =>
    collapsedIds.has(step.id) ? [] : step.blocks;

  /** By step id: how far the step and its blocks extend left and right of its axis. */
  const extents = new Map<string, HorizontalExtent>();
  function getBlockExtent(block: BlockOutline | undefined, minExtent: number): HorizontalExtent {
    const stepExtents = (block?.steps ?? []).map(
      (step) => extents.get(step.id) as HorizontalExtent,
    );
    const getMaxExtent = (side: keyof HorizontalExtent): number =>
      stepExtents.reduce(
        (maxExtent, stepExtent) => Math.max(maxExtent, stepExtent[side]),
        minExtent,
      );
    return { left: getMaxExtent("left"), right: getMaxExtent("right") };
  }
  /** Returns the block on the step's axis, the block to its right, and that block's x offset. */
  function getBranchLayout(step: StepOutline): {
    mainBlock?: BlockOutline;
    sideBlock: BlockOutline;
    offset: number;
  } {
    const sideBlock = step.blocks.at(-1) as BlockOutline;
    const mainBlock = step.type === "if" ? step.blocks[0] : undefined;
    const minOffset =
      getBlockExtent(mainBlock, mainBlock ? CARD_SIZE.width / 2 : 0).right +
      BRANCH_GAP +
      getBlockExtent(sideBlock, 0).left;
    return { mainBlock, sideBlock, offset: Math.max(minOffset, CARD_SIZE.width / 2 + BRANCH_GAP) };
  }
  for (const step of listStepOutlines(outline.body).reverse()) {
    const [firstBlock] = getExpandedBlocks(step);
    const { left, right } = getBlockExtent(
      firstBlock?.name === "onError" ? undefined : firstBlock,
      CARD_SIZE.width / 2,
    );
    if (firstBlock === undefined) extents.set(step.id, { left, right });
    else if (step.type === "for")
      extents.set(step.id, { left: left + FRAME_PADDING, right: right + FRAME_PADDING });
    else {
      const { sideBlock, offset } = getBranchLayout(step);
      extents.set(step.id, { left, right: offset + getBlockExtent(sideBlock, BRANCH_GAP).right });
    }
  }

  function positionCard(id: string, cardSize: typeof CARD_SIZE, x: number, y: number): number {
    layout.cards.set(id, { x: x - cardSize.width / 2, y, ...cardSize });
    layout.focusOrder.push(id);
    return y + cardSize.height;
  }

  function positionBlock(block: BlockOutline, x: number, topY: number): number {
    const isEmptyBlock = block.steps.length === 0;
    let y = topY;
    for (let index = 0; index <= block.steps.length; index++) {
      const step = block.steps[index];
      const gapHeight = isEmptyBlock ? EMPTY_BLOCK_HEIGHT : STEP_GAP;
      const slot = { block: block.id, index, x, y: y + gapHeight / 2, isEmptyBlock };
      layout.slots.push(slot);
      layout.focusOrder.push(slot);
      layout.edges.push({
        points: [
          { x, y },
          { x, y: y + gapHeight },
        ],
        block: block.id,
        to: step?.id,
        isExit: true,
      });
      y = step === undefined ? y + gapHeight : positionStep(step, x, y + gapHeight);
    }
    return y;
  }

  function positionStep(step: StepOutline, x: number, topY: number): number {
    const cardBottom = positionCard(step.id, CARD_SIZE, x, topY);
    const [firstBlock] = getExpandedBlocks(step);
    if (firstBlock === undefined) return cardBottom;
    if (step.type !== "for") return positionBranches(step, x, topY);
    const { left, right } = extents.get(step.id) as HorizontalExtent;
    const y = topY + CARD_SIZE.height / 2;
    const bottomY = positionBlock(firstBlock, x, cardBottom);
    layout.frames.set(step.id, { x: x - left, y, width: left + right, height: bottomY - y });
    return bottomY;
  }

  function positionBranches(step: StepOutline, x: number, topY: number): number {
    const { mainBlock, sideBlock, offset } = getBranchLayout(step);
    const cardBottom = topY + CARD_SIZE.height;
    const branchTop = cardBottom + LABEL_HEIGHT;
    const sideX = x + offset;
    const mainBottom = mainBlock === undefined ? branchTop : positionBlock(mainBlock, x, branchTop);
    const sideBottom = positionBlock(sideBlock, sideX, branchTop);
    const joinY = Math.max(mainBottom, sideBottom + FRAME_PADDING / 2);
    const cardCenterY = topY + CARD_SIZE.height / 2;
    const addEntryEdge = (block: string, ...points: Point[]): unknown =>
      layout.edges.push({ block, points, isExit: false });
    const addExitEdge = (block: string, ...points: Point[]): unknown =>
      layout.edges.push({ block, points, isExit: true });
    const mainBlockId = mainBlock?.id ?? `${step.id}.then`;
    addEntryEdge(mainBlockId, { x, y: cardBottom }, { x, y: branchTop });
    addExitEdge(mainBlockId, { x, y: mainBottom }, { x, y: joinY });
    addEntryEdge(
      sideBlock.id,
      { x: x + CARD_SIZE.width / 2, y: cardCenterY },
      { x: sideX, y: cardCenterY },
      { x: sideX, y: branchTop },
    );
    addExitEdge(sideBlock.id, { x: sideX, y: sideBottom }, { x: sideX, y: joinY }, { x, y: joinY });
    if (mainBlock !== undefined)
      layout.labels.push({ block: mainBlock, x, y: cardBottom + LABEL_HEIGHT / 2 + 4 });
    layout.labels.push({ block: sideBlock, x: sideX, y: cardBottom + LABEL_HEIGHT / 2 + 4 });
    return joinY;
  }

  const topY = positionCard(INPUT_CARD_ID, TERMINAL_SIZE, 0, 0);
  const layoutHeight = positionCard(
    RETURN_CARD_ID,
    TERMINAL_SIZE,
    0,
    positionBlock(outline.body, 0, topY),
  );
  const { left, right } = getBlockExtent(outline.body, CARD_SIZE.width / 2);
  return { ...layout, bounds: { x: -left, y: 0, width: left + right, height: layoutHeight } };
}

interface HorizontalExtent {
  readonly left: number;
  readonly right: number;
}

/**
 * Finds the drop slot for `point`. Horizontal distance has half the weight of vertical distance.
 * Returns `undefined` if no slot is within half a card's width.
 */
export function findNearestSlot(
  slots: readonly PositionedSlot[],
  point: Point,
): PositionedSlot | undefined {
  const getDistance = (slot: PositionedSlot): number =>
    Math.hypot((slot.x - point.x) / 2, slot.y - point.y);
  const nearestSlot = slots.reduce<PositionedSlot | undefined>(
    (closestSlot, slot) =>
      closestSlot === undefined || getDistance(slot) < getDistance(closestSlot)
        ? slot
        : closestSlot,
    undefined,
  );
  return nearestSlot !== undefined && getDistance(nearestSlot) < CARD_SIZE.width / 2
    ? nearestSlot
    : undefined;
}
