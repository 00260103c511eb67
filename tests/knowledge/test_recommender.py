import itertools
import random

import pytest

from forsetiml.errors import InputError, UnavailableError
from forsetiml.knowledge.embedded_store import EmbeddedStore
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.recommender import advise
from forsetiml.knowledge.shipped import shipped_aims, shipped_graph
from forsetiml.knowledge.vocabulary import Vocabulary
from forsetiml.metrics.glossary import GLOSSARY

INCOME = Intent(
    goals=["independence", "sufficiency"],
    avoid=["indirect_bias", "proxy_variables", "assumption_of_linearity", "transparency"],
)
CREDIT = Intent(
    goals=["separation", "sufficiency"],
    avoid=[
        "reliance_on_estimator",
        "reliance_on_parameters",
        "reliance_on_data",
        "interpretability",
    ],
)


def ids(items):
    return [item.id for item in items]


def by_id(items):
    return {item.id: item for item in items}


@pytest.mark.parametrize(
    ("intent", "kept", "left_out"),
    [
        (
            INCOME,
            {"meta_fair", "fairvic"},
            {
                "disparate_impact_remover": ["indirect_bias", "transparency"],
                "relabeling": ["indirect_bias", "proxy_variables", "transparency"],
                "prevalence_sampling": ["proxy_variables"],
            },
        ),
        (
            CREDIT,
            {"reject_option"},
            {
                "feature_suppression": ["goals", "reliance_on_parameters"],
                "calibrated_equalized_odds": ["reliance_on_estimator"],
            },
        ),
    ],
    ids=["income", "credit"],
)
def test_the_documented_intents_get_usable_advice(embedded, intent, kept, left_out):
    advice = advise(embedded, intent)
    assert kept <= set(ids(advice.methods))
    assert {name: by_id(advice.excluded)[name].because for name in left_out} == left_out
    assert advice.unserved_goals == []
    assert {goal for metric in advice.metrics for goal in metric.goals} == set(intent.goals)


def test_every_method_is_in_or_out_as_the_edges_say(embedded):
    """The rule once more, straight from the edge list."""
    graph, words, draw = shipped_graph(), Vocabulary.of(embedded), random.Random(0)
    for _ in range(40):
        problem = draw.choice(["classification", "regression"])
        goals = draw.sample(ids(words.goals), draw.randint(1, 3))
        avoid = draw.sample(ids(words.concerns), draw.randint(0, 5))
        serving, barred = set(), set()
        for edge in graph.edges:
            if problem not in edge.ml_problem:
                continue
            guesses = edge.target.id == "infers_group" and "needs_group_at_decision" in avoid
            if edge.source.label == "Method" and (edge.target.id in avoid or guesses):
                barred.add(edge.source.id)
            if edge.type == "ADDRESSES" and GLOSSARY[edge.target.id].goal in goals:
                serving.add(edge.source.id)
            if edge.type == "CAN_BE_IMPROVED_BY" and GLOSSARY[edge.source.id].paradigm in goals:
                serving.add(edge.target.id)

        advice = advise(embedded, Intent(problem=problem, goals=goals, avoid=avoid))
        assert set(ids(advice.methods)) == serving - barred
        assert sorted(ids(advice.methods + advice.excluded)) == sorted(shipped_aims())
        assert all(method.why for method in advice.methods + advice.excluded)
        assert all(method.because for method in advice.excluded)


def test_a_method_that_enforces_a_goal_ranks_above_one_that_only_works_on_it(embedded):
    ranked = ids(advise(embedded, Intent(goals=["independence"])).methods)
    assert ranked.index("group_thresholds") < ranked.index("reweighing")


def test_a_method_that_serves_both_goals_ranks_above_one_that_serves_one(embedded):
    methods = advise(embedded, Intent(goals=["separation", "sufficiency"])).methods
    assert methods[0].id == "group_thresholds"
    assert [support.goal.id for support in methods[0].supports] == ["separation", "sufficiency"]


@pytest.mark.parametrize(
    ("goals", "notion", "aim"),
    [
        (["independence"], None, "statistical_parity"),
        (["separation", "independence"], None, "equalized_odds"),
        (["sufficiency", "separation"], None, "predictive_parity"),
        (["loss", "separation"], None, "equalized_odds"),
        (["independence", "separation"], "predictive_equality", "predictive_equality"),
        (["separation"], "balance_positive_class", "equalized_odds"),
    ],
)
def test_a_method_is_aimed_at_the_first_goal_it_can_serve(embedded, goals, notion, aim):
    advice = advise(embedded, Intent(goals=goals, notion=notion))
    assert by_id(advice.methods)["group_thresholds"].notion == aim


def test_a_method_is_never_aimed_at_a_side_effect(embedded):
    advice = advise(embedded, Intent(goals=["sufficiency"]))
    assert by_id(advice.methods)["calibrated_equalized_odds"].notion is None


def test_an_excluded_method_keeps_its_aim_for_a_run_on_purpose(embedded):
    advice = advise(embedded, Intent(goals=["separation"], avoid=["needs_group_at_decision"]))
    excluded = by_id(advice.excluded)["group_thresholds"]
    assert (excluded.because, excluded.notion) == (["needs_group_at_decision"], "equalized_odds")
    assert "own threshold" in excluded.why


def test_what_a_method_serves_depends_on_the_problem_type(embedded):
    def because(goal):
        advice = advise(embedded, Intent(problem="regression", goals=[goal]))
        return {method.id: method.because for method in advice.excluded}

    assert because("independence")["relabeling"] == ["problem_type"]
    assert because("independence")["grid_search"] == ["goals"]
    assert "grid_search" not in because("loss")


