/** Where everything in the graph goes and how it looks, for the screen and for the saved image. */

import type { LegendEntry } from "@/components/charts/marks";
import type { Palette } from "@/components/charts/palette";
import { formatNumber, formatSigned } from "@/lib/format";
import { measureIn, wrapText } from "@/lib/wrapText";
import { type Graph, type GraphEdge, type GraphNode, linkId } from "./api";
import { arrange, type BoxSize, type Point } from "./layers";

const GAP = 18;
const ARROW = 9;
export const LABEL = { font: "600 13px", line: 16 };

export type PlacedNode = Point & {
  node: GraphNode;
  label: string;
  lines: string[];
  caption: string;
  color: string;
};

interface Stroke {
  color: string;
  width: number;
  opacity: number;
  dashed: boolean;
}

export type PlacedEdge = Stroke & { edge: GraphEdge; line: string; head: string; middle: Point };

export interface Drawing {
  /** Every node's size. */
  box: BoxSize;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
  width: number;
  height: number;
}

export const ROLE_NAMES: Record<GraphNode["role"], string> = {
  sensitive: "Sensitive",
  target: "Outcome",
  mediator: "Mediator",
  confounder: "Confounder",
  static: "Static",
  other: "On no path",
};

export function roleColor(role: GraphNode["role"], { series, text, neutral, axis }: Palette) {
  const [, confounder, mediator, sensitive] = series;
  return { sensitive, target: text, mediator, confounder, static: neutral, other: axis }[role];
}

export const DASH = [7, 5];

export function strokeLegend({ series, neutral }: Palette) {
  const entry = (name: string, color: string, line?: Partial<LegendEntry["line"]>) => ({
    name,
    color,
    line: { width: 2, ...line },
  });
  return {
    raises: entry("Raises", series[0]),
    lowers: entry("Lowers", series[5]),
    unsigned: entry("Categories, so no sign", neutral),
    strong: entry("Stronger", neutral, { width: 5 }),
    unstable: entry("Less stable", neutral, { opacity: 0.35 }),
    uncertain: entry("Direction uncertain", neutral, { dash: DASH }),
  };
}

export const weightText = ({ weight, signed }: GraphEdge) =>
  signed ? formatSigned(weight) : formatNumber(Math.abs(weight));

/** Columns without an edge stand apart, on the right. */
export function draw(graph: Graph, palette: Palette, ofRun: boolean): Drawing {
  const linked = new Set(graph.edges.flatMap(({ source, target }) => [source, target]));
  const inLayers = ({ name, role }: GraphNode) =>
    linked.has(name) || role === "sensitive" || role === "target";
  const labelOf = (node: GraphNode) =>
    ofRun && node.role === "target" ? "Model's decision" : node.name;
  const { box, linesOf } = fitLabels(graph.nodes.map(labelOf));
  const layout = arrange(graph.nodes.filter(inLayers), graph.edges, box);
  const { width, height } = layout;
  const apart = graph.nodes.filter((node) => !inLayers(node));
  const perColumn = Math.max(4, Math.floor(height / (box.height + GAP)));
  const center = (node: GraphNode): Point => {
    const index = apart.indexOf(node);
    if (index < 0) return layout.center(node.name);
    return {
      x: width + GAP + (Math.floor(index / perColumn) + 0.5) * (box.width + GAP),
      y: (index % perColumn) * (box.height + GAP) + box.height / 2,
    };
  };
  const nodes = graph.nodes.map((node) => ({
    node,
    x: center(node).x - box.width / 2,
    y: center(node).y - box.height / 2,
    label: labelOf(node),
    lines: linesOf(labelOf(node)),
    caption:
      ROLE_NAMES[node.role] + (node.proxy ? " · proxy" : node.resolving ? " · resolving" : ""),
    color: roleColor(node.role, palette),
  }));
  /** Edges that share a side of a node spread along it, in the order in which they arrive. */
  const port = (edge: GraphEdge, end: "source" | "target"): Point => {
    const near = (other: GraphEdge) =>
      (
        layout.passes(other).at(end === "source" ? 0 : -1) ??
        layout.center(end === "source" ? other.target : other.source)
      ).x;
    const sharing = graph.edges.filter((other) => other[end] === edge[end]);
    const place = sharing.toSorted((a, b) => near(a) - near(b)).indexOf(edge);
    const { x, y } = layout.center(edge[end]);
    return {
      x: x + ((place + 0.5) / sharing.length - 0.5) * (box.width - 16),
      y: y + (end === "source" ? 0.5 : -0.5) * box.height,
    };
  };
  const edges = graph.edges.map((edge) => {
    const stroke = strokeOf(edge, palette);
    const passes = layout.passes(edge);
    return {
      edge,
      ...stroke,
      ...route(port(edge, "source"), passes, port(edge, "target"), stroke, box),
    };
  });
  return {
    box,
    nodes,
    edges,
    width: Math.max(width, ...nodes.map(({ x }) => x + box.width)),
    height: Math.max(height, ...nodes.map(({ y }) => y + box.height)),
  };
}

/** One size of box, which holds every label in full. */
function fitLabels(labels: string[]) {
  const measure = measureIn(LABEL.font);
  const room = Math.min(Math.max(122, ...labels.map(measure)), 180);
  const linesOf = (label: string) => wrapText(label, room, measure);
  const tallest = Math.max(...labels.map((label) => linesOf(label).length));
  return { box: { width: Math.ceil(room) + 16, height: 26 + LABEL.line * tallest }, linesOf };
}

function strokeOf(edge: GraphEdge, palette: Palette): Stroke {
  const kind = !edge.signed ? "unsigned" : edge.weight > 0 ? "raises" : "lowers";
  return {
    color: strokeLegend(palette)[kind].color,
    width: 1 + 6 * Math.min(Math.abs(edge.weight), 0.6),
    opacity: edge.origin === "learned" ? 0.25 + 0.75 * (edge.stability ?? 1) : 1,
    dashed: !edge.certain,
  };
}

function route(from: Point, passes: Point[], to: Point, { width }: Stroke, box: BoxSize) {
  let at = from;
  let line = `M${from.x},${from.y}`;
  const curveTo = (x: number, y: number) => {
    const half = (at.y + y) / 2;
    line += `C${at.x},${half} ${x},${half} ${x},${y}`;
  };
  for (const { x, y } of passes) {
    curveTo(x, y - box.height / 3);
    at = { x, y: y + box.height / 3 };
    line += `V${at.y}`;
  }
  curveTo(to.x, to.y - ARROW);
  const wing = 3.5 + width / 2;
  return {
    line,
    head: `M${to.x},${to.y}l${-wing},${-ARROW}h${2 * wing}z`,
    middle: passes[Math.floor(passes.length / 2)] ?? {
      x: (from.x + to.x) / 2,
      y: (from.y + to.y) / 2,
    },
  };
}

/** The ids of the edges along a path. */
export const edgesAlong = (path: string[]) =>
  path.slice(1).map((target, index) => linkId({ source: path[index] as string, target }));
