from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from forsetiml.causal.adjustment import plan_adjustment
from forsetiml.causal.discovery import Discovery
from forsetiml.causal.edits import EdgeEdit, apply_edit
from forsetiml.causal.graph import draw_graph
from forsetiml.causal.layout import Layout
from forsetiml.causal.paths import MOST_LISTED
from forsetiml.causal.spec import CausalSpec
from forsetiml.errors import InputError
from tests.causal.worlds import PAIR


def learned(edges):
    """A discovery with the given weights: `a` is sensitive, `c` static and `y` the target."""
    middle = sorted({end for edge in edges for end in edge} - set("acy"))
    nodes = ["c", "a", *middle, "y"]
    weights = [[edges.get((source, target), 0) for target in nodes] for source in nodes]
    return Discovery(
        layout=Layout(
            target="y", sensitive=["a"], static=["c"], changeable=middle, twins={}, left_out={}
        ),
        pair=PAIR,
        rows=1000,
        nodes=nodes,
        higher_means={},
        correlation=np.eye(len(nodes)).tolist(),
        weights=weights,
        refits=[],
        pc_links=(np.array(weights) != 0).tolist(),
        pc_depth=5,
        suspected_links=np.zeros_like(weights, dtype=bool).tolist(),
        threshold=0.1,
    )


def chain(text, weight=0.5):
    return {(edge[0], edge[1]): weight for edge in text.split()}


SMALL = learned(chain("ca cy am mn no oy my") | chain("ay", 0.2))


def edited(*edits, discovery=SMALL, **fields):
    spec = CausalSpec(**fields)
    for action, (source, target) in edits:
        spec = apply_edit(discovery, spec, EdgeEdit(action=action, source=source, target=target))
    return spec


def listed(check):
    return ["".join(path.nodes) for path in check.paths]


def test_paths_fail_by_their_marks():
    graph = draw_graph(SMALL, CausalSpec(proxies=["n"], resolving=["m"]))
    assert listed(graph.no_proxy_discrimination) == ["amnoy"]
    assert listed(graph.no_unresolved_discrimination) == ["ay"]
    assert graph.no_unresolved_discrimination.holds is False
    assert draw_graph(SMALL, CausalSpec()).no_proxy_discrimination.failing.value is None
    unlinked = draw_graph(SMALL, edited(("remove", "ay"), resolving=["m"]))
    assert unlinked.no_unresolved_discrimination.holds


def assert_undecided(check, why):
    assert (check.holds, check.failing.value) == (None, None)
    assert why in check.reason


def test_hiding_an_edge_passes_no_criterion():
    graph = draw_graph(SMALL, CausalSpec(proxies=["n"], resolving=["m"], threshold=0.6))
    assert_undecided(graph.no_proxy_discrimination, "through 'n' cannot be ruled out")
    assert_undecided(graph.no_unresolved_discrimination, "hides or misses")


def test_a_proxy_whose_link_to_the_group_is_not_drawn_does_not_pass():
    discovery = learned(chain("am my ny cy"))
    wider = {"changeable": [*"mnw"], "left_out": {"x": "You left it out."}}
    wide = discovery.model_copy(update={"layout": discovery.layout.model_copy(update=wider)})
    for proxy, why in {"n": "miss", "c": "static", "w": "not in the", "x": "not in the"}.items():
        graph = draw_graph(wide, CausalSpec(proxies=[proxy], resolving=["m"]))
        assert_undecided(graph.no_proxy_discrimination, why)
        assert_undecided(graph.no_unresolved_discrimination, "not every column is drawn")
    denied = CausalSpec(proxies=["n"], removed=[{"source": "a", "target": "n"}])
    assert draw_graph(discovery, denied).no_proxy_discrimination.holds


def test_no_verdict_rests_on_an_uncertain_direction():
    for middle in ("mn", "nm"):
        graph = draw_graph(learned(chain(f"am {middle} ny ms")), CausalSpec(proxies=["n"]))
        assert graph.no_proxy_discrimination.holds is None
        assert graph.mediators == ["m", "n"]
    side_branch = draw_graph(learned(chain("am my ms")), CausalSpec(proxies=["s"]))
    assert side_branch.no_proxy_discrimination.holds


