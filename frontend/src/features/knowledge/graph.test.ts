import { expect, test } from "vitest";

import { type Edge, filtered, neighbors, type Node } from "./graph";
import { layOut } from "./layout";

const common = { position: 0, shipped: true, ml_problem: ["classification", "regression"] };
const node = (label: string, id: string) =>
  ({ ...common, label, id, title: id, type: null }) as Node;
const edge = (source: Node, type: string, target: Node) =>
  ({ ...common, source, type, target }) as unknown as Edge;

const goal = node("FairnessNotion", "separation");
const notion = node("FairnessNotion", "equalized_odds");
const method = node("Method", "equalized_odds");
const addresses: Edge = { ...edge(method, "ADDRESSES", notion), ml_problem: ["classification"] };
const graph = {
  nodes: [goal, notion, method],
  edges: [edge(notion, "ADHERES_TO", goal), addresses],
};

test("a method and a notion of one id are two nodes", () => {
  expect(neighbors(graph, "Method:equalized_odds").map((one) => one.node)).toEqual([notion]);
  expect(layOut(graph).nodes.size).toBe(3);
});

test("an edge that holds for one problem type is hidden for the other", () => {
  const shown = filtered(graph, { problem: "regression", stage: null, hidden: [] });
  expect(shown.edges.map(({ type }) => type)).toEqual(["ADHERES_TO"]);
});

test("notions that a team joined in a circle are still drawn", () => {
  const edges = [...graph.edges, edge(goal, "ADHERES_TO", notion)];
  expect(layOut({ ...graph, edges }).nodes.size).toBe(3);
});
