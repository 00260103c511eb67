"""The knowledge graph's nodes and edges."""

from typing import Literal, get_args

from pydantic import Field

from forsetiml.schema import ProblemKind, Result

Label = Literal["Paradigm", "FairnessNotion", "Metric", "Method", "Limitation", "Conflict"]
EdgeType = Literal[
    "ADHERES_TO",
    "BELONGS_TO",
    "CONFORMS_TO",
    "CAN_BE_IMPROVED_BY",
    "ADDRESSES",
    "HAS_LIMITATION",
    "CAUSES",
    "INCOMPATIBLE_WITH",
]
Strength = Literal["helps", "targets", "enforces"]
"""A side effect; what the method is built to lower; a gap that it measures and holds in fitting."""

LABELS: tuple[Label, ...] = get_args(Label)
EDGE_TYPES: tuple[EdgeType, ...] = get_args(EdgeType)
STRENGTHS: tuple[Strength, ...] = get_args(Strength)
PROBLEMS: tuple[ProblemKind, ...] = get_args(ProblemKind)

LAST = 1_000_000
"""The position of whatever a team added without giving one."""


class Ref(Result):
    """An id alone is ambiguous: `equalized_odds` is both a notion and a method."""

    label: Label
    id: str


class Node(Ref):
    title: str
    description: str | None = None
    type: str | None = None
    """A method's stage, a metric's paradigm, `goal` or `notion`, or a limitation's wizard tab."""
    ml_problem: list[ProblemKind] = Field(default_factory=lambda: list(PROBLEMS))
    formula: str | None = None
    paper: str | None = None
    position: int = LAST
    """The order in which nodes of one label are shown."""
    shipped: bool = True
    """False for what a team added in Neo4j."""

    @property
    def ref(self) -> Ref:
        return Ref(label=self.label, id=self.id)


class Edge(Result):
    type: EdgeType
    source: Ref
    target: Ref
    reason: str | None = None
    strength: Strength | None = None
    ml_problem: list[ProblemKind] = Field(default_factory=lambda: list(PROBLEMS))
    """The problem types for which the edge holds."""
    position: int = LAST
    """Among a method's notions, the order in which to aim at them."""
    shipped: bool = True


class Graph(Result):
    nodes: list[Node]
    edges: list[Edge]


def node_order(node: Node) -> tuple[int, int, str]:
    return LABELS.index(node.label), node.position, node.id
