"""The adjusted gap and the split of a score, through `forsetiml.audit`."""

import numpy as np
import pandas as pd
import pytest

import forsetiml
from tests.analyses.audit.people import QUICK

HIRED = {"decision": "hired", "favorable_decision": "yes", "sensitive": "sex", **QUICK}
CONDITIONAL = "conditional_statistical_parity"


def candidates(direct, rows=8000, seed=0):
    """Men are referred three times as often, and a referral adds 20 points."""
    rng = np.random.default_rng(seed)
    women = rng.random(rows) < 0.45
    frame = pd.DataFrame({f"test{at}": rng.normal(size=rows) for at in range(5)})
    referred = rng.random(rows) < np.where(women, 0.15, 0.45)
    chance = 0.3 + 0.2 * referred + 0.15 * np.tanh(frame.test0) - direct * women
    return frame.assign(
        sex=np.where(women, "Women", "Men"),
        referred=np.where(referred, "yes", "no"),
        hired=np.where(rng.random(rows) < chance, "yes", "no"),
        chance=chance,
    )


CONTROLS = ["referred", *(f"test{at}" for at in range(5))]


def about(result, topic):
    [finding] = (each for each in result.findings if each.topic == topic)
    return finding


def test_the_driver_is_named_and_the_rest_remains():
    result = forsetiml.audit(candidates(0.1), legitimate=CONTROLS, **HIRED)
    [gap], finding = result.adjusted, about(result, "adjusted")
    assert gap.adjusted.low < -0.1 < gap.adjusted.high
    assert gap.parts[0].gap.low < -0.06 < gap.parts[0].gap.high
    assert gap.raw == result.comparisons[0].difference
    assert finding.level == "disparity"
    assert "“referred” accounts for" in finding.text
    assert "times as often for “Men” as for “Women”" in finding.text


def test_thin_strata_follow_the_adjusted_gap_and_say_so():
    result = forsetiml.audit(candidates(0.1, rows=3000), legitimate=CONTROLS, **HIRED)
    topics = [each.topic for each in result.findings]
    assert topics.index("adjusted") < topics.index(CONDITIONAL)
    assert result.notions[CONDITIONAL].verdict == "disparity"
    assert "adjusted gap" in result.notions[CONDITIONAL].explanation
    assert "go by the adjusted gap" in about(result, CONDITIONAL).text


def test_strata_of_two_rows_raise_no_false_alarm():
    results = [
        forsetiml.audit(candidates(0, 1500, seed), legitimate=CONTROLS[:5], **HIRED)
        for seed in range(8)
    ]
    assert [each.notions[CONDITIONAL].verdict for each in results].count("disparity") <= 1


def test_gaps_that_cancel_are_not_hidden_by_their_average():
    frame = candidates(0)
    favored = (frame.sex == "Men") == (frame.test1 > 0)
    chance = np.where(favored, 0.6, 0.3)
    frame["hired"] = np.where(np.random.default_rng(1).random(len(frame)) < chance, "yes", "no")
    result = forsetiml.audit(frame.assign(side=frame.test1 > 0), legitimate="side", **HIRED)
    assert about(result, "adjusted").level == "within_tolerance"
    assert about(result, CONDITIONAL).level == "disparity"
    assert "where the adjusted gap does not" in about(result, CONDITIONAL).text


@pytest.mark.parametrize("seed", range(8))
def test_one_threshold_on_a_legitimate_column_is_no_disparity(seed):
    rng = np.random.default_rng(seed)
    men = rng.random(5000) < 0.5
    merit = rng.normal(men, 1)
    hired = np.where(merit > np.quantile(merit, 0.95), "yes", "no")
    frame = pd.DataFrame({"sex": men, "merit": merit, "hired": hired})
    assert forsetiml.audit(frame, legitimate="merit", **HIRED).adjusted[0].verdict != "disparity"


def test_the_chicago_wages_split_as_published(shared_data):
    frame = pd.read_csv(shared_data / "chicago_wages.csv").dropna()
    result = forsetiml.audit(
        frame.assign(wage=np.exp(frame["ln.real.wage"])),
        problem="regression",
        target="wage",
        sensitive="foreign.born",
        reference="0",
        legitimate=["age", "female", "LTHS", "some.college", "college", "advanced.degree"],
        straight_lines=True,
        **QUICK,
    )
    [gap] = result.adjusted
    assert gap.raw.value == pytest.approx(-3.015574, abs=1e-6)
    assert sum(part.gap.value for part in gap.parts) == pytest.approx(-0.9525717, abs=1e-6)


def test_a_scores_gap_is_split_by_feature():
    frame = candidates(0.03).drop(columns="hired")
    result = forsetiml.audit(
        frame, score="chance", favorable_score="high", sensitive="sex", **QUICK
    )
    [gap], shares = result.drivers.gaps, (frame.referred == "yes").groupby(frame.sex).mean()
    assert gap.parts[0].gap.value == pytest.approx(
        0.2 * (shares["Women"] - shares["Men"]), abs=1e-3
    )
    assert gap.adjusted.value == pytest.approx(-0.03, abs=1e-3)
    assert "“referred” accounts for" in about(result, "drivers").text


def test_the_parts_of_a_cutoff_follow_the_score_that_is_cut():
    """The sample's model is a known sum, so its terms' differences say how the gap divides."""
    loans = forsetiml.fetch("lending").frame
    slopes = {
        "income": 0.0495e-3,
        "credit_score": 0.0162,
        "loan_amount": -0.081e-3,
        "retail_share": -3,
    }
    means = loans.groupby("gender")[list(slopes)].mean()
    terms = (means.loc["Female"] - means.loc["Male"]) * pd.Series(slopes)
    [gap] = forsetiml.audit(
        loans,
        decision="model_decision",
        favorable_decision="approved",
        sensitive="gender",
        legitimate=[*slopes, "age", "region", "years_employed", "purpose"],
        **QUICK,
    ).adjusted
    parts = {part.column: part.gap.value for part in gap.parts if part.column in slopes}
    assert parts == pytest.approx(dict(gap.raw.value * terms / terms.sum()), abs=0.025)
