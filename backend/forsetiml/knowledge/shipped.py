"""The graph that ForsetiML ships: graph/*.yaml joined with the glossary."""

import functools
from collections.abc import Iterator
from typing import Any

from forsetiml.extras import Extra
from forsetiml.knowledge.elements import (
    PROBLEMS,
    Edge,
    EdgeType,
    Graph,
    Label,
    Node,
    Ref,
    node_order,
)
from forsetiml.knowledge.files import read_yaml
from forsetiml.metrics.glossary import GLOSSARY, Term
from forsetiml.schema import ProblemKind

_STAGES = ("pre", "in", "post")
_DRAWBACKS: list[tuple[str, EdgeType, Label]] = [
    ("limitations", "HAS_LIMITATION", "Limitation"),
    ("conflicts", "CAUSES", "Conflict"),
]

Element = Node | Edge


@functools.cache
def shipped_graph() -> Graph:
    elements = [*_goals(), *_metrics(), *_methods(), *_concerns()]
    nodes = [element for element in elements if isinstance(element, Node)]
    edges = [element for element in elements if isinstance(element, Edge)]
    placed = [
        node.model_copy(update={"position": position})
        for label in dict.fromkeys(node.label for node in nodes)
        for position, node in enumerate(node for node in nodes if node.label == label)
    ]
    return Graph(nodes=sorted(placed, key=node_order), edges=[*edges, *_improvements(edges)])


@functools.cache
def shipped_aims() -> dict[str, dict[ProblemKind, tuple[str, ...]]]:
    """What each method can be told to aim at, without the slow import of its code."""
    return {
        method: {
            problem: tuple(
                edge.target.id if edge.type == "ADDRESSES" else edge.source.id
                for edge in _effects(method, entry)
                if edge.strength != "helps" and problem in edge.ml_problem
            )
            for problem in entry["ml_problem"]
        }
        for _, method, entry in _method_entries()
    }


@functools.cache
def shipped_extras() -> dict[str, Extra]:
    """The extra that a method needs, for those that need one."""
    return {method: entry["extra"] for _, method, entry in _method_entries() if "extra" in entry}


def _goals() -> Iterator[Element]:
    document = read_yaml("goals")
    for name, entry in document["paradigms"].items():
        yield Node(label="Paradigm", id=name, **entry)
    for term in GLOSSARY.values():
        if term.kind in ("goal", "notion"):
            node = _term_node("FairnessNotion", term, term.kind)
            yield node
            if term.goal:
                yield _edge(node.ref, "ADHERES_TO", "FairnessNotion", term.goal)
            elif term.paradigm:
                yield _edge(node.ref, "ADHERES_TO", "Paradigm", term.paradigm)
            for other, reason in document["incompatible"].get(term.id, {}).items():
                yield _edge(node.ref, "INCOMPATIBLE_WITH", "FairnessNotion", other, reason)


def _metrics() -> Iterator[Element]:
    for name, entry in read_yaml("metrics").items():
        term = GLOSSARY[name]
        metric = _term_node("Metric", term, term.paradigm)
        yield metric
        if term.paradigm:
            yield _edge(metric.ref, "BELONGS_TO", "Paradigm", term.paradigm)
        if "conforms_to" in entry:
            yield _edge(metric.ref, "CONFORMS_TO", "FairnessNotion", entry["conforms_to"])
        yield from _drawbacks(metric, entry)


def _method_entries() -> Iterator[tuple[str, str, Any]]:
    for stage in _STAGES:
        for name, entry in read_yaml(f"methods/{stage}").items():
            yield stage, name, entry


def _methods() -> Iterator[Element]:
    for stage, name, entry in _method_entries():
        method = Node(
            label="Method",
            id=name,
            type=stage,
            ml_problem=entry["ml_problem"],
            paper=entry["paper"],
            title=entry["title"],
            description=entry["description"],
        )
        yield method
        yield from _effects(name, entry)
        yield from _drawbacks(method, entry)


def _effects(name: str, entry: Any) -> Iterator[Edge]:
    """A method's edges to the notions that it addresses and from the metrics that it improves."""
    method = Ref(label="Method", id=name)
    listed = [
        (key, strength, measure, reason)
        for key in ("addresses", "improves")
        for strength, reasons in entry.get(key, {}).items()
        for measure, reason in reasons.items()
    ]
    for position, (key, strength, measure, reason) in enumerate(listed):
        if key == "addresses":
            edge = _edge(method, "ADDRESSES", "FairnessNotion", measure, reason)
        else:
            edge = _edge(
                Ref(label="Metric", id=measure), "CAN_BE_IMPROVED_BY", "Method", name, reason
            )
        problems = [
            problem
            for problem in entry["ml_problem"]
            if problem in GLOSSARY[measure].problems and measure in entry.get(problem, [measure])
        ]
        yield edge.model_copy(
            update={"strength": strength, "position": position, "ml_problem": problems}
        )


def _improvements(edges: list[Edge]) -> Iterator[Edge]:
    """A method that addresses a notion improves the metrics of that notion."""
    for measures in (edge for edge in edges if edge.type == "CONFORMS_TO"):
        for addresses in edges:
            if addresses.type != "ADDRESSES" or addresses.target != measures.target:
                continue
            defined = GLOSSARY[measures.source.id].problems
            if problems := [problem for problem in addresses.ml_problem if problem in defined]:
                yield Edge(
                    type="CAN_BE_IMPROVED_BY",
                    source=measures.source,
                    target=addresses.source,
                    ml_problem=problems,
                )


def _concerns() -> Iterator[Node]:
    document = read_yaml("concerns")
    for tab, limitations in document["limitations"].items():
        for name, entry in limitations.items():
            yield Node(label="Limitation", id=name, type=tab, **entry)
    for name, entry in document["conflicts"].items():
        yield Node(label="Conflict", id=name, **entry)


def _drawbacks(node: Node, entry: Any) -> Iterator[Edge]:
    for key, kind, label in _DRAWBACKS:
        for name, reason in entry.get(key, {}).items():
            edge = _edge(node.ref, kind, label, name, reason)
            for problem in ("classification", "regression"):
                if name in entry.get(f"{problem}_only", ()):
                    edge = edge.model_copy(update={"ml_problem": [problem]})
            yield edge


def _term_node(label: Label, term: Term, kind: str | None) -> Node:
    return Node(
        label=label,
        id=term.id,
        title=term.title,
        description=term.meaning,
        type=kind,
        ml_problem=[problem for problem in PROBLEMS if problem in term.problems],
        formula=term.formula,
    )


def _edge(source: Ref, kind: EdgeType, label: Label, name: str, reason: str | None = None) -> Edge:
    return Edge(type=kind, source=source, target=Ref(label=label, id=name), reason=reason)
