import numpy as np
import pandas as pd
import pytest

from forsetiml.causal.analysis import ModelDecisions, discover_for_model, measure, pose_question
from forsetiml.causal.discovery import discover, with_decisions
from forsetiml.causal.graph import draw_graph
from forsetiml.causal.spec import CausalSpec
from tests.causal.worlds import WORLDS, problem_of

SPEC = CausalSpec()


def measured(frame, spec=SPEC, **roles):
    problem = problem_of(frame, **roles)
    return measure(problem, pose_question(discover(problem, spec, refits=0), spec))


def graph_of_model(frame, decisions, inputs, spec=SPEC):
    problem = problem_of(frame)
    discovery = discover(problem, spec, refits=0)
    model = ModelDecisions(np.arange(len(frame)), decisions.to_numpy(float), inputs, None)
    edges = discover_for_model(problem, pose_question(discovery, spec), discovery.nodes, model)
    return draw_graph(with_decisions(discovery, edges), spec)


def test_the_sign_of_an_edge_into_decisions_refers_to_the_named_category():
    frame = WORLDS["binary"].draw(1_000, 0)[["group", "skill", "y"]]
    frame["union"] = np.where(frame.pop("skill") > 0, "yes", "no")
    graph = graph_of_model(frame, (frame.union == "no") & (frame.index % 4 > 0), ["union"])
    assert next(node.higher_means for node in graph.nodes if node.name == "union") == "yes"
    assert next(edge.weight for edge in graph.edges if edge.target == "y") < -0.5


def test_leaving_out_what_a_model_reads_does_not_clear_the_model():
    frame = WORLDS["binary"].draw(1_000, 0)[["group", "skill", "noise", "y"]]
    spec = CausalSpec(constraints={"omitted": ["skill"]})
    graph = graph_of_model(frame, frame.skill > 0, ["skill", "noise"], spec)
    assert [path.nodes for path in graph.no_unresolved_discrimination.paths] == [["group", "y"]]


@pytest.mark.parametrize(("inputs", "holds"), [(["noise", "skill"], None), (["noise"], True)])
def test_a_model_that_reads_a_proxy_does_not_pass_for_using_it_little(inputs, holds):
    frame = WORLDS["binary"].draw(1_000, 0)[["group", "skill", "noise", "y"]]
    graph = graph_of_model(frame, frame.noise > 0, inputs, CausalSpec(proxies=["skill"]))
    assert graph.no_proxy_discrimination.holds is holds


def test_a_column_that_is_left_out_changes_no_figure_of_the_recorded_outcome():
    frame = WORLDS["binary"].draw(500, 0)[["group", "skill", "y"]]
    later = frame.assign(bonus=frame.y * 3 + np.random.default_rng(1).normal(size=500))
    assert measured(later, CausalSpec(constraints={"omitted": ["bonus"]})) == measured(frame)


def test_a_blind_model_has_no_direct_effect_and_still_flips_decisions():
    world = WORLDS["confounder"]
    problem = problem_of(world.draw(8_000, 0))
    discovery = discover(problem, SPEC, refits=0)

    def decide(rows, groups=None, positions=None):
        return (rows.skill > 0).to_numpy(float)

    judged = np.arange(4_000, 8_000)
    model = ModelDecisions(judged, decide(problem.columns)[judged], ["skill", "hours"], decide)
    question = pose_question(discovery, SPEC)
    found = measure(problem, question, model)
    as_u, as_p = (decide(world.draw(200_000, 1, in_skill=group)) for group in (1, 0))
    assert found.effects.direct.value == pytest.approx(0, abs=0.01)
    assert found.effects.indirect.value == pytest.approx((as_u - as_p).mean(), abs=0.04)
    flips = found.counterfactual_fairness
    assert flips.low <= (as_u != as_p).mean() <= flips.high < flips.low + 0.12
    decisions = discover_for_model(problem, question, discovery.nodes, model)
    graph = draw_graph(with_decisions(discovery, decisions), SPEC)
    assert [edge.source for edge in graph.edges if edge.target == "y"] == ["skill"]


@pytest.mark.parametrize("name", ["continuous", "no effect"])
def test_the_counterfactual_change_of_a_recorded_outcome(name):
    world = WORLDS[name]
    change = measured(world.draw(3_000, 0)).counterfactual_fairness
    assert change.low <= abs(world.truth()["total"]) <= change.high
    assert change.high - change.low < (0.1 if world.binary else 10)


def test_of_several_groups_the_lowest_and_the_highest_are_compared():
    world = WORLDS["binary"]
    middle = world.draw(600, 1, in_skill=0.5, in_outcome=0.5).assign(group="m")
    frame = pd.concat([world.draw(1_200, 0), middle])
    found = measured(frame, unprivileged=None)
    assert (found.pair.unprivileged, found.pair.privileged, found.rows) == ("u", "p", 1_200)
    assert found.effects.total.low <= world.truth()["total"] <= found.effects.total.high


def test_crossed_sensitive_columns_are_each_a_source():
    frame = WORLDS["binary"].draw(1_500, 0)
    roles = {
        "sensitive": ["group", "age"],
        "cuts": {"age": [40]},
        "static": [],
        "unprivileged": None,
    }
    problem = problem_of(frame, **roles)
    discovery = discover(problem, SPEC, refits=0)
    paths = draw_graph(discovery, SPEC).no_unresolved_discrimination.paths
    assert {path.nodes[0] for path in paths} == {"group", "age"}
    effects = measure(problem, pose_question(discovery, SPEC)).effects
    assert effects.total.value == pytest.approx(effects.observed.value)


def test_effects_ignore_units_category_names_and_row_order():
    frame = WORLDS["categorical mediator"].draw(1_500, 0)
    changed = frame.assign(age=frame.age * 1000, job=frame.job.str[::-1]).iloc[::-1, ::-1]
    first, second = measured(frame), measured(changed)
    for name, effect in first.effects:
        assert getattr(second.effects, name).value == pytest.approx(effect.value, abs=1e-6)
    flips = first.counterfactual_fairness.value
    assert second.counterfactual_fairness.value == pytest.approx(flips, abs=1e-3)
