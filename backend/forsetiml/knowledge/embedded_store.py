"""The default store: the graph in memory, in NetworkX."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import networkx as nx

from forsetiml.knowledge.elements import Edge, EdgeType, Graph, Label, Node, Ref
from forsetiml.knowledge.store import Link, Match
from forsetiml.schema import ProblemKind

_Edges = Iterable[tuple[Ref, Ref, Any]]


class EmbeddedStore:
    name = "embedded"

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._nodes = {node.ref: node for node in graph.nodes}
        self._network: nx.MultiDiGraph[Ref] = nx.MultiDiGraph()
        self._network.add_nodes_from(self._nodes)
        for edge in graph.edges:
            self._network.add_edge(edge.source, edge.target, edge=edge)

    def vocabulary(self) -> list[Node]:
        goals = [node for node in self._labelled("FairnessNotion") if node.type == "goal"]
        return goals + self._labelled("Limitation") + self._labelled("Conflict")

    def notions(self, goals: Sequence[str], problem: ProblemKind) -> list[tuple[str, Node]]:
        return [
            (goal.id, link.node)
            for goal in self._goals(goals)
            for link in self._into(goal, "ADHERES_TO")
            if problem in link.node.ml_problem
        ]

    def methods(self, goals: Sequence[str], problem: ProblemKind) -> list[Match]:
        serves: dict[str, list[tuple[str, Link]]] = {}
        for goal in self._goals(goals):
            for method, link in self._method_paths(goal):
                if problem in link.edge.ml_problem and problem in link.node.ml_problem:
                    serves.setdefault(method.id, []).append((goal.id, link))
        return [
            self._match(node, serves.get(node.id, []), problem) for node in self._labelled("Method")
        ]

    def metrics(self, goals: Sequence[str], problem: ProblemKind) -> list[Match]:
        serves: dict[str, list[tuple[str, Link]]] = {}
        for goal in self._goals(goals):
            for metric, link in self._metric_paths(goal):
                if problem in metric.ml_problem:
                    serves.setdefault(metric.id, []).append((goal.id, link))
        return [
            self._match(node, serves[node.id], problem)
            for node in self._labelled("Metric")
            if node.id in serves
        ]

    def incompatibilities(self, goals: Sequence[str]) -> list[Edge]:
        return [
            link.edge
            for goal in self._goals(goals)
            for link in self._out_of(goal, "INCOMPATIBLE_WITH")
            if link.node.id in goals
        ]

    def graph(self) -> Graph:
        return self._graph

    def close(self) -> None:
        pass

    def _method_paths(self, goal: Node) -> Iterator[tuple[Node, Link]]:
        for notion in self._family(goal):
            for link in self._into(notion, "ADDRESSES"):
                yield link.node, Link(link.edge, notion)
        for metric, _ in self._paradigm_metrics(goal):
            for link in self._out_of(metric, "CAN_BE_IMPROVED_BY"):
                yield link.node, Link(link.edge, metric)

    def _metric_paths(self, goal: Node) -> Iterator[tuple[Node, Link]]:
        for notion in self._family(goal):
            for link in self._into(notion, "CONFORMS_TO"):
                yield link.node, Link(link.edge, notion)
        yield from self._paradigm_metrics(goal)

    def _paradigm_metrics(self, goal: Node) -> Iterator[tuple[Node, Link]]:
        """Only a goal without notions is measured by its whole paradigm."""
        if not self._into(goal, "ADHERES_TO"):
            for paradigm in self._out_of(goal, "ADHERES_TO"):
                for link in self._into(paradigm.node, "BELONGS_TO"):
                    yield link.node, Link(link.edge, paradigm.node)

    def _family(self, goal: Node) -> list[Node]:
        return [goal, *(link.node for link in self._into(goal, "ADHERES_TO"))]

    def _match(self, node: Node, serves: list[tuple[str, Link]], problem: ProblemKind) -> Match:
        links = self._out_of(node, "HAS_LIMITATION") + self._out_of(node, "CAUSES")
        links = [link for link in links if problem in link.edge.ml_problem]
        return Match(node, serves, [(link.node.id, link.edge.reason) for link in links])

    def _goals(self, ids: Sequence[str]) -> list[Node]:
        return [node for node in self._labelled("FairnessNotion") if node.id in ids]

    def _labelled(self, label: Label) -> list[Node]:
        return [node for node in self._graph.nodes if node.label == label]

    def _out_of(self, node: Node, kind: EdgeType) -> list[Link]:
        edges: _Edges = self._network.out_edges(node.ref, data="edge")
        return [Link(edge, self._nodes[far]) for _, far, edge in edges if edge.type == kind]

    def _into(self, node: Node, kind: EdgeType) -> list[Link]:
        edges: _Edges = self._network.in_edges(node.ref, data="edge")
        return [Link(edge, self._nodes[far]) for far, _, edge in edges if edge.type == kind]
