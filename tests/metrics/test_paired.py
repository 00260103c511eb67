from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.paired_coverage import Setting, measure, two_models
from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import mean_changes, paired_differences


@pytest.fixture
def few_replicates(monkeypatch):
    monkeypatch.setattr("forsetiml.metrics.paired.REPLICATES", 500)


def by_id(first, second, *notions, seed=0):
    return {one.id: one for one in paired_differences(first, second, notions, seed)}


@pytest.mark.parametrize("setting", [Setting(2, 60, 5, True), Setting(2, 15, 20, False)])
def test_intervals_cover_and_false_differences_are_rare(setting, few_replicates):
    # At a true rate of 5%, more than 7 in 60 has a chance of 1%.
    for name, share in measure(setting, 60, truth_rows=400_000).items():
        assert (1 - share if "covered" in name else share) <= 7 / 60, name


@pytest.mark.parametrize("notion", ["statistical_parity", "balance_positive_class"])
def test_copies_of_a_persons_row_add_no_certainty(notion):
    sides = two_models(Setting(2, 300, 1, False), False, 0)
    people = np.repeat(np.arange(600), 10)
    copied = [replace(side.take(people), design=Design(people=people)) for side in sides]
    once = by_id(*sides, notion)
    for name, found in by_id(*copied, notion).items():
        expected, found = once[name].difference, found.difference
        assert found.value == pytest.approx(expected.value)
        assert found.high - found.low == pytest.approx(expected.high - expected.low, rel=0.2)


def test_counted_rows_give_what_their_expansion_does():
    first, second = (
        replace(one, scores=None) for one in two_models(Setting(3, 40, 1, False), False, 0)
    )
    counts = np.random.default_rng(0).integers(1, 9, 120)
    rows = np.repeat(np.arange(120), counts)
    counted = [replace(one, design=Design(counts=1.0 * counts)) for one in (first, second)]
    expanded = by_id(first.take(rows), second.take(rows), "equalized_odds")
    assert by_id(*counted, "equalized_odds") == expanded


def test_the_side_with_less_noise_does_not_have_the_smaller_gap(few_replicates):
    """Both sides ignore 14 groups, but a rate of 3% scatters far less than one of 50%."""
    groups, better = pd.Categorical(np.arange(2800) % 14), []
    for seed in range(20):
        outcome, luck = np.random.default_rng(seed).random((2, 2800))
        sides = [
            Observations("classification", groups, outcome.round(), 1.0 * (luck < rate))
            for rate in (0.5, 0.03)
        ]
        better.append(by_id(*sides, "statistical_parity", seed=seed)["statistical_parity"].better)
    assert sum(map(bool, better)) <= 1


def test_decisions_can_be_compared_without_an_outcome():
    sides = (replace(one, outcome=None) for one in two_models(Setting(2, 900, 1, False), False, 0))
    [found] = by_id(*sides, "statistical_parity").values()
    assert found.better == "second"


def test_regression_is_compared_by_weighted_r2():
    from sklearn.metrics import r2_score

    rng = np.random.default_rng(0)
    outcome, groups = rng.normal(size=400), pd.Categorical(np.arange(400) % 2)
    weights = np.where(outcome > 0, 10.0, 1)
    sides = [
        Observations("regression", groups, outcome, outcome + error, design=Design(weights))
        for error in rng.normal(size=(2, 400)) * [[0.6], [0.3]]
    ]
    found = by_id(*sides, "statistical_parity")["r2"]
    truth = [r2_score(outcome, side.decisions, sample_weight=weights) for side in sides]
    assert [found.first, found.second] == pytest.approx(truth)
    assert found.better == "second"


@pytest.mark.parametrize("count", [10, 30, 300])
def test_a_groups_change_is_covered(count):
    shifts = np.random.default_rng(0).choice([-1.0, 0.0, 1.0], 600 * count, p=[0.02, 0.9, 0.08])
    found = mean_changes(shifts, PLAIN.by(np.arange(len(shifts)) % 600, 600), "classification")
    assert np.mean((found.low <= 0.06) & (found.high >= 0.06)) >= 0.93


def test_a_change_of_predictions_has_students_interval():
    shifts = np.random.default_rng(0).normal(size=12)
    found = mean_changes(shifts, PLAIN.whole(12), "regression").at(0)
    expected = stats.ttest_1samp(shifts, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected))
