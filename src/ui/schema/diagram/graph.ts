import dagre from "@dagrejs/dagre";
import type { Edge, Node } from "@xyflow/react";
import { describeType, type Kind, type Type } from "../../../kernel-sim";

const NODE_WIDTH = 216;
const HEADER_HEIGHT = 34;
const ROW_HEIGHT = 22;
/** A kind with more members displays all its refs, and other members up to this row count. */
const MAX_ROWS = 12;
/**
 * Above this edge count, layered layout is skipped: it would block the page and still be
 * unreadable.
 */
const MAX_LAYERED_EDGES = 80;
/** The number of distinct offsets that separate the edges routed beside the nodes. */
const EDGE_OFFSET_COUNT = 5;

interface KindMemberRow {
  readonly name: string;
  readonly type: string;
  readonly derived: boolean;
  /** The kinds that the member refers to. */
  readonly targets: readonly string[];
}

export type KindNode = Node<{
  rows: readonly KindMemberRow[];
  hiddenRowCount: number;
  description?: string;
}>;

function getRefTargets(type: Type): string[] {
  if (type.type === "list") return getRefTargets(type.of);
  if (type.type === "props") return [...new Set([...type.props.values()].flatMap(getRefTargets))];
  return type.type === "ref" ? [type.kind] : [];
}

function buildKindNode({ name, props, derived, description }: Kind): KindNode {
  const formatShortType = (type: Type): string =>
    type.type === "enum" ? `enum${type.optional ? "?" : ""}` : describeType(type);
  const allRows = [
    ...[...props].map(([prop, type]) => ({
      name: prop,
      type: formatShortType(type),
      derived: false,
      targets: getRefTargets(type),
    })),
    ...[...derived.values()].map((derivedProp) => ({
      name: derivedProp.name,
      type: formatShortType(derivedProp.type),
      derived: true,
      targets: [],
    })),
  ];
  let remainingRowCount = MAX_ROWS - allRows.filter((row) => row.targets.length > 0).length;
  const rows =
    allRows.length <= MAX_ROWS + 1
      ? allRows
      : allRows.filter((row) => row.targets.length > 0 || remainingRowCount-- > 0);
  const hiddenRowCount = allRows.length - rows.length;
  const height = HEADER_HEIGHT + ROW_HEIGHT * (rows.length + Math.sign(hiddenRowCount)) + 8;
  return {
    id: name,
    type: "kind",
    position: { x: 0, y: 0 },
    width: NODE_WIDTH,
    height,
    data: { rows, hiddenRowCount, description },
  };
}

/**
 * Builds a node for each kind and an edge for each ref. The `column` layout is for narrow screens.
 */
export function buildSchemaGraph(
  kinds: ReadonlyMap<string, Kind>,
  layout: "layers" | "column",
): { nodes: KindNode[]; edges: Edge[] } {
  const nodes = [...kinds.values()].map(buildKindNode);
  const nodeIndexes = new Map(nodes.map(({ id }, index) => [id, index]));
  const edges = nodes.flatMap(({ id, data }) =>
    data.rows.flatMap(({ name, targets }) =>
      targets
        .filter((target) => kinds.has(target))
        .map((target): Edge => ({
          id: `${id}.${name} ${target}`,
          source: id,
          sourceHandle: `prop ${name}`,
          target,
          ...(target === id || layout === "column"
            ? {
                targetHandle: "own",
                type: "smoothstep",
                pathOptions: {
                  offset: 20 + 10 * ((nodeIndexes.get(target) ?? 0) % EDGE_OFFSET_COUNT),
                },
              }
            : { targetHandle: "ref" }),
          ariaLabel: `${id}.${name} refers to ${target}`,
        })),
    ),
  );
  if (layout === "column") positionInColumns(nodes, 1, 0);
  else positionInLayers(nodes, edges);
  return { nodes, edges };
}

/** Positions each node to the left of the nodes that it refers to, and unlinked nodes below. */
function positionInLayers(nodes: readonly KindNode[], edges: readonly Edge[]): void {
  const crossKindEdges = edges.filter(({ source, target }) => source !== target);
  const layeredEdges = crossKindEdges.length > MAX_LAYERED_EDGES ? [] : crossKindEdges;
  const linkedIds = new Set(layeredEdges.flatMap(({ source, target }) => [source, target]));
  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir: "LR",
    nodesep: 28,
    ranksep: 72,
    ranker: "tight-tree",
  });
  for (const { id, width, height } of nodes)
    if (linkedIds.has(id)) graph.setNode(id, { width, height });
  for (const { source, target } of layeredEdges.toReversed()) graph.setEdge(source, target, {});
  dagre.layout(graph);

  for (const node of nodes.filter(({ id }) => linkedIds.has(id))) {
    const { x, y } = graph.node(node.id);
    node.position = { x: x - NODE_WIDTH / 2, y: y - (node.height ?? 0) / 2 };
  }
  const unlinkedNodes = nodes.filter(({ id }) => !linkedIds.has(id));
  const topOffset = linkedIds.size > 0 ? (graph.graph().height ?? 0) + 40 : 0;
  positionInColumns(
    unlinkedNodes,
    Math.max(3, Math.ceil(Math.sqrt(unlinkedNodes.length))),
    topOffset,
  );
}

function positionInColumns(
  nodes: readonly KindNode[],
  columnCount: number,
  topOffset: number,
): void {
  const columnBottoms = Array<number>(columnCount).fill(topOffset);
  for (const node of nodes) {
    const y = Math.min(...columnBottoms);
    const column = columnBottoms.indexOf(y);
    node.position = { x: column * (NODE_WIDTH + 72), y };
    columnBottoms[column] = y + (node.height ?? 0) + 28;
  }
}
