"""The graph as drawn: learned weights under a threshold, the user's edits and each node's role."""

from itertools import combinations
from typing import Literal

import networkx as nx
import numpy as np

from forsetiml.causal.discovery import Discovery, Matrix
from forsetiml.causal.doubts import doubts
from forsetiml.causal.paths import PathCheck, check_paths, count_failing, on_some_path
from forsetiml.causal.rules import Arc, Rules
from forsetiml.causal.spec import CausalSpec, ColumnLink
from forsetiml.causal.thinning import sampling_note
from forsetiml.extras import missing_extra
from forsetiml.schema import Result

NodeRole = Literal["sensitive", "target", "confounder", "mediator", "static", "other"]


class CausalNode(Result):
    name: str
    role: NodeRole
    higher_means: str | None
    proxy: bool
    resolving: bool


class CausalEdge(Result):
    source: str
    """The cause."""
    target: str
    """The column that it affects."""
    weight: float
    """In standard deviations. It shows the link's strength, and no effect is computed from it."""
    stability: float | None
    """The share of bootstrap refits that link the two columns at this threshold."""
    signed: bool
    """False where an end has unordered categories, so that the weight's sign means nothing."""
    certain: bool
    """Whether a role, a constraint or the user fixes the direction."""
    origin: Literal["learned", "required", "edited"]
    pc_agrees: bool | None
    """None where the graph has no second opinion."""


class CausalGraph(Result):
    nodes: list[CausalNode]
    edges: list[CausalEdge]
    """The links of the learned graph."""
    threshold: float
    mediators: list[str]
    """The columns on a path from the group to the outcome."""
    confounders: list[str]
    """The static columns that cause both the group and the outcome."""
    pc_only: list[ColumnLink]
    """Pairs that PC links and the drawing does not; the direction means nothing."""
    no_proxy_discrimination: PathCheck
    no_unresolved_discrimination: PathCheck
    left_out: dict[str, str]
    undrawn: list[str]
    """Columns of a wide table that count in the effects and are not in the drawing."""
    graph_sampling: str | None = None
    """Says so where the graph was learned from a sample of a large table."""
    no_second_opinion: str | None = None
    """Says so where PC was not asked, and why."""


def draw_graph(discovery: Discovery, spec: CausalSpec) -> CausalGraph:
    layout = discovery.layout
    rules = Rules(layout, spec)
    threshold = spec.threshold or discovery.threshold
    dag = acyclic_graph(discovery.nodes, discovery.weights, rules, threshold)
    either_way = with_uncertain_reversed(dag, rules)
    # A proxy that was left out stays marked, since leaving it out clears it of nothing.
    proxies, resolving = {layout.twins.get(name, name) for name in spec.proxies}, rules.resolving
    mediators = on_some_path(either_way, layout.sensitive, layout.target)
    confounders = _confounders(either_way, discovery)
    roles: dict[str, NodeRole] = {
        **dict.fromkeys(layout.static, "static"),
        **dict.fromkeys(confounders, "confounder"),
        **dict.fromkeys(mediators, "mediator"),
        **dict.fromkeys(layout.sensitive, "sensitive"),
        layout.target: "target",
    }
    refit_counts = [
        count_failing(
            acyclic_graph(discovery.nodes, weights, rules, threshold), layout, proxies, resolving
        )
        for weights in discovery.refits
    ]
    proxy_check, unresolved_check = check_paths(
        dag, either_way, layout, proxies, resolving, refit_counts, doubts(discovery, rules, proxies)
    )
    return CausalGraph(
        nodes=[
            CausalNode(
                name=name,
                role=roles.get(name, "other"),
                higher_means=discovery.higher_means.get(name),
                proxy=name in proxies,
                resolving=name in resolving,
            )
            for name in layout.names
            if name in dag
        ],
        edges=_edges(dag, discovery, rules, rules.arcs(spec.added, "added"), threshold),
        threshold=threshold,
        mediators=mediators,
        confounders=confounders,
        pc_only=[
            ColumnLink(source=first, target=second)
            for (i, first), (j, second) in combinations(enumerate(discovery.nodes), 2)
            if discovery.pc_links[i][j] and second not in nx.all_neighbors(dag, first)
        ],
        no_proxy_discrimination=proxy_check,
        no_unresolved_discrimination=unresolved_check,
        left_out=layout.left_out,
        graph_sampling=sampling_note(
            "The graph is learned", discovery.rows, discovery.sampled_from
        ),
        undrawn=[name for name in layout.names if name not in dag],
        no_second_opinion=_no_second_opinion() if discovery.pc_depth is None else None,
    )


