/** Reading the knowledge graph: kinds of node, neighbors, search and filters. */

import type { Schemas } from "@/api/client";
import type { Glossary } from "@/api/glossary";
import { nodeKey } from "@/lib/knowledge";
import { searched } from "@/lib/search";

export type Graph = Schemas["Graph"];
export type Node = Graph["nodes"][number];
export type Edge = Graph["edges"][number];

/** The map's columns, in order. `color` is a position in the chart palette. */
export const COLUMNS = [
  { id: "metrics", title: "Metrics", labels: ["Metric"], color: 2 },
  { id: "goals", title: "Goals and notions", labels: ["Paradigm", "FairnessNotion"], color: 3 },
  { id: "methods", title: "Methods", labels: ["Method"], color: 0 },
  { id: "drawbacks", title: "Drawbacks", labels: ["Limitation", "Conflict"], color: 1 },
];

export const columnOf = (node: { label: string }) =>
  COLUMNS.find(({ labels }) => labels.includes(node.label)) as (typeof COLUMNS)[number];

export function kindOf({ label, type }: Node): string {
  if (label !== "FairnessNotion") return label;
  return type === "goal" ? "Goal" : "Notion";
}

/** How each edge reads from its source and from its target, in the order shown. */
export const READINGS: Record<Edge["type"], [string, string]> = {
  ADHERES_TO: ["Part of", "Includes"],
  INCOMPATIBLE_WITH: ["Incompatible with", "Incompatible with"],
  ADDRESSES: ["Addresses", "Addressed by"],
  CONFORMS_TO: ["Measures", "Measured by"],
  HAS_LIMITATION: ["Limitations", "A limitation of"],
  CAUSES: ["Conflicts", "Caused by"],
  CAN_BE_IMPROVED_BY: ["Can be improved by", "Can improve"],
  BELONGS_TO: ["Belongs to", "Metrics"],
};

/** Drawn at all times. The other edges are so many that they show only for the node in focus. */
export const BACKBONE: Edge["type"][] = [
  "ADHERES_TO",
  "CONFORMS_TO",
  "ADDRESSES",
  "INCOMPATIBLE_WITH",
];

export interface Neighbor {
  edge: Edge;
  node: Node;
  outgoing: boolean;
}

export function neighbors(graph: Graph, key: string): Neighbor[] {
  const nodes = new Map(graph.nodes.map((node) => [nodeKey(node), node]));
  return graph.edges.flatMap((edge) => {
    const outgoing = nodeKey(edge.source) === key;
    if (!outgoing && nodeKey(edge.target) !== key) return [];
    const node = nodes.get(nodeKey(outgoing ? edge.target : edge.source));
    return node ? [{ edge, node, outgoing }] : [];
  });
}

/** The glossary's entry for a node, if it is a goal, a notion or a metric. */
export const termOf = (node: Node, glossary: Glossary) =>
  node.formula ? glossary.term(node.id) : undefined;

export const search = (nodes: Node[], query: string, glossary: Glossary) =>
  searched(
    nodes,
    query,
    ({ title }) => [title],
    (node) => [node.id, node.description, node.paper, termOf(node, glossary)?.related],
  );

interface Filters {
  problem: string | null;
  stage: string | null;
  hidden: string[];
}

export function filtered({ nodes, edges }: Graph, { problem, stage, hidden }: Filters): Graph {
  const fits = (item: Node | Edge) => !problem || item.ml_problem.some((one) => one === problem);
  const kept = nodes.filter(
    (node) =>
      fits(node) &&
      !hidden.includes(columnOf(node).id) &&
      (!stage || node.label !== "Method" || node.type === stage),
  );
  const keys = new Set(kept.map(nodeKey));
  return {
    nodes: kept,
    edges: edges.filter(
      (edge) => fits(edge) && keys.has(nodeKey(edge.source)) && keys.has(nodeKey(edge.target)),
    ),
  };
}
