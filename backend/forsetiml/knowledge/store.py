"""The questions that the recommender asks of a graph store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from forsetiml.knowledge.elements import Edge, Graph, Node
from forsetiml.schema import ProblemKind


@dataclass(frozen=True)
class Link:
    """An edge, with the node at its far end."""

    edge: Edge
    node: Node


@dataclass(frozen=True)
class Match:
    """A method or a metric, with the paths that speak for and against it."""

    node: Node
    serves: list[tuple[str, Link]]
    """Each asked goal that it serves, with the first step of the path there."""
    drawbacks: list[tuple[str, str | None]]
    """The ids of its limitations and conflicts, each with the edge's reason."""


class GraphStore(Protocol):
    """Answers come in any order, and a path may come twice."""

    name: str

    def vocabulary(self) -> list[Node]:
        """The goals, limitations and conflicts: all that an intent may name."""

    def notions(self, goals: Sequence[str], problem: ProblemKind) -> list[tuple[str, Node]]:
        """Each goal's notions that exist for this problem type."""

    def methods(self, goals: Sequence[str], problem: ProblemKind) -> list[Match]:
        """Every method. One serves a goal by addressing it or one of its notions or, where the
        goal has no notions, by improving a metric of its paradigm."""

    def metrics(self, goals: Sequence[str], problem: ProblemKind) -> list[Match]:
        """The metrics that measure one of the goals for this problem type."""

    def incompatibilities(self, goals: Sequence[str]) -> list[Edge]:
        """The edges by which two of the goals exclude each other."""

    def graph(self) -> Graph:
        """Everything, for drawing."""

    def close(self) -> None: ...
