"""Adding, removing and reversing edges of the drawn graph."""

from typing import Literal

from forsetiml.causal.discovery import Discovery
from forsetiml.causal.graph import acyclic_graph
from forsetiml.causal.rules import Rules, refuse_cycle
from forsetiml.causal.spec import CausalSpec, ColumnLink
from forsetiml.errors import InputError


class EdgeEdit(ColumnLink):
    action: Literal["add", "remove", "reverse"]
    """Adding an edge that is already drawn confirms its direction."""


def apply_edit(discovery: Discovery, spec: CausalSpec, edit: EdgeEdit) -> CausalSpec:
    """The spec with the edit, unless it contradicts a role or a constraint, or closes a cycle."""
    rules = Rules(discovery.layout, spec)
    threshold = spec.threshold or discovery.threshold
    dag = acyclic_graph(discovery.nodes, discovery.weights, rules, threshold)
    for name in (edit.source, edit.target):
        if name not in dag:
            raise InputError(f"{name!r} is not in the graph.", "edge")
    if edit.action != "add" and not dag.has_edge(edit.source, edit.target):
        raise InputError(f"The graph has no edge {edit}.", "edge")

    added = [link for link in spec.added if link.ends != edit.ends]
    removed = [link for link in spec.removed if link.ends != edit.ends]
    source, target = edit.source, edit.target
    if edit.action == "reverse":
        dag.remove_edge(source, target)
        source, target = target, source
    (removed if edit.action == "remove" else added).append(ColumnLink(source=source, target=target))
    edited = spec.model_copy(update={"added": added, "removed": removed})
    if edit.action == "remove" and any(r.ends == edit.ends for r in spec.constraints.required):
        raise InputError(f"The edge {edit} is required: lift that constraint first.", "edge")
    Rules(discovery.layout, edited)
    if edit.action != "remove":
        refuse_cycle(dag, source, target, "edge")
    return edited
