"""Values that no peer library defines, worked out by hand or by brute force."""

import itertools
from math import log, sqrt

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.stats import ks_2samp

from forsetiml.metrics import confusion
from forsetiml.metrics.utility import confusion as overall_confusion
from forsetiml.metrics.utility import utility


def gap_and_score(result, notion):
    return result.notions[notion].gap.value, result.notions[notion].score.value


def test_notions_of_the_confusion_matrix(counted, assessed):
    given = counted(A=(20, 10, 30, 40), B=(90, 30, 10, 70))
    result = assessed(given)
    assert gap_and_score(result, "treatment_equality") == approx((3 / 4 - 1 / 4, 1 / 3))
    assert gap_and_score(result, "predictive_parity") == approx((3 / 4 - 2 / 3, 8 / 9))
    npv = (7 / 8 - 4 / 7, 32 / 49)
    assert gap_and_score(result, "negative_predictive_parity") == approx(npv)
    assert gap_and_score(result, "conditional_use_accuracy_equality") == approx(npv)
    assert result.notions["statistical_parity"].complement.value == approx(0.4 / 0.7)
    assert result.metrics["group_mean_difference"].value == approx(0.3 - 0.5)
    assert result.metrics["max_mean_difference"].value == approx(0.2)
    assert result.metrics["ks_statistical_parity"].value == approx(0.3)
    assert result.metrics["accuracy_parity"].value == approx(0.6 - 0.8)
    assert list(overall_confusion(given).model_dump().values()) == [110, 40, 110, 40]


def test_the_worse_gap_and_the_worse_ratio_can_come_from_different_parts(counted, assessed):
    result = assessed(counted(A=(60, 2, 40, 98), B=(90, 8, 10, 92)))
    assert gap_and_score(result, "equalized_odds") == approx((0.3, 0.25))


def test_legitimate_strata_can_explain_a_gap(rows, assessed):
    # Both groups are admitted at 80% in one department and 20% in the other.
    sizes = [80, 20, 80, 320, 320, 80, 20, 80]
    decisions, strata = np.repeat([1, 0] * 4, sizes), np.repeat([0, 0, 1, 1] * 2, sizes)
    result = assessed(rows("A" * 500 + "B" * 500, decisions=decisions, strata=strata))
    assert result.notions["statistical_parity"].gap.value == approx(0.36)
    assert gap_and_score(result, "conditional_statistical_parity") == approx((0, 1))


def test_strata_count_by_their_size(rows, assessed):
    # 50% against 70% among 300 people, and 20% against 20% among 100.
    sizes = [75, 75, 10, 40, 105, 45, 10, 40]
    decisions, strata = np.repeat([1, 0] * 4, sizes), np.repeat([0, 0, 1, 1] * 2, sizes)
    result = assessed(rows("A" * 200 + "B" * 200, decisions=decisions, strata=strata))
    assert gap_and_score(result, "conditional_statistical_parity") == approx((0.15, 0.425 / 0.575))


def test_notions_of_probabilities(rows, assessed):
    # At a score of 0.2, 20 of 100 in A succeed and 40 of 100 in B. At 0.8, 35 of 50 in each.
    sizes = [20, 80, 35, 15, 40, 60, 35, 15]
    outcome, scores = np.repeat([1, 0] * 4, sizes), np.repeat([0.2, 0.2, 0.8, 0.8] * 2, sizes)
    result = assessed(rows("A" * 150 + "B" * 150, outcome, scores=scores))
    assert gap_and_score(result, "test_fairness") == approx((0.2 * 2 / 3, 1 - 0.2 * 2 / 3))
    assert result.notions["well_calibration"].gap.value == approx(0.2 * 2 / 3 + 0.1 / 3)
    for notion, (high, low) in {
        "balance_positive_class": (32 / 55, 36 / 75),
        "balance_negative_class": (24 / 75, 28 / 95),
    }.items():
        assert gap_and_score(result, notion) == approx((high - low, low / high))
    low, high = (-(wrong * log(0.2) + (150 - wrong) * log(0.8)) / 150 for wrong in (35, 55))
    assert gap_and_score(result, "equal_loss") == approx((high - low, low / high))
    assert gap_and_score(result, "loss_independence") == approx((20 / 150, 130 / 150))


