/** Places each kind of node in a column. x is in percent of the map's width, y in pixels. */

import { concernGroup, nodeKey, stageLabel } from "@/lib/knowledge";
import { columnOf, COLUMNS, type Edge, type Graph, type Node } from "./graph";

const ROW = 25;
const LINE = 14;
const TOP = 30;
const GAP = 5.5;
const INDENT = 1.2;

export interface Box {
  left: number;
  right: number;
  y: number;
}

interface Layout {
  height: number;
  titles: (Box & { text: string })[];
  headings: (Box & { text: string })[];
  nodes: Map<string, Box & { node: Node; lines: string[] }>;
}

interface NodeRow {
  node: Node;
  depth: number;
}
type Row = NodeRow | { heading: string };

/** `linesOf` breaks a name to fit a share of the map's width. */
export function layOut(
  graph: Graph,
  linesOf: (title: string, share: number) => string[] = (title) => [title],
): Layout {
  const columns = COLUMNS.map((column) => ({
    ...column,
    nodes: graph.nodes.filter((node) => columnOf(node) === column),
  })).filter(({ nodes }) => nodes.length > 0);
  const width = (100 - GAP * (columns.length - 1)) / columns.length;
  const layout: Layout = { height: TOP, titles: [], headings: [], nodes: new Map() };

  columns.forEach(({ id, title, nodes }, index) => {
    const left = index * (width + GAP);
    const box = { left, right: left + width };
    const rows = id === "goals" ? tree(nodes, graph.edges) : grouped(nodes);
    layout.titles.push({ ...box, y: ROW / 2, text: title });
    let top = TOP;
    for (const row of rows) {
      if ("heading" in row) {
        layout.headings.push({ ...box, y: top + ROW / 2, text: row.heading });
        top += ROW;
      } else {
        const { node, depth } = row;
        const lines = linesOf(node.title, (width - depth * INDENT) / 100);
        const height = ROW + LINE * (lines.length - 1);
        layout.nodes.set(nodeKey(node), {
          ...box,
          left: left + depth * INDENT,
          y: top + height / 2,
          node,
          lines,
        });
        top += height;
      }
    }
    layout.height = Math.max(layout.height, top);
  });
  return layout;
}

function heading(node: Node): string {
  if (node.label === "Method") return stageLabel(node.type);
  if (node.label === "Metric") return `Of ${node.type ?? "other"} fairness`;
  return concernGroup(node);
}

function grouped(nodes: Node[]): Row[] {
  return [...new Set(nodes.map(heading))].flatMap((text) => [
    { heading: text },
    ...nodes.filter((node) => heading(node) === text).map((node) => ({ node, depth: 0 })),
  ]);
}

/** Paradigms, with their goals and those goals' notions indented below them. */
function tree(nodes: Node[], edges: Edge[]): Row[] {
  const parents = new Map(
    edges
      .filter(({ type }) => type === "ADHERES_TO")
      .map(({ source, target }) => [nodeKey(source), nodeKey(target)]),
  );
  const below = (parent: string | undefined, depth: number): NodeRow[] =>
    nodes
      .filter((node) => parents.get(nodeKey(node)) === parent)
      .flatMap((node) => [{ node, depth }, ...below(nodeKey(node), depth + 1)]);
  const rooted = below(undefined, 0);
  const strays = nodes.filter((node) => !rooted.some((row) => row.node === node));
  return [...rooted, ...strays.map((node) => ({ node, depth: 0 }))];
}

/** An elbow from a node up to its parent, an arc within a column, or a curve between columns. */
export function edgePath(edge: Edge, from: Box, to: Box): string {
  if (edge.type === "ADHERES_TO")
    return `M${from.left},${from.y} H${to.left + INDENT / 2} V${to.y}`;
  if (from.right === to.right) {
    const bulge = from.right + GAP / 2;
    return `M${from.right},${from.y} C${bulge},${from.y} ${bulge},${to.y} ${to.right},${to.y}`;
  }
  const [start, end] = from.right < to.right ? [from, to] : [to, from];
  const curve = (x: number, y: number, toX: number, toY: number) =>
    `C${(x + toX) / 2},${y} ${(x + toX) / 2},${toY} ${toX},${toY}`;
  const origin = `M${start.right},${start.y}`;
  if (end.left - start.right < 2 * GAP) {
    return origin + curve(start.right, start.y, end.left, end.y);
  }
  // It crosses a column between two rows, so that it does not seem to end at one of them.
  const lane = start.y + ROW / 2;
  const turn = end.left - GAP;
  return `${origin}${curve(start.right, start.y, start.right + GAP, lane)}H${turn}${curve(turn, lane, end.left, end.y)}`;
}
