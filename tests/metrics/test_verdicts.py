import numpy as np
import pytest

from forsetiml.metrics.assessment import Tolerances
from forsetiml.metrics.pair import choose_pair


@pytest.fixture
def parity(selected, assessed):
    def judge(groups, **tolerances):
        result = assessed(selected(groups), tolerances=Tolerances(**tolerances))
        return result.notions["statistical_parity"]

    return judge


@pytest.mark.parametrize(
    ("first", "second", "size", "verdict"),
    [
        pytest.param(5000, 5600, 10_000, "disparity", id="gap over"),
        pytest.param(200, 400, 10_000, "disparity", id="ratio under"),
        pytest.param(9600, 9900, 10_000, "disparity", id="ratio of rejections under"),
        pytest.param(5000, 5200, 10_000, "within_tolerance", id="significant but small"),
        pytest.param(5000, 5500, 10_000, "inconclusive", id="gap exactly at the tolerance"),
        pytest.param(1200, 1500, 10_000, "inconclusive", id="ratio exactly at the tolerance"),
        pytest.param(15, 22, 40, "inconclusive", id="large but not significant"),
        pytest.param(20, 20, 40, "inconclusive", id="equal on few rows"),
        pytest.param(50, 50, 10_000, "inconclusive", id="equal on few selections"),
        pytest.param(9950, 9950, 10_000, "inconclusive", id="equal on few rejections"),
    ],
)
def test_the_verdict_rule(parity, first, second, size, verdict):
    assert parity({"A": (first, size), "B": (second, size)}).verdict == verdict


def test_both_tolerances_can_be_set(parity):
    groups = {"A": (5000, 10_000), "B": (5600, 10_000)}
    assert parity(groups, gap=0.1).verdict == "within_tolerance"
    assert parity(groups, gap=0.1, ratio=0.95).verdict == "disparity"


def test_significance_is_corrected_for_the_number_of_groups(parity):
    extremes = {"A": (40, 100), "B": (58, 100)}
    assert parity(extremes).verdict == "disparity"
    many = parity(extremes | {f"g{code}": (50, 100) for code in range(8)})
    assert (many.verdict, many.gap.low, many.score.high) == ("inconclusive", 0, 1)
    assert (many.lowest, many.highest) == ("A", "B")


LARGE = {"A": (5000, 10_000), "B": (5100, 10_000)}


def test_a_small_group_is_shown_but_sets_no_gap(selected, assessed):
    result = assessed(selected(LARGE | {"C": (0, 5), "D": (4, 4)}))
    small = result.groups[2]
    assert small.small
    assert small.rates["selection_rate"].high == pytest.approx(0.4345, abs=1e-4)
    assert (result.pair.unprivileged, result.pair.privileged) == ("A", "B")
    parity = result.notions["statistical_parity"]
    assert parity.gap.value == pytest.approx(0.01)
    assert parity.left_out == ["C", "D"]
    assert parity.explanation == f"{parity.grounds} Not counted, with under 30 rows: “C” and “D”."
    assert result.metrics["max_mean_difference"].value < 0.01


def test_a_small_group_that_is_clearly_shut_out_prevents_a_pass(parity):
    assert parity(LARGE | {"C": (11, 25)}).verdict == "within_tolerance"
    assert parity(LARGE | {"C": (0, 25)}).verdict == "inconclusive"


@pytest.mark.parametrize("blank", ["(blank)", "Female & (blank)"])
def test_a_small_group_counts_unless_two_known_groups_are_larger(parity, blank):
    found = parity({"A": (500, 1000), "B": (0, 25), blank: (50, 100)})
    assert (found.gap.value, found.verdict) == (0.5, "disparity")


def test_a_group_that_cannot_be_judged_prevents_a_pass(counted, assessed):
    alike = (4000, 1000, 1000, 4000)
    assert (
        assessed(counted(A=alike, B=alike)).notions["equalized_odds"].verdict == "within_tolerance"
    )
    found = assessed(counted(A=alike, B=alike, C=(0, 1000, 0, 4000))).notions["equalized_odds"]
    assert (found.gap.value, found.verdict, found.left_out) == (0, "inconclusive", ["C"])
    assert "“C” has no favorable outcomes" in found.explanation


def test_groups_that_share_no_stratum_are_not_judged(rows, assessed):
    given = rows("A" * 50 + "B" * 50, decisions=[1] * 50 + [0] * 50, strata=[0] * 50 + [1] * 50)
    found = assessed(given).notions["conditional_statistical_parity"]
    assert found.gap.value is None
    assert "comparable" in found.gap.reason


def test_the_pair_follows_outcomes_before_decisions(counted):
    pair = choose_pair(counted(A=(10, 40, 0, 0), B=(0, 0, 40, 10)))
    assert (pair.unprivileged, pair.privileged, pair.named) == ("A", "B", False)


def test_a_named_group_stays_unprivileged_when_it_does_better(selected, assessed):
    result = assessed(selected({"A": (40, 50), "B": (20, 50), "(blank)": (50, 50)}), "A")
    assert (result.pair.privileged, result.pair.named) == ("B", True)
    assert result.metrics["disparate_impact"].value == 2


def test_equal_groups_still_make_a_pair(selected):
    pair = choose_pair(selected({"A": (20, 40), "B": (20, 40)}))
    assert pair.unprivileged != pair.privileged


def test_a_slight_real_gap_does_not_vouch_for_a_wide_chance_one(parity, counted, rows, assessed):
    large = {"A": (10_000, 20_000), "B": (10_400, 20_000)}
    found = parity(large | {"C": (13, 30)})
    assert found.gap.low > 0
    assert found.verdict == "inconclusive"
    assert parity(large | {"C": (3, 30)}).verdict == "disparity"

    notions = assessed(counted(A=(25, 10_000, 25, 10_000), B=(30, 10_400, 20, 9600))).notions
    assert notions["predictive_equality"].verdict == "within_tolerance"
    assert notions["equal_opportunity"].verdict == "inconclusive"
    assert notions["equalized_odds"].verdict == "inconclusive"

    even = np.linspace(0, 1, 20_000)
    amounts = [*even, *(even + 0.03), *np.linspace(0.1, 1, 30)]
    given = rows("A" * 20_000 + "B" * 20_000 + "C" * 30, decisions=amounts, kind="regression")
    found = assessed(given).notions["statistical_parity"]
    assert found.gap.low > 0
    assert found.verdict == "inconclusive"


def test_rejecting_everyone_is_not_blamed_on_too_few_rows(parity):
    found = parity({"A": (0, 5000), "B": (0, 5000)})
    assert found.verdict == "inconclusive"
    assert "0 in every group" in found.explanation


def test_many_groups_with_equal_counts_have_the_bounds_of_all_their_pairs(parity, monkeypatch):
    rng = np.random.default_rng(0)
    groups = {f"town {at}": (int(rng.integers(18, 23)), 40) for at in range(60)} | {"low": (1, 40)}
    by_kinds = parity(groups)
    monkeypatch.setattr("forsetiml.metrics.comparison._MANY_GROUPS", len(groups))
    assert by_kinds.gap.low > 0
    assert by_kinds == parity(groups)
