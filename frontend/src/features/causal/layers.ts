/** Layers from the top down: static columns, the group, what it can reach, and the outcome. */

import dagre from "@dagrejs/dagre";

import type { GraphEdge, GraphNode } from "./api";

const GAP = { betweenLayers: 44, besideNode: 12, besideEdge: 9 };
const SWEEPS = 40;

export interface Point {
  x: number;
  y: number;
}

export interface BoxSize {
  width: number;
  height: number;
}

/** A node's center, or the place where an edge passes through a layer. */
interface Stop extends Point {
  reach: number;
  neighbors: Stop[];
}

/** dagre assigns the layers and the order within each. */
export function arrange(nodes: GraphNode[], edges: GraphEdge[], box: BoxSize) {
  // Positions stand for names, which could be any text.
  const key = (name: string) => `n${nodes.findIndex((node) => node.name === name)}`;
  const layout = new dagre.graphlib.Graph();
  layout.setGraph({ ranksep: GAP.betweenLayers });
  for (const { name } of nodes) layout.setNode(key(name), { ...box });
  for (const [above, below] of layerOrder(nodes, edges))
    layout.setEdge(key(above), key(below), { weight: 0 });
  for (const { source, target } of edges) layout.setEdge(key(source), key(target), { weight: 1 });
  dagre.layout(layout);

  const stop = ({ x, y }: Point, reach: number): Stop => ({ x, y, reach, neighbors: [] });
  const centers = new Map(
    nodes.map(({ name }) => [
      name,
      stop(layout.node(key(name)) as Point, box.width / 2 + GAP.besideNode),
    ]),
  );
  const passes = new Map(
    edges.map((edge) => {
      const { points } = layout.edge(key(edge.source), key(edge.target)) as { points: Point[] };
      // Every second bend lies in a layer of nodes.
      const inLayers = points.slice(2, -1).filter((_, index) => index % 2 === 0);
      return [edge, inLayers.map((point) => stop(point, GAP.besideEdge))];
    }),
  );
  for (const [{ source, target }, between] of passes) {
    ([centers.get(source), ...between, centers.get(target)] as Stop[]).reduce((above, below) => {
      above.neighbors.push(below);
      below.neighbors.push(above);
      return below;
    });
  }
  const stops = [...centers.values(), ...[...passes.values()].flat()];
  tighten(stops);
  return {
    center: (name: string) => centers.get(name) as Point,
    passes: (edge: GraphEdge) => passes.get(edge) as Point[],
    width: Math.max(...stops.map(({ x, reach }) => x + reach)),
    height: Math.max(...stops.map(({ y }) => y + box.height / 2)),
  };
}

/** Unseen edges that keep the group above what it can reach, and the outcome at the bottom. */
function layerOrder(nodes: GraphNode[], edges: GraphEdge[]): [string, string][] {
  const named = (...roles: GraphNode["role"][]) =>
    nodes.filter(({ role }) => roles.includes(role)).map(({ name }) => name);
  const [group = "", outcome = ""] = [named("sensitive")[0], named("target")[0]];
  const middle = named("mediator", "other");
  const belowGroup = [...middle, ...named("sensitive")];
  const roots = middle.filter(
    (name) => !edges.some((e) => e.target === name && belowGroup.includes(e.source)),
  );
  const leaves = belowGroup.filter((name) => !edges.some(({ source }) => source === name));
  return [
    ...named("static", "confounder").map((name): [string, string] => [name, group]),
    ...roots.map((name): [string, string] => [group, name]),
    ...leaves.map((name): [string, string] => [name, outcome]),
  ];
}

/** dagre leaves wide gaps, which shrink the text. Pull each stop toward its neighbors instead. */
function tighten(stops: Stop[]) {
  const layers = [...new Set(stops.map(({ y }) => y))].map((y) =>
    stops.filter((stop) => stop.y === y).sort((a, b) => a.x - b.x),
  );
  for (const layer of layers) place(layer, () => 0);
  const amongNeighbors = ({ x, neighbors }: Stop) =>
    neighbors.length ? neighbors.reduce((sum, other) => sum + other.x, 0) / neighbors.length : x;
  for (let sweep = 0; sweep < SWEEPS; sweep++)
    for (const layer of layers) place(layer, amongNeighbors);
  const left = Math.min(...stops.map(({ x, reach }) => x - reach));
  for (const stop of stops) stop.x -= left;
}

/** Each stop as near to its wish as the order allows; stops that would overlap move as a block. */
function place(layer: Stop[], wish: (stop: Stop) => number) {
  const blocks: { members: [Stop, number][]; shift: number }[] = [];
  let packed = 0;
  for (const stop of layer) {
    const offset = packed + stop.reach;
    packed += 2 * stop.reach;
    let block = { members: [[stop, offset]] as [Stop, number][], shift: wish(stop) - offset };
    for (let last = blocks.at(-1); last && last.shift > block.shift; last = blocks.at(-1)) {
      const members = [...last.members, ...block.members];
      const shift =
        (last.shift * last.members.length + block.shift * block.members.length) / members.length;
      block = { members, shift };
      blocks.pop();
    }
    blocks.push(block);
  }
  for (const { members, shift } of blocks)
    for (const [stop, offset] of members) stop.x = offset + shift;
}
