"""Groups that are known only as probabilities."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import forsetiml
from forsetiml.errors import InputError

APPROVED = {"target": "approved", "favorable": "yes"}
BOTH = {"group_probability": {"A": "p_a", "B": "p_b"}, **APPROVED}


def applicants(gap, rows=4000, seed=0):
    rng = np.random.default_rng(seed)
    chance = rng.beta(0.4, 0.9, rows)
    approved = rng.random(rows) < 0.7 - gap * (rng.random(rows) < chance)
    return pd.DataFrame(
        {"p_a": 1 - chance, "p_b": chance, "approved": np.where(approved, "yes", "no")}
    )


def test_the_published_values(cli, shared_data):
    names = ("white", "black", "hisp", "asian", "aian", "other")
    options = [word for name in names for word in ("--group-probability", f"{name}=pr_{name}")]
    file = shared_data / "group_probabilities.csv"
    printed = cli("audit", file, "--target", "turnout", "--favorable", "1", *options, "--json").json
    rates = [group["rates"]["selection_rate"]["value"] for group in printed["groups"][:3]]
    weighted = [each["weighted"]["value"] for each in printed["estimators"][:3]]
    assert rates == pytest.approx([0.6974, 0.6454, 0.6312], abs=5e-5)
    assert weighted == pytest.approx([0.6833, 0.6643, 0.6479], abs=5e-5)
    assert {each["reference"] for each in printed["comparisons"]} == {"white"}
    assert "each person's group" in printed["absent"]["equal_opportunity"]


@pytest.mark.parametrize("seed", range(4))
def test_statsmodels_agrees(seed):
    frame = applicants(0.2, seed=seed).assign(w=np.random.default_rng(seed).uniform(1, 3, 4000))
    weights = {"weight": "w"} if seed % 2 else {}
    fit = sm.WLS(frame.approved == "yes", frame[["p_a", "p_b"]], frame.w if weights else 1.0)
    test = fit.fit(cov_type="HC2").t_test([-1, 1])
    [found] = forsetiml.audit(frame, **BOTH, **weights).comparisons
    assert found.difference.value == pytest.approx(test.effect[0])
    assert [found.difference.low, found.difference.high] == pytest.approx(
        test.conf_int()[0], abs=0.003
    )


def test_least_squares_finds_the_gap_that_weighting_hides():
    result = forsetiml.audit(applicants(0.2), **BOTH, fail_on="statistical_parity")
    first, second = result.estimators
    assert second.least_squares.value - first.least_squares.value == pytest.approx(-0.2, abs=0.05)
    assert second.weighted.value - first.weighted.value > -0.12
    assert not result.gate.passed
    assert "Weighting assumes" in result.to_html()


def test_one_column_or_percentages_say_the_same():
    frame = applicants(0.2)
    [both] = forsetiml.audit(frame, **BOTH).comparisons
    [one] = forsetiml.audit(
        frame.assign(p_b=100 * frame.p_b), group_probability="B=p_b", **APPROVED
    ).comparisons
    assert (one.reference, dict(one.difference)) == ("not B", pytest.approx(dict(both.difference)))


def test_rows_without_probabilities_are_counted_and_other_views_are_absent():
    frame = applicants(0).assign(job=np.arange(4000) % 3)
    frame.loc[:4, "p_a"], frame.loc[5:7, ["p_a", "p_b"]] = np.nan, 0
    result = forsetiml.audit(frame, **BOTH, within="job", legitimate="job")
    assert result.rows.dropped == {"no group probabilities": 8}
    assert result.absent["segments"] == result.absent["adjusted"]


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"p_a": 0.9}, {}, "add up to at most 1"),
        ({"p_a": 0.5, "p_b": 0.5}, {}, "the same in every row"),
        ({"sex": "F"}, {"sensitive": "sex"}, "in place of"),
        ({"job": 1}, {"within": "job", "fail_on": "statistical_parity"}, "cannot cover"),
        ({}, {"group_probability": None}, "sensitive"),
        ({}, {"group_probability": "p_a"}, "NAME=COL"),
    ],
)
def test_what_cannot_be_used_is_refused(columns, options, cause):
    with pytest.raises(InputError, match=cause):
        forsetiml.audit(applicants(0).assign(**columns), **BOTH | options)