def test_balance_on_a_points_scale(rows, assessed):
    points = np.array([600, 400, 700, 400])
    found = assessed(rows("AABB", [1, 0, 1, 0], scores=points)).notions["balance_positive_class"]
    assert (found.gap.value, found.scale) == approx((100, 2 * points.std()))
    assert found.score.value == approx(1 - 50 / points.std())


def test_regression(rows, assessed):
    # A is predicted exactly, and B one too low.
    truth = np.tile([0.0, 2, 4, 6], 20)
    predictions = truth - np.repeat([0, 1], 40)
    given = rows("A" * 40 + "B" * 40, truth, predictions, strata=[0] * 80, kind="regression")
    result = assessed(given, "B")
    assert gap_and_score(result, "statistical_parity") == approx((0.25, 0.75))
    assert gap_and_score(result, "conditional_statistical_parity") == approx((0.25, 0.75))
    assert gap_and_score(result, "equalized_odds") == approx((1, 1 - 1 / (2 * sqrt(5))))
    assert gap_and_score(result, "equal_loss") == approx((1, 0))
    assert result.notions["equal_loss"].scale == approx(5)
    assert gap_and_score(result, "loss_independence") == approx((1, 0))
    assert result.metrics["statistical_parity_difference"].value == approx(-1)
    assert result.metrics["group_mean_difference"].value == approx(-0.5)
    assert result.metrics["mutual_information"].value == approx(log(2))
    rates = {name: rate.value for name, rate in result.groups[1].rates.items()}
    assert rates == approx({"mean_outcome": 3, "mean_prediction": 2, "mae": 1, "rmse": 1})

    underrated = rows("A" * 40 + "B" * 40, truth + np.repeat([0, 1], 40), truth, kind="regression")
    assert assessed(underrated).notions["test_fairness"].gap.value == approx(1)


@pytest.mark.parametrize("kind", ["classification", "regression"])
@pytest.mark.parametrize("seed", range(3))
def test_pairs_and_distances_agree_with_brute_force(random_rows, assessed, kind, seed):
    given = random_rows(kind, size=400, groups=2 + seed, seed=seed)
    given.outcome[:] = given.outcome.round(1)
    scores = given.decisions if kind == "regression" else given.scores
    members = [np.asarray(given.groups == name) for name in given.groups.categories]
    result = assessed(given)

    above = given.outcome[:, None] > given.outcome
    right = (np.sign(scores[:, None] - scores) + 1) / 2
    shares = [right[above & (inside[:, None] | inside)].mean() for inside in members]
    expected = (np.ptp(shares), min(shares) / max(shares))
    assert gap_and_score(result, "pairwise_equal_accuracy") == approx(expected)

    pairs = itertools.combinations(members, 2)
    distances = [ks_2samp(scores[a], scores[b], method="asymp").statistic for a, b in pairs]
    assert result.metrics["ks_statistical_parity"].value == approx(max(distances))


def test_batches_of_counts_give_the_assessed_values(counted, assessed):
    tables = np.random.default_rng(0).integers(8, 40, (2, 3, 3, 4))
    counts = tables[..., [3, 1, 2, 0]].reshape(2, 3, 3, 2, 2)
    given = counted(**dict(zip("ABC", tables[1, 2], strict=True)))
    result = assessed(given, "A")
    privileged = "ABC".index(result.pair.privileged)
    assert (
        confusion.tally(given.groups.codes, 3, given.outcome, given.decisions) == counts[1, 2]
    ).all()
    for notion in confusion.NOTION_RATES:
        assert confusion.gap(counts, notion)[1, 2] == approx(result.notions[notion].gap.value)
    for metric in ("disparate_impact", *confusion.DIFFERENCE_RATES):
        values = confusion.signed_metric(counts, metric, 0, privileged)
        assert values[1, 2] == approx(result.metrics[metric].value)
    for name, found in utility(given).items():
        if found.value is not None:
            assert confusion.rate(counts.sum(axis=-3), name)[1, 2] == approx(found.value)


def test_a_batch_has_no_gap_where_a_rate_is_undefined():
    counts = np.array([[[[5, 5], [0, 0]], [[5, 5], [1, 9]]], [[[5, 5], [5, 5]], [[5, 5], [1, 9]]]])
    assert confusion.gap(counts, "equalized_odds") == approx([np.nan, 0.4], nan_ok=True)
