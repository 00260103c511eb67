from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.study_false_alarms import false_alarm_rates
from forsetiml.analyses.study.comparison import ArmComparison
from forsetiml.analyses.study.marks import holm
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.observations import Observations

PAIR = GroupPair(unprivileged="b", privileged="a", named=False)


def compare(groups, outcome, *arms):
    rows = Observations("classification", pd.Categorical(groups), np.array(outcome, float))
    decided = [np.atleast_2d(np.array(arm, float)) for arm in arms]
    folds = [[replace(rows, decisions=one, scores=one) for one in arm] for arm in decided]
    return ArmComparison(folds, PAIR, 0)


@pytest.mark.parametrize("sizes", [(170, 30), (150, 40, 10)])
def test_random_groups_are_seldom_marked(sizes, monkeypatch):
    # For speed; coarser tails make a false mark more likely, not less.
    monkeypatch.setattr("forsetiml.metrics.paired.REPLICATES", 1000)
    rates = false_alarm_rates(sizes, 60)
    assert rates.pop("Mann-Whitney on the folds") > 0.5
    # At a true rate of 5%, more than 7 in 60 has a chance of 1%.
    assert max(rates.values()) <= 7 / 60, rates


def test_holm_agrees_with_statsmodels():
    from statsmodels.stats.multitest import multipletests

    p_values = np.random.default_rng(0).random(12) ** 4
    corrected = holm(np.insert(p_values, 3, np.nan))
    assert np.isnan(corrected[3])
    assert np.delete(corrected, 3) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_intervals_match_the_binomial_and_changes_are_paired():
    rng = np.random.default_rng(0)
    groups, outcome = np.repeat(["a", "b"], 2000), rng.random(4000) < 0.5
    before = rng.random(4000) < np.where(groups == "a", 0.6, 0.3)
    after = before.copy()
    after[np.flatnonzero((groups == "b") & ~before)[:30]] = True
    found = compare(groups, outcome, before, after)

    exact = stats.binomtest(int(before[2000:].sum()), 2000).proportion_ci(method="wilson")
    rate = found.rates["selection_rate"].at(0).at(1)
    assert (rate.low, rate.high) == pytest.approx(tuple(exact), abs=0.002)
    assert found.between_groups.contrast("selection_rate", 0, 1).mark == "***"
    # 1.5 points lie within either arm's own interval, and only pairing shows them.
    assert rate.value + 0.015 < rate.high
    change = found.changes.contrast("statistical_parity", 1)
    assert change.difference.value == pytest.approx(-0.015)
    assert change.mark == "†††"
    assert not found.changes.contrast("accuracy", 1).mark


def test_more_folds_of_one_model_add_no_certainty():
    rng = np.random.default_rng(1)
    groups, outcome = np.repeat(["a", "b"], 100), rng.random(200) < 0.5
    decisions = rng.random(200) < 0.5
    band = compare(groups, outcome, np.tile(decisions, (10, 1))).rates["selection_rate"]
    assert (band.high - band.low).min() > 0.18


def test_a_small_group_keeps_an_open_interval_and_what_it_lacks_is_undefined():
    groups, outcome = ["a"] * 40 + ["b"] * 4, [1, 0] * 20 + [0] * 4
    found = compare(groups, outcome, outcome, outcome)
    rate = found.rates["selection_rate"].at(0).at(1)
    assert (rate.value, rate.low) == (0, 0)
    assert rate.high > 0.45
    change = found.group_changes.contrast("selection_rate", 1, 1)
    assert change.difference.low < -0.2 < 0.2 < change.difference.high
    assert change.p_value == 1
    lacking = found.between_groups.contrast("true_positive_rate", 0, 1)
    assert (lacking.difference.value, lacking.p_value, lacking.mark) == (None, None, "")
    assert lacking.difference.reason
    assert [gaps["equalized_odds"].value for gaps in found.gaps] == [None, None]


def test_a_skewed_small_group_shows_no_gap_that_an_exact_test_would_not():
    groups, decisions = ["a"] * 200 + ["b"] * 30, [1] * 30 + [0] * 199 + [1]
    assert stats.fisher_exact([[30, 170], [1, 29]]).pvalue > 0.05
    found = compare(groups, np.arange(230) % 2, decisions)
    assert found.gaps[0]["statistical_parity"].low == 0


def test_gaps_that_cancel_in_the_average_still_count():
    groups, outcome = np.repeat(["a", "b"], 400), np.tile(np.repeat([1, 0], 200), 2)
    found = compare(groups, outcome, np.where(groups == "a", outcome, np.arange(800) % 2))
    assert found.overall["average_odds_difference"].value[0] == 0
    gap = found.gaps[0]["equalized_odds"]
    assert 0.4 < gap.low < gap.value == 0.5
