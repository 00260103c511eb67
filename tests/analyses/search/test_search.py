from dataclasses import replace

import numpy as np
import pytest

import forsetiml
from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.search import workflow
from forsetiml.analyses.search.candidates import Candidate, choose
from forsetiml.analyses.search.outputs import Folds
from forsetiml.analyses.search.planning import plan_search
from forsetiml.analyses.search.rounds import next_round
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.analyses.search.validation import Proposal, validate
from forsetiml.errors import InputError
from forsetiml.knowledge.opening import open_graph
from forsetiml.mitigation.preprocessing.reweighing import Reweighing
from forsetiml.settings import Settings
from forsetiml.tables.reading.frames import table_from_frame

ROLES = {"target": "loan", "favorable": "granted", "sensitive": "group", "ignore": "amount"}
QUICK = {"notion": "statistical_parity", "max_gap": 0.08}
LEARNER = "logistic_regression"
SLOW = ["computational_cost", "randomized_decisions"]


@pytest.fixture(scope="module")
def table(applicants):
    return table_from_frame(applicants)


@pytest.fixture(scope="module")
def planned(table, spec):
    graph = open_graph(Settings())
    return lambda **more: plan_search(
        table, SearchSpec(**{"roles": spec.roles, "models": [LEARNER]} | QUICK | more), graph
    )


def search(frame, **more):
    return forsetiml.search(
        frame, **ROLES | QUICK | {"model": LEARNER, "budget": 8, "avoid": SLOW} | more
    )


@pytest.fixture(scope="module")
def found(applicants):
    return search(applicants, budget=14)


def test_it_chooses_the_most_accurate_within_the_limit(found, applicants):
    within = [one for one in found.candidates if one.gap <= 0.08]
    best = max(within, key=lambda one: one.quality)
    assert [one.number for one in found.candidates] == list(range(1, 15))
    chosen = found.candidates[found.outcome.chosen_number - 1]
    assert chosen in within
    assert best.quality_error == pytest.approx(
        np.sqrt(best.quality * (1 - best.quality) / 2400), rel=0.01
    )
    assert chosen.quality >= best.quality - best.quality_error
    assert set(found.outcome.runs) == {1, chosen.number}
    assert found.baseline.notions["statistical_parity"].gap.value > 0.3
    approved = found.pipeline.predict(applicants)["decision"] == "granted"
    assert np.ptp(approved.groupby(applicants["group"]).mean()) < 0.1


@pytest.mark.parametrize(
    ("figures", "number"),
    [
        ([(0.860, 0.030), (0.859, 0.024), (0.857, 0.019)], 2),  # the third costs too much
        ([(0.860, 0.019), (0.859, 0.010)], 1),  # both have room enough
        ([(0.860, 0.0805), (0.859, 0.080)], 1),  # the room gained is worth less
        ([(0.860, None), (0.859, None)], 1),
    ],
)
def test_only_a_tie_in_accuracy_is_settled_by_room(figures, number):
    shared = {"standing": "meets_limit", "quality_error": 0.002, "gap": 0.01}
    candidates = [
        Candidate.model_construct(number=at, quality=quality, gap_bound=bound, **shared)
        for at, (quality, bound) in enumerate(figures, start=1)
    ]
    assert choose(candidates[::-1], 0.02).number == number


def test_no_candidate_beats_one_on_the_frontier(found):
    for one in found.candidates:
        beaten = any(
            other.quality >= one.quality
            and other.gap <= one.gap
            and (other.quality, other.gap) != (one.quality, one.gap)
            for other in found.candidates
        )
        assert beaten == (one.number not in found.outcome.frontier)


def test_the_rule_that_is_deployed_is_the_one_that_was_validated(found, table):
    spec, chosen = found.plan.spec, found.candidates[found.outcome.chosen_number - 1]
    folds = Folds(spec, split_for(table, spec))
    scores = folds.outputs(chosen.recipe.model_copy(update={"step": None}), None, None).scores
    rule = found.pipeline.decider
    decided = rule.all_chances(folds.rows.groups, scores, scores * 0)
    assert np.array_equal(decided, folds.outputs(chosen.recipe, scores, None).final.decisions)


def test_the_test_rows_take_no_part(planned, table, monkeypatch):
    plan = planned(budget=4, avoid=SLOW)
    split = split_for(table, plan.spec)
    outcome = split.problem.outcome.copy()
    outcome[split.test.rows] = 1 - outcome[split.test.rows]
    problem = replace(split.problem, outcome=outcome)
    parts = {name: replace(getattr(split, name), problem=problem) for name in ("train", "test")}

    def candidates():
        search = workflow.SEARCH
        return InProcess(search, table, search.plan(table, plan.spec)).finish().candidates

    honest = candidates()
    monkeypatch.setattr(workflow, "split_for", lambda *_: replace(split, problem=problem, **parts))
    assert candidates() == honest


def test_the_order_of_arrival_changes_nothing(found):
    earlier = found.candidates[:6]
    assert next_round(found.plan, earlier, 3)[0]
    assert next_round(found.plan, earlier[::-1], 3) == next_round(found.plan, earlier, 3)


