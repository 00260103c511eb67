"""The paths from the group to the target that fail the criteria of Kilbertus et al. (2017)."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, pairwise

import networkx as nx
import numpy as np

from forsetiml.causal.layout import Layout
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result

MOST_LISTED = 25
_UNCERTAIN = "It depends on edges of uncertain direction."


class FailingPath(Result):
    nodes: list[str]
    certain: bool
    """False where the path runs along an edge of uncertain direction."""


class PathCheck(Result):
    holds: bool | None
    """None where nothing is marked, or the answer turns on an uncertain or undrawn edge."""
    reason: str | None
    failing: Estimate
    """How many drawn paths fail, with the range over the refits. Never 0 unless it holds."""
    paths: list[FailingPath]
    """The shortest of them."""


def on_some_path(graph: "nx.DiGraph[str]", sources: Sequence[str], target: str) -> list[str]:
    """The nodes between the sources and the target, in a graph that may have two-way edges."""
    found = set()
    for source in sources:
        before = nx.immediate_dominators(graph, source)
        after = nx.immediate_dominators(graph.reverse(copy=False), target)
        # A side branch is entered and left through the same node, so no path visits it.
        found |= {
            node
            for node in (before.keys() & after.keys()) - {source, target}
            if not _gates(before, node, source) & _gates(after, node, target)
        }
    return sorted(found)


def _gates(dominators: dict[str, str], node: str, root: str) -> set[str]:
    gates = set()
    while (node := dominators[node]) != root:
        gates.add(node)
    return gates


def count_failing(
    dag: "nx.DiGraph[str]", layout: Layout, proxies: set[str], resolving: set[str]
) -> tuple[int, int]:
    """Paths through a proxy, and paths through no resolving column."""

    def avoiding(nodes: set[str]) -> int:
        reaching = dict.fromkeys(dag, 0)
        for node in order:
            if node not in nodes:
                arriving = sum(reaching[parent] for parent in dag.predecessors(node))
                reaching[node] = arriving + (node in layout.sensitive)
        return reaching[layout.target]

    order = list(nx.topological_sort(dag))
    return avoiding(set()) - avoiding(proxies), avoiding(resolving)


def failing_routes(
    graph: "nx.DiGraph[str]", layout: Layout, proxies: set[str], resolving: set[str]
) -> tuple[set[str], bool]:
    """The proxies on some path, and whether a path passes through no resolving column."""
    unresolved = nx.restricted_view(graph, resolving, [])
    return (
        proxies.intersection(on_some_path(graph, layout.sensitive, layout.target)),
        any(nx.has_path(unresolved, source, layout.target) for source in layout.sensitive),
    )


def check_paths(
    dag: "nx.DiGraph[str]",
    either_way: "nx.DiGraph[str]",
    layout: Layout,
    proxies: set[str],
    resolving: set[str],
    refit_counts: Sequence[tuple[int, int]],
    doubts: tuple[str | None, str | None],
) -> tuple[PathCheck, PathCheck]:
    """No proxy discrimination, and no unresolved discrimination."""
    counts = count_failing(dag, layout, proxies, resolving)
    fixed: nx.DiGraph[str] = nx.DiGraph(e for e in dag.edges if not either_way.has_edge(e[1], e[0]))
    fixed.add_nodes_from(dag)
    certain = count_failing(fixed, layout, proxies, resolving)
    possible = failing_routes(either_way, layout, proxies, resolving)
    listings = (
        _shortest_paths(dag, layout, proxies),
        _shortest_paths(nx.DiGraph(dag.subgraph(dag.nodes - resolving)), layout, None),
    )

    def check(which: int) -> PathCheck:
        count = counts[which]
        reason = None if certain[which] else _UNCERTAIN if possible[which] else doubts[which]
        if reason and not count:
            return _undecided(reason)
        spread = [count, *(refit[which] for refit in refit_counts)]
        low, high = np.quantile(spread, [0.025, 0.975], method="nearest")
        return PathCheck(
            holds=None if reason else not count,
            reason=reason,
            failing=Estimate(value=count, low=min(low, count), high=max(high, count)),
            paths=[
                FailingPath(nodes=path, certain=all(fixed.has_edge(*e) for e in pairwise(path)))
                for path in islice(listings[which], MOST_LISTED)
            ],
        )

    return check(0) if proxies else _undecided("No column is marked as a proxy."), check(1)


def _undecided(reason: str) -> PathCheck:
    return PathCheck(holds=None, reason=reason, failing=Estimate.undefined(reason), paths=[])


def _shortest_paths(
    dag: "nx.DiGraph[str]", layout: Layout, through: set[str] | None
) -> Iterator[list[str]]:
    """Paths from the shortest up, through one of the given nodes if any are given.

    The search knows each node's exact distance from a qualifying end, so it never enters a dead
    end, and the first few paths come quickly however many there are.
    """
    marks = through or set()
    states: nx.DiGraph[tuple[str, bool]] = nx.DiGraph(
        ((source, passed), (target, passed or target in marks))
        for source, target in dag.edges
        for passed in (False, True)
    )
    goal = (layout.target, True)
    states.add_node(goal)
    remaining = nx.single_source_shortest_path_length(states.reverse(copy=False), goal)
    frontier: list[tuple[int, list[str], tuple[str, bool]]] = []

    def extend(path: list[str], state: tuple[str, bool]) -> None:
        if state in remaining:
            heappush(frontier, (len(path) + remaining[state], [*path, state[0]], state))

    for source in layout.sensitive:
        extend([], (source, through is None))
    while frontier:
        _, path, state = heappop(frontier)
        if state == goal:
            yield path
        for following in states.successors(state):
            extend(path, following)
