"""The methods that change decisions, against exhaustive searches."""

import warnings
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from forsetiml.errors import InputError
from forsetiml.metrics.confusion import NOTION_RATES, gap, tally
from forsetiml.mitigation.postprocessing.equalized_odds import EqualizedOdds
from forsetiml.mitigation.postprocessing.group_thresholds import GroupThresholds
from forsetiml.mitigation.postprocessing.reject_option import RejectOption
from forsetiml.mitigation.postprocessing.threshold_optimizer import ThresholdOptimizer
from tests.mitigation.planted import TWO_GROUPS, chances, group_means, scored_rows

TRAIN, SCORES = scored_rows(6000, seed=0)
RULES = [EqualizedOdds, ThresholdOptimizer, RejectOption, GroupThresholds]


def expected_counts(train, favorable):
    count = len(train.group_names)
    return sum(
        tally(train.groups, count, train.outcome, np.full(len(train), d), train.weights * share)
        for d, share in enumerate([1 - favorable, favorable])
    )


@pytest.mark.parametrize("notion", NOTION_RATES)
def test_group_thresholds_keep_the_limit_or_say_how_far_it_was_widened(notion):
    rule = GroupThresholds(notion=notion, max_gap=0.03).fit_scores(TRAIN, SCORES)
    reached = gap(expected_counts(TRAIN, chances(rule, TRAIN, SCORES)), notion)
    assert reached <= rule.chosen_.get("gap_widened_to", 0.03) + 1e-9
    assert "gap_widened_to" not in rule.chosen_ or len(NOTION_RATES[notion]) == 2


@pytest.mark.parametrize("notion", ["statistical_parity", "equal_opportunity", "equalized_odds"])
def test_group_thresholds_are_as_accurate_as_an_exhaustive_search(notion):
    train, scores = scored_rows(3000, seed=1, shares=TWO_GROUPS)
    scores = scores.round(2)
    each = np.array([expected_counts(train, 1.0 * (scores > t)) for t in np.arange(101) / 100])
    pairs = np.array([[first[0], second[1]] for first, second in product(each, each)])
    best = np.einsum("pgdd->p", pairs)[gap(pairs, notion) <= 0.05].max() / 3000
    rule = GroupThresholds(notion=notion, max_gap=0.05).fit_scores(train, scores)
    assert np.mean(chances(rule, train, scores) == train.outcome) == pytest.approx(best, abs=0.002)


def test_equalized_odds_is_as_accurate_as_an_exhaustive_search():
    train, scores = scored_rows(3000, seed=1, shares=TWO_GROUPS)
    counts = tally(train.groups, 2, train.outcome, scores >= 0.5)
    given = counts / counts.sum(axis=2, keepdims=True)
    # The first group's two chances set the common rates, and those the second group's chances.
    first = np.array(list(product(np.linspace(0, 1, 401), repeat=2))).T
    rates = given[0] @ first
    second = np.linalg.solve(given[1], rates)
    rates = rates[:, ((second >= 0) & (second <= 1)).all(axis=0)]
    best = counts.sum(axis=(0, 2)) @ np.array([1 - rates[0], rates[1]])
    found = expected_counts(
        train, chances(EqualizedOdds().fit_scores(train, scores), train, scores)
    )
    assert gap(found, "equalized_odds") == pytest.approx(0, abs=1e-8)
    assert np.einsum("gdd", found).sum() == pytest.approx(best.max(), rel=0.002)


@pytest.mark.parametrize("method", RULES)
def test_weights_decide_whose_rates_are_equalized(method):
    weights = np.where((TRAIN.groups == 0) & (SCORES > 0.6), 4.0, 1.0)
    weighted, notion = replace(TRAIN, weights=weights), method().aim
    plain, heeding = (
        gap(expected_counts(weighted, chances(rule, TRAIN, SCORES)), notion)
        for rule in (method().fit_scores(TRAIN, SCORES), method().fit_scores(weighted, SCORES))
    )
    assert heeding <= 0.0201 < plain


def test_over_a_hundred_groups_give_the_threshold_optimizer_no_warning():
    names = [f"town {code}" for code in range(105)]
    train, scores = scored_rows(8400, seed=0)
    train = replace(train, groups=np.arange(len(train)) % len(names), group_names=names)
    with warnings.catch_warnings(action="error"):
        rule = ThresholdOptimizer(notion="equalized_odds").fit_scores(train, scores)
    assert len(rule.mixtures_) > 100


@pytest.mark.parametrize("notion", ThresholdOptimizer.traits.aims["classification"])
def test_a_stricter_cutoff_makes_the_threshold_optimizer_stricter(notion):
    usual, strict = (
        chances(
            ThresholdOptimizer(notion=notion, cutoff=c).fit_scores(TRAIN, SCORES), TRAIN, SCORES
        )
        for c in (0.5, 0.7)
    )
    assert strict.mean() < usual.mean() - 0.05
    assert gap(expected_counts(TRAIN, strict), notion) < 0.01


@pytest.mark.parametrize("method", RULES)
def test_a_weak_model_is_not_turned_into_one_decision_for_all(method):
    random = np.random.default_rng(0)
    rare = replace(TRAIN, outcome=1.0 * (random.random(6000) < 0.05 + 0.25 * SCORES))
    assert chances(method(cutoff=0.5).fit_scores(rare, SCORES), rare, SCORES).mean() > 0.08


@pytest.mark.parametrize("method", RULES)
def test_a_tiny_group_is_named_and_keeps_the_models_decisions(method):
    groups = np.where(np.arange(6000) < 12, 3, TRAIN.groups)
    train = replace(TRAIN, groups=groups, group_names=(*TRAIN.group_names, "tiny"))
    rule = method().fit_scores(train, SCORES)
    assert rule.chosen_["groups_left_unadjusted"] == ["tiny"]
    np.testing.assert_array_equal(chances(rule, train, SCORES)[:12], SCORES[:12] >= 0.5)


@pytest.mark.parametrize("method", [RejectOption, GroupThresholds])
def test_the_default_limit_narrows_for_a_rare_outcome(method):
    scores = SCORES**30
    rare = replace(TRAIN, outcome=1.0 * (TRAIN.draws < scores))
    assert rare.outcome.mean() < 0.04
    rates = group_means(chances(method().fit_scores(rare, scores), rare, scores), rare)
    assert rates.min() / rates.max() >= 0.8


def test_rates_that_only_one_group_has_are_refused():
    train = replace(TRAIN, outcome=TRAIN.outcome * (TRAIN.groups == 0))
    GroupThresholds().check_rows(train)
    with pytest.raises(InputError, match="two groups with favorable outcomes"):
        GroupThresholds(notion="equal_opportunity").check_rows(train)


def test_reject_option_changes_only_close_calls_and_takes_the_narrowest_band():
    rule = RejectOption(max_gap=0.02).fit_scores(TRAIN, SCORES)
    decisions, band = chances(rule, TRAIN, SCORES), rule.chosen_["band"]
    assert np.abs(SCORES[decisions != (SCORES >= 0.5)] - 0.5).max() <= band
    assert np.ptp(group_means(decisions, TRAIN)) <= 0.02
    narrower = RejectOption(band=band - 0.005).fit_scores(TRAIN, SCORES)
    assert np.ptp(group_means(chances(narrower, TRAIN, SCORES), TRAIN)) > 0.02


def test_a_wide_band_stops_at_parity():
    rule = RejectOption(band=0.49).fit_scores(TRAIN, SCORES)
    assert np.ptp(group_means(chances(rule, TRAIN, SCORES), TRAIN)) < 0.005