def test_counts_and_listings_match_enumeration():
    rng = np.random.default_rng(0)
    for _ in range(20):
        edges = {pair: 0.5 for pair in combinations("amnopqry", 2) if rng.random() < 0.55}
        edges |= chain("am an ry")
        paths = list(nx.all_simple_paths(nx.DiGraph(list(edges)), "a", "y"))
        graph = draw_graph(learned(edges), CausalSpec(proxies=["m", "r"], resolving=["n"]))
        for check, failing in (
            (graph.no_proxy_discrimination, [p for p in paths if {"m", "r"} & set(p)]),
            (graph.no_unresolved_discrimination, [p for p in paths if "n" not in p]),
        ):
            assert check.failing.value == len(failing)
            shortest = sorted(failing, key=lambda path: (len(path), path))[:MOST_LISTED]
            assert [path.nodes for path in check.paths] == shortest


def test_a_complete_graph_is_counted_and_not_enumerated():
    nodes = ["a", *(f"m{k:02}" for k in range(40)), "y"]
    graph = draw_graph(
        learned(dict.fromkeys(combinations(nodes, 2), 0.5)), CausalSpec(proxies=["m39"])
    )
    assert graph.no_unresolved_discrimination.failing.value == 2**40
    assert graph.no_proxy_discrimination.failing.value == 2**39
    assert len(graph.no_proxy_discrimination.paths) == MOST_LISTED


def test_edits_change_the_paths():
    spec = edited(("remove", "ay"), ("reverse", "mn"), ("add", "an"))
    graph = draw_graph(SMALL, spec)
    assert listed(graph.no_unresolved_discrimination) == ["amy", "anmy", "anoy"]
    reversed_edge = next(e for e in graph.edges if (e.source, e.target) == ("n", "m"))
    assert (reversed_edge.certain, reversed_edge.origin) == (True, "edited")
    restored = draw_graph(SMALL, edited(("remove", "ay"), ("add", "ay")))
    assert "ay" in listed(restored.no_unresolved_discrimination)


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([("add", "om")], "cycle o → m → n → o"),
        ([("add", "mo"), ("reverse", "mo")], "cycle"),
        ([("reverse", "am")], "only a static column"),
        ([("add", "mc")], "static"),
        ([("reverse", "oy")], "outcome"),
        ([("remove", "an")], "no edge"),
        ([("add", "mm")], "itself"),
        ([("add", "mz")], "not in the graph"),
    ],
)
def test_impossible_edits_are_refused(edits, message):
    with pytest.raises(InputError, match=message):
        edited(*edits)


def test_lowering_the_threshold_after_an_edit_brings_no_cycle():
    discovery = learned(chain("mn") | chain("no", 0.05))
    spec = edited(("add", "om"), discovery=discovery).model_copy(update={"threshold": 0.01})
    edges = [(edge.source, edge.target) for edge in draw_graph(discovery, spec).edges]
    assert len(edges) == 3
    assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))


def test_mediators_are_joint_until_the_user_orders_them():
    assert plan_adjustment(SMALL, CausalSpec(threshold=0.9)).stages == [["m", "n", "o"]]
    confirmed = edited(("add", "mn"), ("add", "no"))
    assert plan_adjustment(SMALL, confirmed).stages == [["m"], ["n"], ["o"]]
    tiered = {"tiers": [["n"], ["m", "o"]]}
    plan = plan_adjustment(SMALL, CausalSpec(constraints=tiered, resolving=["n"]))
    assert (plan.stages, plan.resolving_stages) == ([["n"], ["m", "o"]], 1)
    for late in (CausalSpec(resolving=["n"]), CausalSpec(constraints=tiered, resolving=["m", "o"])):
        assert plan_adjustment(SMALL, late).resolving_stages is None


def test_a_column_that_the_user_cuts_off_is_no_mediator():
    discovery = learned(chain("am my an ny"))
    plan = plan_adjustment(discovery, edited(("remove", "am"), discovery=discovery))
    assert (plan.covariates, plan.mediators) == (["c", "m"], ["n"])
    plan = plan_adjustment(discovery, edited(("remove", "my"), discovery=discovery))
    assert (plan.covariates, plan.mediators) == (["c"], ["n"])


def test_a_column_tiered_before_the_group_or_after_the_outcome_is_no_mediator():
    plan = plan_adjustment(SMALL, CausalSpec(constraints={"tiers": [["n"], ["a"], ["y"], ["o"]]}))
    assert (plan.covariates, plan.mediators) == (["c", "n"], ["m"])