@pytest.mark.parametrize(("problem", "advised"), [("classification", False), ("regression", True)])
def test_a_drawback_counts_only_for_its_problem_types(embedded, problem, advised):
    intent = Intent(problem=problem, goals=["independence", "loss"], avoid=["randomized_decisions"])
    assert ("exponentiated_gradient" in ids(advise(embedded, intent).methods)) == advised


def test_goals_without_notions_lead_to_their_paradigms_metrics(embedded):
    advice = advise(embedded, Intent(goals=["individual"]))
    assert advice.notions == []
    assert set(ids(advice.metrics)) == {"consistency", "sensitivity", "local_lipschitz"}
    assert advice.methods[0].id == "adversarially_robust_training"


def test_a_metric_with_a_ruled_out_limitation_is_left_out(embedded):
    advice = advise(embedded, Intent(goals=["independence"], avoid=["reliance_on_data"]))
    assert "statistical_parity_difference" in ids(advice.metrics)
    assert "disparate_impact" not in ids(advice.metrics)
    assert by_id(advice.excluded_metrics)["disparate_impact"].because == ["reliance_on_data"]


@pytest.mark.parametrize(
    "avoid",
    [
        ["needs_group_at_decision", "needs_retraining"],
        ["needs_group_at_decision", "needs_retraining", "between_metrics", "overfitting"],
    ],
)
def test_the_changes_are_the_smallest_that_trying_every_subset_finds(embedded, avoid):
    def remaining(allowed):
        kept = [name for name in avoid if name not in allowed]
        return set(ids(advise(embedded, Intent(goals=["separation"], avoid=kept)).methods))

    subsets = [set(s) for size in range(5) for s in itertools.combinations(avoid, size)]
    working = [subset for subset in subsets if remaining(subset)]
    smallest = {frozenset(s): remaining(s) for s in working if len(s) == len(working[0])}

    advice = advise(embedded, Intent(goals=["separation"], avoid=avoid))
    assert advice.methods == []
    assert {frozenset(ids(c.allow)): set(ids(c.methods)) for c in advice.changes} == smallest


def test_a_goal_left_without_a_method_is_named_though_others_remain(embedded):
    advice = advise(
        embedded, Intent(goals=["independence", "loss"], avoid=["reliance_on_estimator"])
    )
    assert advice.methods
    assert ids(advice.unserved_goals) == ["loss"]
    assert [change.action for change in advice.changes] == ["Allow “Reliance on the estimator”"]


def test_another_goal_is_proposed_where_allowing_everything_would_not_help(embedded):
    advice = advise(embedded, Intent(problem="regression", goals=["individual"]))
    assert advice.methods == []
    change = advice.changes[0]
    widened = Intent(problem="regression", goals=["individual", change.add_goal.id])
    assert set(ids(advise(embedded, widened).methods)) == set(ids(change.methods))


@pytest.mark.parametrize(
    ("given", "field", "named"),
    [
        ({"goals": ["parity"]}, "goals", "'parity'.*independence"),
        ({"goals": ["statistical_parity"]}, "goals", "'statistical_parity'"),
        ({"goals": []}, "goals", "1 to 3"),
        ({"goals": ["independence", "separation", "loss", "causal"]}, "goals", "not 4"),
        ({"goals": ["loss"], "avoid": ["slow"]}, "avoid", "'slow'.*computational_cost"),
        ({"goals": ["loss"], "notion": "equalized_odds"}, "notion", "equal_loss"),
    ],
)
def test_an_unusable_intent_is_refused_with_the_choices(embedded, given, field, named):
    with pytest.raises(InputError, match=named) as refusal:
        advise(embedded, Intent(**given))
    assert refusal.value.field == field


def test_a_repeated_goal_counts_once(embedded):
    assert advise(embedded, Intent(goals=["loss"] * 4)) == advise(embedded, Intent(goals=["loss"]))


def test_ruling_out_the_group_rules_out_guessing_it(embedded):
    def advice(*avoid):
        return advise(embedded, Intent(goals=["independence", "separation"], avoid=list(avoid)))

    for avoided in ("needs_group_at_decision", "infers_group"):
        excluded = by_id(advice(avoided).excluded)
        assert excluded["meta_fair"].because == excluded["gerryfair"].because == ["infers_group"]
    assert "group_thresholds" in ids(advice("infers_group").methods)


def test_a_change_names_what_the_user_ruled_out_and_not_what_followed(embedded):
    advice = advise(embedded, Intent(goals=["sufficiency"], avoid=["needs_group_at_decision"]))
    (change,) = advice.changes
    assert (advice.methods, ids(change.allow)) == ([], ["needs_group_at_decision"])
    assert set(ids(change.methods)) == {
        "meta_fair",
        "group_thresholds",
        "group_calibration",
        "calibrated_equalized_odds",
    }


def test_a_stored_graph_that_cannot_tell_who_guesses_gives_no_advice():
    graph = shipped_graph()
    nodes = [node for node in graph.nodes if node.id != "infers_group"]
    edges = [edge for edge in graph.edges if edge.target.id != "infers_group"]
    stale = EmbeddedStore(graph.model_copy(update={"nodes": nodes, "edges": edges}))
    with pytest.raises(UnavailableError, match="graph load"):
        advise(stale, Intent(goals=["independence"], avoid=["needs_group_at_decision"]))
