"""Nodes and edges to and from Neo4j's property maps.

Teams write to the database by hand, so a property that is absent or of the wrong type falls back
to its default instead of failing everyone's advice.
"""

import hashlib
from typing import Any

from neo4j import graph as bolt

from forsetiml.knowledge.elements import LABELS, LAST, PROBLEMS, STRENGTHS, Edge, Node, Ref

REVISION = "shipped_revision"


def to_row(item: Node | Edge) -> dict[str, Any]:
    """The item's identity, with the rest under `properties`."""
    identity = {"label", "id"} if isinstance(item, Node) else {"type", "source", "target"}
    properties = item.model_dump(exclude=identity | {"shipped"})
    properties[REVISION] = hashlib.sha256(item.model_dump_json().encode()).hexdigest()[:16]
    return item.model_dump(include=identity) | {"properties": properties}


def to_node(node: bolt.Node) -> Node:
    ref = _ref(node)
    return Node(
        label=ref.label,
        id=ref.id,
        title=_text(node, "title") or ref.id,
        description=_text(node, "description"),
        type=_text(node, "type"),
        formula=_text(node, "formula"),
        paper=_text(node, "paper"),
        **_shared(node),
    )


def to_edge(edge: bolt.Relationship) -> Edge:
    """Both of its ends must have come back in the same result."""
    source, target = edge.nodes
    strength = _text(edge, "strength")
    return Edge.model_validate(
        {
            "type": edge.type,
            "source": _ref(source),
            "target": _ref(target),
            "reason": _text(edge, "reason"),
            "strength": strength if strength in STRENGTHS else None,
            **_shared(edge),
        }
    )


def _ref(node: Any) -> Ref:
    return Ref(label=next(label for label in LABELS if label in node.labels), id=node["id"])


def _text(entity: bolt.Entity, name: str) -> str | None:
    value = entity.get(name)
    return value if isinstance(value, str) else None


def _shared(entity: bolt.Entity) -> dict[str, Any]:
    problems = entity.get("ml_problem", list(PROBLEMS))
    named = problems if isinstance(problems, list) else [problems]
    position = entity.get("position")
    return {
        "ml_problem": [problem for problem in PROBLEMS if problem in named],
        "position": position if isinstance(position, int) else LAST,
        "shipped": REVISION in entity,
    }
