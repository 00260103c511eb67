import numpy as np
import pandas as pd
import pytest

from forsetiml.causal import second_opinion
from forsetiml.causal.discovery import discover
from forsetiml.causal.graph import draw_graph
from forsetiml.causal.hidden_links import GroupLinks
from forsetiml.causal.layout import lay_out
from forsetiml.causal.scoring import score_columns
from forsetiml.causal.spec import CausalSpec
from forsetiml.errors import InputError
from tests.causal.worlds import JOBS, WORLDS, problem_of, sample_of

WORLD = WORLDS["categorical mediator"]


def graph_of(frame, refits=0, roles=None, **constraints):
    spec = CausalSpec(constraints=constraints)
    return draw_graph(discover(problem_of(frame, **roles or {}), spec, refits), spec)


def links(graph):
    return {frozenset((edge.source, edge.target)) for edge in graph.edges}


def arcs(graph):
    return {(edge.source, edge.target): edge for edge in graph.edges}


def test_the_skeleton_is_recovered():
    scores = []
    for world in WORLDS.values():
        found = links(graph_of(world.draw(20_000, seed=1)))
        scores.append(2 * len(found & world.skeleton) / (len(found) + len(world.skeleton)))
    assert np.mean(scores) >= 0.85


def test_roles_directions_stability_and_the_second_opinion():
    graph = graph_of(WORLD.draw(8_000, 0), refits=8)
    assert graph.confounders == ["age"]
    assert graph.mediators == ["hours", "job", "skill"]
    assert [e for e in graph.edges if not e.certain] == [
        e for e in graph.edges if {e.source, e.target} == {"skill", "hours"}
    ]
    edge = arcs(graph)["group", "skill"]
    assert (edge.weight < 0, edge.signed, edge.stability, edge.pc_agrees) == (True, True, 1, True)
    assert not arcs(graph)["group", "job"].signed
    assert not any(e.target == "age" or e.source == "y" for e in graph.edges)


def test_units_category_names_and_the_order_of_columns_and_rows_change_nothing():
    frame = WORLD.draw(2_000, 0)
    frame["union"] = np.where(frame.skill + frame.noise > 0, "a", "b")
    changed = frame.assign(
        hours=frame.hours * 1000,
        age=frame.age / 7 + 3,
        job=frame.job.str[::-1],
        union=frame.union.map({"a": "b", "b": "a"}),
    )
    changed = changed[changed.columns[::-1]].sample(frac=1, random_state=0)
    assert graph_of(changed, refits=3).edges == graph_of(frame, refits=3).edges


def test_many_categories_do_not_leak_the_outcome():
    frame = WORLD.draw(4_000, 0)
    rng = np.random.default_rng(1)
    frame["random"] = [f"c{code}" for code in rng.integers(400, size=len(frame))]
    # It follows skill closely and has no effect of its own.
    band = pd.qcut(frame.skill, 4, labels=False)
    frame["school"] = [f"s{b}-{rng.integers(100)}" for b in band]
    found = links(graph_of(frame, roles={"keep": ["random", "school"]}))
    assert not any("random" in link for link in found)
    assert frozenset(("school", "skill")) in found
    assert frozenset(("school", "y")) not in found


def test_a_category_that_only_the_group_affects_is_still_linked_to_it():
    frame = WORLDS["no effect"].draw(4_000, 0)[["group", "noise"]]
    rng = np.random.default_rng(2)
    frame["y"] = rng.integers(2, size=len(frame))
    frame["hobby"] = np.where(
        (frame.group == "u") & (frame.noise > 0), "b", rng.choice([*"abc"], 4000)
    )
    assert ("group", "hobby") in arcs(graph_of(frame.drop(columns="noise")))


def segregated_jobs(rows):
    """Each group has a well and a badly paid job of its own, and a shift follows the job alone."""
    rng = np.random.default_rng(4)
    member, paid = rng.random((2, rows)) < 0.5
    side = member ^ (rng.random(rows) < 0.2)
    shift = np.where(rng.random(rows) < 0.7, side, rng.integers(3, size=rows))
    return pd.DataFrame(
        {
            "group": np.where(member, "u", "p"),
            "job": JOBS[2 * side + paid],
            "shift": np.array(["day", "night", "mixed"])[shift],
            "y": (rng.random(rows) < 0.2 + 0.6 * paid) * 1,
        }
    )


