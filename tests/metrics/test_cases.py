"""Inputs on which fairness tools are known to go wrong."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.problems import observe
from forsetiml.metrics.utility import utility
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles

KINDS = ["classification", "regression"]


def estimates(result):
    for group in result.groups:
        yield from group.rates.values()
    yield from result.metrics.values()
    for notion in result.notions.values():
        yield from (notion.gap, notion.score)


def observed(frame, **roles):
    return observe(prepare(table_from_frame(frame), Roles(sensitive=["group"], **roles)))


@pytest.fixture
def loans():
    rng = np.random.default_rng(0)
    score = rng.integers(0, 65, 300) / 64
    return pd.DataFrame(
        {
            "group": rng.choice(["A", "B", "C"], 300),
            "repaid": np.where(rng.random(300) < score, "yes", "no"),
            "decision": np.where(score > 0.5, "approve", "deny"),
            "score": score,
            "years": rng.integers(0, 40, 300),
        }
    )


LOAN_ROLES = {
    "target": "repaid",
    "favorable": ["yes"],
    "decision": "decision",
    "favorable_decision": ["approve"],
    "score": "score",
    "favorable_score": "high",
    "legitimate": ["years"],
}


@pytest.mark.parametrize(
    ("only", "rate", "notion"),
    [
        (0, "true_positive_rate", "equal_opportunity"),
        (1, "true_negative_rate", "predictive_equality"),
    ],
)
def test_a_group_with_one_outcome_makes_no_gap(rows, assessed, only, rate, notion):
    outcome = [0, 1] * 20 + [only] * 40
    result = assessed(rows("A" * 40 + "B" * 40, outcome, outcome, outcome))
    for name in (rate, "auc", "balanced_accuracy"):
        assert result.groups[1].rates[name].value is None
        assert "outcome" in result.groups[1].rates[name].reason
    for name in (notion, "equalized_odds"):
        found = result.notions[name]
        assert (found.gap.value, found.score.value, found.verdict) == (None, None, "inconclusive")
        assert "“B”" in found.gap.reason
    for name in ("average_odds_difference", "equalized_odds_difference", "auc_parity"):
        assert result.metrics[name].value is None
        assert "“B”" in result.metrics[name].reason


def test_rejecting_everyone_has_no_gap_and_no_ratio(counted, assessed):
    result = assessed(counted(A=(0, 0, 30, 20), B=(0, 0, 10, 40)))
    parity = result.notions["statistical_parity"]
    assert parity.gap.value == 0
    assert parity.gap.high > 0
    for ratio in (parity.score, result.metrics["disparate_impact"]):
        assert ratio.value is None
        assert ratio.reason


def test_every_value_is_inside_its_interval_or_has_a_reason(rows):
    """All ways in which cells of the confusion matrix can be empty."""
    cells = [(1, 1, 0.9), (0, 1, 0.6), (1, 0, 0.4), (0, 0, 0.0)]
    subsets = [s for size in range(1, 5) for s in itertools.combinations(cells, size)]
    pair = GroupPair(unprivileged="A", privileged="B", named=True)
    for first, second in itertools.combinations_with_replacement(subsets, 2):
        groups = "A" * len(first) + "B" * len(second)
        given = rows(groups, *zip(*first, *second, strict=True), strata=[0] * len(groups))
        for found in [*estimates(assess(given, pair)), *utility(given).values()]:
            if found.value is None:
                assert found.reason
            else:
                assert found.low <= found.value <= (np.inf if found.high is None else found.high)
                assert found.low != found.high


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_few_rows_keep_their_empty_groups(random_rows, kind, size):
    pair = GroupPair(unprivileged="g0", privileged="g1", named=False)
    result = assess(random_rows(kind).take(np.arange(size)), pair)
    assert (len(result.groups), sum(group.n for group in result.groups)) == (3, size)
    assert all(found.value is not None or found.reason for found in estimates(result))
    assert all(notion.verdict == "inconclusive" for notion in result.notions.values())


def test_a_blank_group_is_counted_but_is_no_reference(assessed):
    frame = pd.DataFrame({"group": [*"AAABBB", None], "hired": [1, 0, 0, 1, 1, 0, 1]})
    result = assessed(observed(frame, target="hired", favorable=["1"]))
    assert {group.name: group.n for group in result.groups} == {"A": 3, "B": 3, "(blank)": 1}
    assert (result.pair.unprivileged, result.pair.privileged) == ("A", "B")


def test_a_shuffled_index_and_dropped_rows_change_nothing(loans, assessed):
    untidy = pd.concat([loans, loans.head(20).assign(repaid=None)]).sample(frac=1, random_state=0)
    assert assessed(observed(untidy, **LOAN_ROLES)) == assessed(observed(loans, **LOAN_ROLES))


def test_text_labels(assessed):
    frame = pd.DataFrame({"group": [*"AAAABBBB"], "hired": ["yes"] * 4 + ["no"] * 4})
    result = assessed(observed(frame, target="hired", favorable=["yes"]))
    assert result.notions["statistical_parity"].gap.value == 1
    assert result.metrics["statistical_parity_difference"].value == -1


def test_swapped_codes_and_a_reversed_score_change_nothing(loans, assessed):
    swapped = loans.assign(
        repaid=(loans["repaid"] == "no").astype(int),
        decision=(loans["decision"] == "deny").astype(int),
        score=1 - loans["score"],
    )
    roles = LOAN_ROLES | {"favorable": ["0"], "favorable_decision": ["0"], "favorable_score": "low"}
    assert assessed(observed(swapped[::-1], **roles)) == assessed(observed(loans, **LOAN_ROLES))


@pytest.mark.parametrize("kind", KINDS)
def test_row_order_changes_no_digit(random_rows, assessed, kind):
    given = random_rows(kind)
    shuffled = given.take(np.random.default_rng(1).permutation(600))
    assert assessed(shuffled) == assessed(given)
    assert utility(shuffled) == utility(given)


def test_the_unit_of_a_regression_target_changes_no_score(random_rows, assessed):
    given = random_rows("regression")
    in_cents = replace(
        given, outcome=given.outcome * 100 + 1e6, decisions=given.decisions * 100 + 1e6
    )
    converted = assessed(in_cents).notions
    for name, notion in assessed(given).notions.items():
        assert converted[name].score.model_dump() == pytest.approx(notion.score.model_dump())
        assert converted[name].verdict == notion.verdict


def test_gaps_do_not_cancel(counted, assessed):
    result = assessed(counted(A=(75, 25, 25, 75), B=(25, 75, 75, 25)))
    assert result.metrics["average_odds_difference"].value == 0
    assert result.metrics["equalized_odds_difference"].value == 0.5
    assert result.notions["equalized_odds"].gap.value == 0.5
    assert result.notions["equalized_odds"].verdict == "disparity"


def test_opposite_gaps_in_two_strata_do_not_cancel(rows, assessed):
    decisions = np.repeat([1, 0, 1, 0, 1, 0, 1, 0], [75, 25, 25, 75, 25, 75, 75, 25])
    given = rows("A" * 200 + "B" * 200, decisions=decisions, strata=np.repeat([0, 1, 0, 1], 100))
    notions = assessed(given).notions
    assert notions["statistical_parity"].gap.value == 0
    assert notions["conditional_statistical_parity"].gap.value == 0.5
    assert notions["conditional_statistical_parity"].verdict == "disparity"


@pytest.mark.parametrize("kind", KINDS)
def test_group_size_alone_makes_no_gap(random_rows, assessed, kind):
    alike = random_rows(kind, size=100).take(np.tile(np.arange(100), 4))
    result = assessed(replace(alike, groups=pd.Categorical(["A"] * 100 + ["B"] * 300)))
    for name in result.notions.keys() - {"well_calibration"}:
        assert result.notions[name].score.value == pytest.approx(1), name
        assert result.notions[name].gap.low == 0


@pytest.mark.parametrize("kind", KINDS)
def test_tuning_and_reporting_use_one_formula(random_rows, assessed, kind):
    given = random_rows(kind, groups=20)
    result = assessed(given)
    assert {group.small for group in result.groups} == {True, False}
    for name, notion in result.notions.items():
        assert notion_gap(given, name) == pytest.approx(notion.gap.value, abs=1e-12)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "dropped", [["decisions", "scores"], ["outcome"], ["scores", "strata"], ["outcome", "scores"]]
)
def test_whatever_is_missing_is_absent_with_a_reason(random_rows, assessed, kind, dropped):
    result = assessed(replace(random_rows(kind), **dict.fromkeys(dropped)))
    answered = result.metrics.keys() | result.notions.keys()
    compared = {
        t.id for t in GLOSSARY.values() if t.kind in ("metric", "notion") and t.paradigm == "group"
    }
    assert compared <= answered | result.absent.keys()
    assert not answered & result.absent.keys()
    assert all(result.absent.values())


def test_outcomes_alone_are_not_perfect_decisions(rows, assessed):
    result = assessed(rows("AAAABBBB", [1, 0, 0, 0, 1, 1, 1, 0]))
    assert list(result.notions) == ["statistical_parity"]
    assert list(result.groups[0].rates) == ["base_rate", "selection_rate"]
    for name in ("equalized_odds", "predictive_parity", "equal_loss", "test_fairness", "accuracy"):
        assert "audited as the decisions" in result.absent[name]
    assert result.metrics["coefficient_of_variation"].value == pytest.approx(0.25 / 0.5)
    assert "outcome rates" in result.notes["coefficient_of_variation"]


def test_points_are_not_probabilities(loans, assessed):
    points = loans.assign(score=850 - 500 * loans["score"])
    given = observed(points, **LOAN_ROLES | {"favorable_score": "low"})
    result = assessed(given)
    for name in ("well_calibration", "equal_loss", "loss_independence"):
        assert "probabilities" in result.absent[name]
    same = assessed(observed(loans, **LOAN_ROLES)).gap("test_fairness")
    assert result.gap("test_fairness").value == pytest.approx(same.value)
    assert "probabilities" in utility(given)["brier"].reason
    assert utility(given)["auc"] == utility(observed(loans, **LOAN_ROLES))["auc"]


def test_scores_alone_get_no_invented_cutoff(rows, assessed):
    result = assessed(rows("AABB", scores=[1, 2, 3, 4]))
    assert "cutoff" in result.absent["statistical_parity"]
    assert result.metrics["ks_statistical_parity"].value == 1


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"groups": "AA", "outcome": [0, 1]}, "two groups"),
        ({"groups": ["A", None, "B"], "outcome": [0, 1, 1]}, "no group"),
        ({"groups": "AB"}, "Give outcomes"),
        ({"groups": "AB", "outcome": [0, 2]}, "1 for favorable"),
        ({"groups": "AB", "decisions": [0, np.nan]}, "missing"),
        ({"groups": "AB", "outcome": [0, 1, 1]}, "each row"),
    ],
)
def test_bad_input_names_its_cause(rows, assessed, columns, cause):
    with pytest.raises(InputError, match=cause):
        assessed(rows(**columns))


def test_unknown_names_are_refused(rows, assessed):
    given = rows("AB", [0, 1])
    with pytest.raises(InputError, match="no group named “C”"):
        assessed(given, "C")
    with pytest.raises(InputError, match="parity is no notion"):
        notion_gap(given, "parity")
    assert notion_gap(given, "equal_opportunity") is None


def test_a_thousand_groups(selected, assessed):
    result = assessed(selected({f"g{code}": (15 + code % 10, 40) for code in range(1000)}))
    parity = result.notions["statistical_parity"]
    assert (parity.gap.value, parity.gap.low) == (pytest.approx(9 / 40), 0)
    assert parity.verdict == "inconclusive"
