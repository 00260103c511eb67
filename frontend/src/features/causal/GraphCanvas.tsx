import "@xyflow/react/dist/style.css";
import { Paper, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import {
  Controls,
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { type CSSProperties, useEffect } from "react";

import { type Link, linkId, linkText } from "./api";
import { DASH, type Drawing, type PlacedEdge, type PlacedNode, weightText } from "./drawing";
import classes from "./GraphCanvas.module.css";

/** What the user points at: a column, or some edges. Everything else fades. */
export interface Focus {
  column?: string;
  edges: string[];
}

interface Props {
  drawing: Drawing;
  focus: Focus | null;
  onFocus: (focus: Focus | null) => void;
  /** Absent where the graph cannot be edited. */
  onConnect?: (link: Link) => void;
}

type ColumnNode = Node<{ placed: PlacedNode; selected: boolean }>;
type ArrowEdge = Edge<{ placed: PlacedEdge; focused: boolean | null }>;

const MARGIN = 24;
const NODE_TYPES = { column: Column };
const EDGE_TYPES = { arrow: Arrow };

export function GraphCanvas({ drawing, focus, onFocus, onConnect }: Props) {
  const { ref, width: across, height: down } = useElementSize();
  const nodes = drawing.nodes.map((placed, index): ColumnNode => ({
    id: String(index),
    type: "column",
    position: { x: placed.x, y: placed.y },
    ...drawing.box,
    measured: drawing.box,
    data: { placed, selected: focus?.column === placed.node.name },
  }));
  const idOf = (name: string) => String(drawing.nodes.findIndex(({ node }) => node.name === name));
  const nameOf = (id: string) => drawing.nodes[Number(id)]?.node.name ?? "";
  const edges = drawing.edges.map((placed): ArrowEdge => {
    const [source, target] = [idOf(placed.edge.source), idOf(placed.edge.target)];
    return {
      id: `${source}-${target}`,
      type: "arrow",
      source,
      target,
      ariaLabel: linkText(placed.edge),
      data: { placed, focused: focus && focus.edges.includes(linkId(placed.edge)) },
    };
  });
  const focusColumn = (column: string) => {
    const touching = drawing.edges.filter(({ edge }) =>
      [edge.source, edge.target].includes(column),
    );
    onFocus({ column, edges: touching.map(({ edge }) => linkId(edge)) });
  };
  return (
    <Paper
      ref={ref}
      withBorder
      h={Math.min(Math.max(drawing.height + 2 * MARGIN, 440), 900)}
      style={{ overflow: "hidden" }}
    >
      <ReactFlow
        aria-label="Causal graph"
        forceColorMode={useComputedColorScheme("light")}
        style={{ background: "transparent" }}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        minZoom={0.1}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        nodesConnectable={Boolean(onConnect)}
        connectionRadius={70}
        zoomOnScroll={false}
        preventScrolling={false}
        proOptions={{ hideAttribution: true }}
        onPaneClick={() => onFocus(null)}
        onNodeClick={(_, { id }) => focusColumn(nameOf(id))}
        onEdgeClick={(_, { data }) => data && onFocus({ edges: [linkId(data.placed.edge)] })}
        onConnect={({ source, target }) =>
          onConnect?.({ source: nameOf(source), target: nameOf(target) })
        }
      >
        <Framing drawing={drawing} across={across} down={down} />
      </ReactFlow>
    </Paper>
  );
}

/** Fits the edges too, which swing wider than the nodes that React Flow would fit. */
function Framing({
  drawing: { width, height },
  across,
  down,
}: {
  drawing: Drawing;
  across: number;
  down: number;
}) {
  const { setViewport } = useReactFlow();
  const zoom = Math.min(1.1, (across - 2 * MARGIN) / width, (down - 2 * MARGIN) / height);
  const [x, y] = [(across - zoom * width) / 2, (down - zoom * height) / 2];
  useEffect(() => {
    if (zoom > 0) void setViewport({ x, y, zoom });
  }, [setViewport, x, y, zoom]);
  return <Controls showInteractive={false} onFitView={() => void setViewport({ x, y, zoom })} />;
}

function Column({ data: { placed, selected }, isConnectable }: NodeProps<ColumnNode>) {
  return (
    <div
      className={classes.node}
      data-selected={selected}
      style={{ "--role": placed.color } as CSSProperties}
    >
      <span>{placed.lines.join("\n")}</span>
      <span>{placed.caption}</span>
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} />
      <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
    </div>
  );
}

function Arrow({ data }: EdgeProps<ArrowEdge>) {
  if (!data) return null;
  const { placed, focused } = data;
  return (
    <g opacity={focused === null ? placed.opacity : focused ? 1 : 0.1}>
      <path
        d={placed.line}
        fill="none"
        stroke={placed.color}
        strokeWidth={placed.width}
        strokeDasharray={placed.dashed ? DASH.join(" ") : undefined}
      />
      <path d={placed.head} fill={placed.color} />
      <path d={placed.line} fill="none" stroke="transparent" strokeWidth={16} />
      {focused && (
        <text {...placed.middle} className={classes.weight} textAnchor="middle" dy={4}>
          {weightText(placed.edge)}
        </text>
      )}
    </g>
  );
}
