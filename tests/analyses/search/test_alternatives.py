"""The search for an alternative to an existing score, against values worked out from the rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import forsetiml
from forsetiml.analyses.search.findings import search_findings
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.yardsticks import Measure
from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.metrics.observations import Observations
from tests.analyses.search.borrowers import borrowers

ROLES = {"target": "repaid", "favorable": "yes", "sensitive": "group"}
EXISTING = {"score": "points", "favorable_score": "high", "score_cutoff": 500}
BLIND = ["needs_group_at_decision", "randomized_decisions", "computational_cost"]


@pytest.fixture(scope="module")
def loans():
    return borrowers(5000, seed=0)


def search(frame, **more):
    usual = {"model": "logistic_regression", "budget": 8, "min_ratio": 0.8, "avoid": BLIND}
    dates = {"time": "applied", "test_from": "2026-01-01"}
    return forsetiml.search(frame, **ROLES | usual | dates | more)


@pytest.fixture(scope="module")
def found(loans):
    return search(loans, **EXISTING, max_loss=0.03, budget=14)


def approved(pipeline, frame):
    return pipeline.predict(frame)["decision"] == "yes"


def impact_ratio(decisions, frame):
    rates = decisions.groupby(frame["group"]).mean()
    return rates.min() / rates.max()


def later(frame):
    return frame[frame["applied"] >= "2026"]


def texts(outcome):
    return {each.code: each for each in search_findings(outcome)}


def test_the_choice_keeps_the_ratio_and_the_approval_rate_on_new_people(found):
    fresh = borrowers(100_000, seed=1)
    existing, ours = fresh["points"] >= 500, approved(found.pipeline, fresh)
    assert impact_ratio(existing, fresh) < 0.6
    assert impact_ratio(ours, fresh) >= 0.8
    assert ours.mean() == pytest.approx(existing.mean(), abs=0.03)


def test_every_cutoff_holds_the_existing_approval_rate_to_the_row(found):
    held = found.plan.existing.approval_rate
    assert {one.recipe.step.method for one in found.candidates if one.recipe.step}
    for one in found.candidates:
        assert one.approval_rate == pytest.approx(held, abs=1e-3), one.title


def test_the_loss_is_that_of_the_test_rows(found, loans):
    test = later(loans)
    truth = test["repaid"] == "yes"
    before, after = test["points"] >= 500, approved(found.pipeline, test)
    loss = found.outcome.trades[found.outcome.chosen_number].loss
    harm = (before == truth).astype(float) - (after == truth)
    assert loss.value == pytest.approx(harm.mean())
    assert loss.high - loss.low == pytest.approx(2 * 1.96 * harm.sem(), rel=0.02)
    assert found.incumbent.notions["statistical_parity"].score.value == pytest.approx(
        impact_ratio(before, test)
    )
    said = texts(found.outcome)
    assert said["cost"].text.startswith("Against the existing process")
    assert "narrower by more than chance explains" in said["loss"].text


@pytest.mark.parametrize(
    ("past_value", "level"), [(1, "within_tolerance"), (0, "inconclusive"), (-1, "caution")]
)
def test_the_tolerance_is_judged_on_the_whole_interval(found, past_value, level):
    outcome = found.outcome
    loss = outcome.trades[outcome.chosen_number].loss
    tolerated = loss.value + past_value * (loss.high - loss.low)
    spec = outcome.plan.spec.model_copy(update={"max_loss": tolerated})
    judged = outcome.model_copy(update={"plan": outcome.plan.model_copy(update={"spec": spec})})
    assert texts(judged)["loss"].level == level


def test_the_planted_proxy_is_the_first_feature_to_go(found, loans):
    fewer = next(one for one in found.candidates if one.recipe.without)
    assert fewer.recipe.without == ["district"]
    kept = found.keep(fewer.number)
    assert impact_ratio(approved(kept.pipeline, loans.drop(columns="district")), loans) > 0.9


def test_a_model_without_a_feature_is_judged_on_the_same_rows(loans):
    patchy = loans.assign(district=loans["district"].mask(loans.index % 5 == 0))
    found = search(patchy, ignore="points", missing="drop")
    fewer = next(one for one in found.candidates if one.recipe.without)
    assert found.keep(fewer.number).run.split == found.baseline.split


def test_a_deployed_rule_has_the_thresholds_that_held_the_rate(loans):
    found = search(loans, **EXISTING, avoid=["needs_retraining", "randomized_decisions"])
    rule = next(one for one in found.candidates if one.recipe.cutoff_shift)
    assert rule.approval_rate == pytest.approx(found.plan.existing.approval_rate, abs=1e-3)
    kept = found.keep(rule.number)
    decided = kept.pipeline.predict(loans)
    for name, rows in decided.groupby(loans["group"]):
        threshold = kept.run.steps[0].chosen[f"threshold for {name}"]
        assert ((rows["score"] >= threshold) == (rows["decision"] == "yes")).all()


@pytest.mark.parametrize("by_decision", [False, True])
def test_rules_on_the_existing_score_need_no_other_column(loans, by_decision):
    existing = EXISTING
    if by_decision:
        loans = loans.assign(granted=(loans["points"] >= 500).astype(int))
        existing = EXISTING | {"score_cutoff": None, "decision": "granted", "favorable_decision": 1}
    found = search(loans, **existing, model="existing", avoid=["randomized_decisions"])
    ours = approved(found.pipeline, loans.drop(columns=["income", "savings", "district"]))
    assert impact_ratio(ours, loans) >= 0.8
    assert ours.mean() == pytest.approx((loans["points"] >= 500).mean(), abs=0.02)


@pytest.mark.parametrize("chosen_stays", [True, False])
def test_a_better_candidate_at_another_rate_is_named(found, chosen_stays):
    outcome = found.outcome
    chosen = outcome.candidate(outcome.chosen_number)
    changes = {"number": 99, "standing": "other_rate", "quality": chosen.quality + 0.001}
    rest = [one for one in outcome.candidates if chosen_stays or one.standing != "meets_limit"]
    candidates = [*rest, chosen.model_copy(update=changes)]
    again = outcome.of(
        outcome.plan, candidates, True, outcome.runs, outcome.trades, outcome.incumbent
    )
    assert texts(again)["other_rate"].text.startswith("#99 ")


def test_without_an_answer_it_names_what_narrows_the_gap_for_free(loans):
    found = search(loans, **EXISTING, min_ratio=1)
    assert found.chosen is None
    assert "that lose nothing against the existing process" in repr(found)


def test_stated_costs_set_the_cutoff_and_the_measure(loans):
    costs = {"false_approval_cost": 400, "false_refusal_cost": 100}
    found = search(loans, ignore="points", min_ratio=0.6, **costs)
    test = later(loans)
    truth, ours = test["repaid"] == "yes", approved(found.pipeline, test)
    assert found.baseline.cutoff == pytest.approx(0.8)
    assert found.outcome.measured(found.outcome.chosen_number).value == pytest.approx(
        (400 * (ours & ~truth) + 100 * (~ours & truth)).mean()
    )
    assert "Cost per person" in found.table("candidates")


def test_auc_is_compared_on_scores_and_leaves_out_what_it_cannot_see(loans):
    found = search(loans, **EXISTING, measure="auc", avoid=["computational_cost"])
    test = later(loans)
    before, after = (
        roc_auc_score(test["repaid"], scores)
        for scores in (test["points"], found.pipeline.predict(test)["score"])
    )
    loss = found.outcome.trades[found.outcome.chosen_number].loss
    assert loss.value == pytest.approx(before - after)
    assert "AUC cannot see" in {o.title: o.reason for o in found.plan.left_out}["Group thresholds"]


@pytest.mark.parametrize(
    "asked", [{}, {"measure": "auc"}, {"false_approval_cost": 5, "false_refusal_cost": 1}]
)
def test_the_interval_of_a_loss_covers_with_people_and_weights(asked):
    random = np.random.default_rng(0)
    roles = {"target": "y", "favorable": ["1"], "sensitive": ["g"]}
    measure = Measure.of(SearchSpec(roles=roles, max_gap=0.1, **asked))

    def loss(people):
        skill, luck, first, second = random.normal(size=(4, people)).repeat(3, axis=1)
        outcome = (skill + luck + random.normal(size=3 * people) / 2 > 0).astype(float)
        weights = random.uniform(1, 4, people).repeat(3)
        design = Design(weights, people=np.arange(people).repeat(3))
        groups = pd.Categorical(["A"] * len(outcome))
        sides = (
            Observations("classification", groups, outcome, (s > 0) * 1.0, s, design=design)
            for s in (skill + first / 2, skill + second)
        )
        return measure.loss(*sides)

    truth = loss(100_000).value
    assert np.mean([one.low <= truth <= one.high for one in map(loss, [200] * 300)]) >= 0.92


def test_outcomes_known_only_for_the_approved_are_named_as_the_cause(loans):
    seen = loans.assign(repaid=loans["repaid"].where(loans["points"] >= 500))
    with pytest.raises(InputError, match="known only for those whom it approved"):
        search(seen, **EXISTING)
