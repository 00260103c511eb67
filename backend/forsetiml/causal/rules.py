"""A spec checked against the roles: which edges may exist, which must, and what is marked."""

from collections.abc import Iterable
from itertools import combinations, product

import networkx as nx

from forsetiml.causal.layout import Layout
from forsetiml.causal.spec import CausalSpec, ColumnLink
from forsetiml.errors import InputError

Arc = tuple[str, str]


class Rules:
    def __init__(self, layout: Layout, spec: CausalSpec) -> None:
        self.layout = layout
        self.required: nx.DiGraph[str] = nx.DiGraph()
        self.required.add_nodes_from(layout.names)
        self._reasons: dict[Arc, str] = {}
        self.tier_order: set[Arc] = set()
        """Pairs of an earlier and a later column."""
        for arc in self.arcs(spec.constraints.forbidden, "forbidden"):
            self._reasons[arc] = "it is forbidden"
        for source, target in self.arcs(spec.removed, "removed"):
            self._reasons[source, target] = self._reasons[target, source] = "it was removed"
        self._forbid_against_tiers(spec.constraints.tiers)
        for field, links in (("required", spec.constraints.required), ("added", spec.added)):
            for arc in self.arcs(links, field):
                self._require(*arc, field)
        for source, target in nx.transitive_closure_dag(self.required).edges:
            self._reasons.setdefault((target, source), "it would close a cycle")
        self.proxies = self._marked(spec.proxies, "proxies")
        self.resolving = self._marked(spec.resolving, "resolving")
        if both := self.proxies & self.resolving:
            raise InputError(f"{min(both)!r} cannot be both a proxy and resolving.", "resolving")

    def arcs(self, links: Iterable[ColumnLink], field: str) -> list[Arc]:
        """The links between columns that take part."""
        arcs = []
        for link in links:
            if link.source == link.target:
                raise InputError(f"{link.source!r} cannot be linked to itself.", field)
            ends = self.layout.resolve((link.source, link.target), field)
            if len(ends) == 2:
                arcs.append((ends[0], ends[1]))
        return arcs

    def objection(self, source: str, target: str) -> str | None:
        """Why there can be no such edge, or None where there can."""
        if source == target:
            return "a column cannot cause itself"
        if source == self.layout.target:
            return f"{source!r} is the outcome, which causes nothing"
        if target in self.layout.static:
            return f"{target!r} is static, so nothing causes it"
        if target in self.layout.sensitive and source not in self.layout.static:
            return f"only a static column can cause the sensitive column {target!r}"
        return self._reasons.get((source, target))

    def allows(self, source: str, target: str) -> bool:
        return self.objection(source, target) is None

    def _marked(self, names: list[str], field: str) -> set[str]:
        marked = set(self.layout.resolve(names, field))
        if ends := marked & {self.layout.target, *self.layout.sensitive}:
            raise InputError(f"{min(ends)!r} is an end of the paths, so it takes no mark.", field)
        return marked

    def _forbid_against_tiers(self, named: list[list[str]]) -> None:
        tiers = [self.layout.resolve(tier, "tiers") for tier in named]
        for earlier, later in combinations(tiers, 2):
            for target, source in product(earlier, later):
                if source == target:
                    raise InputError(f"{source!r} is in two tiers.", "tiers")
                self._reasons[source, target] = f"{target!r} is in an earlier tier"
                self.tier_order.add((target, source))

    def _require(self, source: str, target: str, field: str) -> None:
        if reason := self.objection(source, target):
            raise InputError(f"There can be no edge {source!r} → {target!r}: {reason}.", field)
        refuse_cycle(self.required, source, target, field)
        self.required.add_edge(source, target)


def refuse_cycle(graph: "nx.DiGraph[str]", source: str, target: str, field: str) -> None:
    if nx.has_path(graph, target, source):
        cycle = " → ".join([source, *nx.shortest_path(graph, target, source)])
        raise InputError(f"That edge would close the cycle {cycle}.", field)
