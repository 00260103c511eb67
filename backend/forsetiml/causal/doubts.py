"""Paths that the drawing lacks and the data does not rule out, so that no criterion passes."""

from itertools import product

import networkx as nx
import numpy as np

from forsetiml.causal.discovery import Discovery
from forsetiml.causal.paths import failing_routes
from forsetiml.causal.rules import Rules

_UNDRAWN = "the data shows links that the drawing hides or misses"
_UNCHECKED = "no second method has looked for links that the drawing misses"


def doubts(discovery: Discovery, rules: Rules, proxies: set[str]) -> tuple[str | None, str | None]:
    """Why a path through a proxy, and one through no resolving column, may still exist."""
    layout = discovery.layout
    suspects, unresolved = failing_routes(
        _conceivable(discovery, rules, proxies), layout, proxies, rules.resolving
    )
    proxy_doubt = unresolved_doubt = None
    if suspects:
        name = min(suspects)
        if name in layout.static:
            why = "it is static, so no path from the group can be drawn through it"
        elif name not in discovery.nodes:
            why = "it is not in the drawing"
        else:
            why = "the drawing can hide or miss its links"
        proxy_doubt = f"A path through {name!r} cannot be ruled out: {why}."
    if unresolved:
        wide = len(discovery.nodes) < len(layout.names)
        hidden = _UNCHECKED if discovery.pc_depth is None else _UNDRAWN
        why = "not every column is drawn" if wide else hidden
        unresolved_doubt = f"A path around the resolving columns cannot be ruled out: {why}."
    return proxy_doubt, unresolved_doubt


def _conceivable(discovery: Discovery, rules: Rules, proxies: set[str]) -> "nx.DiGraph[str]":
    """Every link that any method found, whatever the slider, in each direction that is allowed."""
    layout, nodes = discovery.layout, discovery.nodes
    linked = np.abs(np.array(discovery.weights)) >= discovery.threshold
    linked |= np.array(discovery.pc_links) | np.array(discovery.suspected_links)
    arcs = [(nodes[i], nodes[j]) for i, j in np.argwhere(linked | linked.T)]
    for name in proxies.union(layout.names).difference(nodes):
        arcs += [*product(layout.sensitive, [name]), (name, layout.target)]
    graph = rules.required.copy()
    graph.add_nodes_from(proxies)
    graph.add_edges_from(arc for arc in arcs if rules.allows(*arc))
    # To mark a proxy is to say that it tracks the group.
    reached = {name for source in layout.sensitive for name in nx.descendants(graph, source)}
    graph.add_edges_from(
        (source, name)
        for source, name in product(layout.sensitive, proxies - reached)
        if name in layout.static or rules.allows(source, name)
    )
    return graph
