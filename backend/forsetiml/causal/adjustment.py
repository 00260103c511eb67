"""Which columns the effects hold fixed, and which they treat as mediators, in which order.

Only roles and the user's own statements decide this, never a learned direction or the slider.
"""

import networkx as nx

from forsetiml.causal.discovery import Discovery, discover
from forsetiml.causal.graph import acyclic_graph, with_uncertain_reversed
from forsetiml.causal.layout import lay_out
from forsetiml.causal.rules import Rules
from forsetiml.causal.spec import CausalSpec
from forsetiml.schema import Result
from forsetiml.tables.roles.problem import Problem


class Adjustment(Result):
    covariates: list[str]
    """Held fixed: the static columns, and those that the user cut off from the group."""
    stages: list[list[str]]
    """The mediators from earliest to latest; those of one stage are taken jointly."""
    resolving_stages: int | None
    """How many leading stages hold the resolving columns; None unless those come first."""

    @property
    def mediators(self) -> list[str]:
        return [name for stage in self.stages for name in stage]


def plan_adjustment(discovery: Discovery, spec: CausalSpec) -> Adjustment:
    layout = discovery.layout
    rules = Rules(layout, spec)
    dag = acyclic_graph(discovery.nodes, discovery.weights, rules, discovery.threshold)
    learned = with_uncertain_reversed(dag, rules)
    learned.add_nodes_from(layout.names)

    def may_reach(source: str, target: str) -> bool:
        """False only where the user ruled out the edge, and tiers or the data every other route."""
        if (target, source) in rules.tier_order:
            return False
        return rules.allows(source, target) or nx.has_path(learned, source, target)

    reached = [n for n in layout.changeable if any(may_reach(s, n) for s in layout.sensitive)]
    unreached = set(layout.changeable).difference(reached)
    mediators = [name for name in reached if may_reach(name, layout.target)]
    resolving = rules.resolving.intersection(mediators)
    stages = _stages(mediators, rules, resolving)
    leading = sum(not resolving.isdisjoint(stage) for stage in stages)
    come_first = resolving == {name for stage in stages[:leading] for name in stage}
    return Adjustment(
        covariates=sorted([*layout.static, *unreached]),
        stages=stages,
        resolving_stages=leading if come_first else None,
    )


def unaffected_columns(problem: Problem, spec: CausalSpec) -> list[str]:
    """Only where the user ruled out an edge from the group do the learned edges have a say."""
    layout = lay_out(problem, spec.constraints.omitted)
    rules = Rules(layout, spec)
    if all(any(rules.allows(s, n) for s in layout.sensitive) for n in layout.changeable):
        return layout.static
    return plan_adjustment(discover(problem, spec, refits=1), spec).covariates


def _stages(mediators: list[str], rules: Rules, resolving: set[str]) -> list[list[str]]:
    """Columns that could each cause the other, directly or not, share a stage."""
    arcs = [(s, t) for s in mediators for t in mediators if rules.allows(s, t)]
    if mediators and len(arcs) == len(mediators) * (len(mediators) - 1):
        return [sorted(mediators)]
    may_cause: nx.DiGraph[str] = nx.DiGraph()
    may_cause.add_nodes_from(mediators)
    may_cause.add_edges_from(arcs)
    condensed = nx.condensation(may_cause)
    members = {stage: sorted(condensed.nodes[stage]["members"]) for stage in condensed}
    order = nx.lexicographical_topological_sort(
        condensed, key=lambda stage: (not resolving.issuperset(members[stage]), members[stage])
    )
    return [members[stage] for stage in order]
