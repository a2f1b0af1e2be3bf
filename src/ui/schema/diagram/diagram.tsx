import "../../canvas/flow.css";
import "./diagram.css";

import { Background, Handle, MarkerType, Position, ReactFlow, type NodeProps } from "@xyflow/react";
import { Network, Plus, Sigma, Table2 } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { ZoomControls } from "../../canvas/zoom-controls";
import { Button, EmptyState, IconButton, PHONE_MEDIA_QUERY, useMediaQuery } from "../../components";
import { openDialog, openTab, useRingside } from "../../store";
import { buildSchemaGraph, type KindNode } from "./graph";
import { LinkDialog } from "./link-dialog";

const NODE_TYPES = { kind: KindBox };
const ARROW_MARKER = { type: MarkerType.ArrowClosed, color: "var(--text-muted)" };
const COLUMN_VIEWPORT = { x: 40, y: 16, zoom: 1 };

export default function SchemaDiagram(): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const { nodes, edges } = useMemo(
    () => buildSchemaGraph(kinds, isPhone ? "column" : "layers"),
    [kinds, isPhone],
  );
  const [hoveredKind, setHoveredKind] = useState<string>();
  const [pendingLink, setPendingLink] = useState<{ source: string; target: string }>();
  const styledEdges = useMemo(
    () =>
      edges.map((edge) => ({
        ...edge,
        markerEnd: ARROW_MARKER,
        className:
          edge.source === hoveredKind || edge.target === hoveredKind ? "is-highlighted" : undefined,
      })),
    [edges, hoveredKind],
  );
  const addButton = (
    <Button icon={Plus} onClick={() => openDialog("create", "kind")}>
      Add a kind
    </Button>
  );
  if (kinds.size === 0) {
    return (
      <EmptyState icon={Network} title="There are no kinds yet" action={addButton}>
        A kind is a type of object, such as an Order. Add one, or drop a spreadsheet on the page.
      </EmptyState>
    );
  }

  const sourceKind = pendingLink && kinds.get(pendingLink.source);
  return (
    <section className="pane diagram" aria-label="Schema">
      <div className="toolbar">
        {addButton}
        <span className="muted small">
          Choose a kind to change it. Drag from its dot to another kind to link them.
        </span>
      </div>
      <div className="grow">
        <ReactFlow<KindNode>
          key={[nodes.length, edges.length, isPhone].join()}
          nodes={nodes}
          edges={styledEdges}
          nodeTypes={NODE_TYPES}
          onConnect={setPendingLink}
          onNodeMouseEnter={(_, { id }) => setHoveredKind(id)}
          onNodeMouseLeave={() => setHoveredKind(undefined)}
          fitView={!isPhone}
          defaultViewport={COLUMN_VIEWPORT}
          fitViewOptions={{ maxZoom: 1, padding: "20px" }}
          minZoom={0.05}
          panOnScroll
          nodesDraggable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          connectOnClick={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
        >
          <Background gap={18} />
          <ZoomControls />
        </ReactFlow>
      </div>
      {sourceKind && (
        <LinkDialog
          kind={sourceKind}
          target={pendingLink.target}
          onClose={() => setPendingLink(undefined)}
        />
      )}
    </section>
  );
}

function KindBox({
  id,
  data: { rows, hiddenRowCount, description },
}: NodeProps<KindNode>): ReactNode {
  const openKindEditor = (): void => openTab({ type: "kind-schema", name: id });
  return (
    <div className="kind-box card" role="group" aria-label={id} title={description}>
      <div className="kind-head">
        <Handle id="ref" type="target" position={Position.Left} isConnectable={false} />
        <Handle id="own" type="target" position={Position.Right} isConnectable={false} />
        <button
          type="button"
          className="grow truncate"
          aria-label={`Edit ${id}`}
          onClick={openKindEditor}
        >
          {id}
        </button>
        <IconButton
          size="small"
          icon={Table2}
          label={`Open the table of ${id}`}
          onClick={() => openTab({ type: "kind", name: id })}
        />
      </div>
      <ul onClick={openKindEditor}>
        {rows.map(({ name, type, derived, targets }) => (
          <li key={name} data-ref={targets.length > 0}>
            {derived && <Sigma role="img" aria-label="derived" />}
            <span className="mono truncate">{name}</span>
            <span className="kind-type truncate">{type}</span>
            {targets.length > 0 && (
              <Handle
                id={`prop ${name}`}
                type="source"
                position={Position.Right}
                isConnectable={false}
              />
            )}
          </li>
        ))}
        {hiddenRowCount > 0 && <li className="muted">and {hiddenRowCount} more</li>}
      </ul>
      <Handle
        id="new"
        className="kind-dot"
        type="source"
        position={Position.Bottom}
        title="Drag to another kind to link them"
      />
      <Handle
        id="drop"
        className="kind-drop"
        type="target"
        position={Position.Left}
        isConnectableStart={false}
      />
    </div>
  );
}