def test_ruling_out_the_group_covers_variants_and_features(planned, spec):
    roles = spec.roles.model_copy(update={"use_sensitive": True})
    plan = planned(roles=roles, avoid=["needs_group_at_decision"])
    assert "group" not in plan.features
    assert "reads the sensitive columns" in plan.notes[0]
    guessing = {"Group thresholds (inferred)", "Feature suppression (project out)"}
    assert {*guessing, "Meta-fair classifier"} <= {one.title for one in plan.left_out}
    assert {"Group thresholds", "Prejudice remover (per group)"} <= {o.title for o in plan.left_out}
    for method in plan.methods:
        recipe = Recipe(model="xgboost", parameters={}, step=method.step)
        decider = build_decider(plan.spec.run_spec(recipe))
        assert (decider.needs_group_at_decision, decider.infers_group) == (False, False)


def test_a_choice_without_the_group_decides_rows_that_lack_it(applicants):
    avoid = [*SLOW, "needs_group_at_decision"]
    blind = search(applicants, avoid=avoid, max_gap=0.3, budget=4, use_sensitive=True)
    assert not any(one.needs_group_at_decision for one in blind.candidates)
    assert len(blind.pipeline.predict(applicants.drop(columns="group"))) == len(applicants)


@pytest.mark.parametrize(
    ("concern", "left"),
    [
        ("assumption_of_linearity", ["xgboost", "random_forest", "decision_tree", "svm", "mlp"]),
        ("interpretability", ["xgboost", "logistic_regression", "decision_tree"]),
        ("needs_retraining", ["xgboost"]),
        ("not_exportable", ["xgboost", "logistic_regression", "random_forest", "decision_tree"]),
    ],
)
def test_learners_obey_what_is_ruled_out(planned, concern, left):
    assert planned(models=[], avoid=[concern]).spec.models == left


def test_a_search_can_keep_to_what_exports(planned):
    steps = [one.step for one in planned(avoid=["not_exportable"]).methods]
    tried = {(step.method, step.parameters.get("variant")) for step in steps}
    assert {("group_thresholds", "known"), ("fair_boosting", None)} <= tried
    assert not tried & {("group_thresholds", "inferred"), ("threshold_optimizer", None)}


def test_it_holds_the_approval_rate(applicants):
    # Under parity the larger group's rate prevails, so the rate moves unless it is held.
    uneven = applicants[(applicants["group"] == "A") | (applicants.index % 3 == 0)]
    held = search(uneven, hold_approval_rate=True)
    chosen, baseline = held.candidates[held.outcome.chosen_number - 1], held.candidates[0]
    assert chosen.approval_rate == pytest.approx(baseline.approval_rate, abs=1e-3)
    approved = (held.pipeline.predict(uneven)["decision"] == "granted").mean()
    assert approved == pytest.approx(baseline.approval_rate, abs=0.02)


def test_it_says_when_too_few_rows_can_promise_the_limit(applicants):
    none = search(applicants.head(600), max_gap=0.05, confidence=0.9, budget=6)
    assert (none.chosen, none.pipeline) == (None, None)
    assert "lacks_margin" in [one.standing for one in none.candidates]
    assert "None of the 6 candidates" in none.to_html()
    assert "the tightest limit that it can promise" in repr(none)


def test_regression_maximizes_r2(applicants):
    roles = {"target": "amount", "favorable": [], "ignore": "loan", "problem": "regression"}
    found = search(applicants, **roles, model="linear_regression", budget=4, max_gap=0.1)
    assert found.chosen.mitigation == "quantile_matching"
    assert found.chosen.notions["statistical_parity"].gap.value < 0.15
    assert list(found.table("candidates")["Standing"]).count("Chosen") == 1


def test_a_method_that_breaks_is_recorded_and_not_fatal(planned, table, monkeypatch):
    monkeypatch.setattr(Reweighing, "prepare", lambda *_: 1 / 0)
    plan = planned()
    step = next(one.step for one in plan.methods if one.step.method == "reweighing")
    recipe = Recipe(model="logistic_regression", parameters={"penalty": 1}, step=step)
    folds = Folds(plan.spec, split_for(table, plan.spec))
    failed = validate(folds, Proposal(number=2, recipe=recipe), None).candidate
    assert (failed.standing, failed.gap) == ("failed", None)
    assert "ZeroDivisionError" in failed.failure


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"notion": "parity"}, "notion"),
        ({"notion": "conditional_statistical_parity"}, "notion"),
        ({"max_gap": 2}, "max_gap"),
        ({"max_gap": None}, "max_gap"),
        ({"min_ratio": 0.8}, "max_gap"),
        ({"max_gap": None, "min_ratio": 0.8, "notion": "equalized_odds"}, "min_ratio"),
        ({"false_approval_cost": 5}, "false_refusal_cost"),
        ({"false_approval_cost": 5, "false_refusal_cost": 1, "measure": "auc"}, "measure"),
        ({"max_loss": 2}, "max_loss"),
        ({"confidence": 90}, "confidence"),
        ({"avoid": "cost"}, "avoid"),
        ({"model": "forest"}, "model"),
        ({"avoid": "assumption_of_linearity"}, "models"),
    ],
)
def test_bad_input_names_its_field(applicants, changes, field):
    with pytest.raises(InputError) as refusal:
        search(applicants.head(200), **changes)
    assert refusal.value.field == field