def test_the_group_is_linked_to_categories_that_differ_from_its_outcome_rates():
    spec = CausalSpec(proxies=["job"])
    graph = draw_graph(discover(problem_of(segregated_jobs(4_000)), spec, refits=4), spec)
    edge = arcs(graph)["group", "job"]
    assert (edge.stability, edge.pc_agrees, edge.signed) == (1, True, False)
    assert graph.no_proxy_discrimination.holds is False
    forbidden = [{"source": "group", "target": "job"}]
    assert ("group", "job") not in arcs(graph_of(segregated_jobs(4_000), forbidden=forbidden))


def test_scoring_by_the_group_does_not_link_the_ends_of_a_chain():
    problem = problem_of(segregated_jobs(4_000))
    sample, layout = sample_of(problem), lay_out(problem)
    scores = score_columns(sample, layout)
    allowed = np.outer(scores.columns == "group", scores.columns != "group")
    weights = GroupLinks(sample, scores, layout, allowed).added_to(np.zeros((4, 4)), 0.02)
    assert list(scores.columns[weights.max(axis=0) >= 0.05]) == ["job"]


def test_a_static_category_that_shapes_the_group_is_a_confounder():
    graph = graph_of(segregated_jobs(4_000), roles={"static": ["job"]})
    assert graph.confounders == ["job"]


@pytest.mark.parametrize(("curve", "holds"), [(1, None), (0, True)])
def test_a_proxy_with_a_curved_effect_does_not_pass(curve, holds):
    rng = np.random.default_rng(5)
    member = rng.random(4_000) < 0.5
    distance = rng.normal(member - 0.5)
    y = curve * distance**2 + rng.normal(size=4_000)
    frame = pd.DataFrame({"group": np.where(member, "u", "p"), "distance": distance, "y": y})
    spec = CausalSpec(proxies=["distance"])
    graph = draw_graph(discover(problem_of(frame), spec, refits=0), spec)
    assert graph.no_proxy_discrimination.holds is holds


def test_missing_constant_and_duplicate_columns():
    frame = WORLD.draw(6_000, 0)
    clean = links(graph_of(frame))
    rng = np.random.default_rng(3)
    frame["skill"] = frame.skill.mask(rng.random(len(frame)) < 0.2)
    frame = frame.assign(minutes=frame.hours * 60, work=frame.job.str.upper(), same=1, won=frame.y)
    graph = graph_of(frame, roles={"static": ["age", "same"]})
    assert set(graph.left_out) == {"minutes", "work", "same", "won"}
    assert links(graph) == clean


def test_constraints_shape_the_fit():
    frame = WORLD.draw(4_000, 0)
    for first, second in (("skill", "hours"), ("hours", "skill")):
        assert arcs(graph_of(frame, tiers=[[first], [second]]))[first, second].certain
    free = arcs(graph_of(frame))
    bound = arcs(
        graph_of(
            frame,
            forbidden=[{"source": "skill", "target": "y"}],
            required=[{"source": "noise", "target": "job"}],
        )
    )
    assert ("skill", "y") not in bound
    assert bound["noise", "job"].origin == "required"
    # The weight moves to another edge, which deleting the edge after the fit would not do.
    assert bound["hours", "y"].weight > free["hours", "y"].weight + 0.05


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ({"required": [{"source": "skill", "target": "age"}]}, "'age' is static"),
        ({"required": [{"source": "y", "target": "job"}]}, "'y' is the outcome"),
        ({"required": [{"source": "job", "target": "group"}]}, "only a static column"),
        ({"tiers": [["job"], ["job"]]}, "in two tiers"),
        ({"tiers": [["jbo"]]}, "'jbo' is not a column"),
        ({"omitted": ["group"]}, "must stay"),
    ],
)
def test_impossible_constraints_are_refused(constraints, message):
    with pytest.raises(InputError, match=message):
        graph_of(WORLD.draw(100, 0), **constraints)


def test_pc_agrees_with_the_library_and_stays_within_its_budget(monkeypatch):
    from causallearn.search.ConstraintBased.PC import pc

    data = WORLD.draw(1_500, 0).select_dtypes("number").to_numpy()
    arguments = np.corrcoef(data.T), len(data), np.ones((5, 5), bool), 0.01
    found, _ = second_opinion.pc_skeleton(*arguments)
    assert (found == (pc(data, 0.01, show_progress=False).G.graph != 0)).all()
    monkeypatch.setattr(second_opinion, "_MOST_TESTS", 25)
    shallow, depth = second_opinion.pc_skeleton(*arguments)
    assert depth == 0
    assert (shallow >= found).all()