def _no_second_opinion() -> str:
    reason = missing_extra("causal", "The PC algorithm") or (
        "It was learned without causal-learn, and gets one when it is next learned."
    )
    return f"This graph has no second opinion. {reason}"


def acyclic_graph(
    nodes: list[str], weights: Matrix, rules: Rules, threshold: float
) -> "nx.DiGraph[str]":
    """The user's edges, then the learned ones from the strongest down.

    A learned edge that the user's edges contradict is turned round, as its direction was a guess.
    """
    dag: nx.DiGraph[str] = nx.DiGraph(rules.required.subgraph(nodes).edges)
    dag.add_nodes_from(nodes)
    strength = np.abs(np.array(weights))
    for i, j in sorted(np.argwhere(strength >= threshold).tolist(), key=lambda e: -strength[*e]):
        for source, target in ((nodes[i], nodes[j]), (nodes[j], nodes[i])):
            if rules.allows(source, target) and not nx.has_path(dag, target, source):
                dag.add_edge(source, target)
                break
    return dag


def with_uncertain_reversed(dag: "nx.DiGraph[str]", rules: Rules) -> "nx.DiGraph[str]":
    """The graph with each edge of uncertain direction running both ways."""
    either_way = dag.copy()
    either_way.add_edges_from((t, s) for s, t in dag.edges if rules.allows(t, s))
    return either_way


def _confounders(graph: "nx.DiGraph[str]", discovery: Discovery) -> list[str]:
    layout = discovery.layout
    around_group = nx.restricted_view(graph, layout.sensitive, [])
    return [
        name
        for name in layout.static
        if any(graph.has_edge(name, sensitive) for sensitive in layout.sensitive)
        and nx.has_path(around_group, name, layout.target)
    ]


def _edges(
    dag: "nx.DiGraph[str]", discovery: Discovery, rules: Rules, edited: list[Arc], threshold: float
) -> list[CausalEdge]:
    at = {name: position for position, name in enumerate(discovery.nodes)}
    refits = np.abs(np.array(discovery.refits)) >= threshold
    edges = []
    for source, target in sorted(dag.edges):
        i, j = at[source], at[target]
        weight = discovery.weights[i][j]
        if abs(weight) < threshold:
            parents = [at[parent] for parent in dag.predecessors(target)]
            weight = _partial_slope(discovery.correlation, parents, i, j)
        origin = "required" if rules.required.has_edge(source, target) else "learned"
        edges.append(
            CausalEdge(
                source=source,
                target=target,
                weight=weight,
                stability=(refits[:, i, j] | refits[:, j, i]).mean() if refits.size else None,
                signed=source in discovery.higher_means and target in discovery.higher_means,
                certain=not rules.allows(target, source),
                origin="edited" if (source, target) in edited else origin,
                pc_agrees=None if discovery.pc_depth is None else discovery.pc_links[i][j],
            )
        )
    return edges


def _partial_slope(correlation: Matrix, parents: list[int], source: int, target: int) -> float:
    """The weight of an edge that discovery did not draw: its slope beside the other parents."""
    gram = np.array(correlation)
    slopes = np.linalg.lstsq(gram[np.ix_(parents, parents)], gram[parents, target], rcond=1e-4)[0]
    return round(float(slopes[parents.index(source)]), 5)
