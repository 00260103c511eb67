"""Trends and their alerts. benchmarks/alerts.py runs the long simulations."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import forsetiml
from benchmarks.alerts import false_alarms, found_in_two_months
from forsetiml import InputError
from forsetiml.metrics.sequential import Contrasts, log_ratios
from tests.analyses.audit.people import QUICK, words

HIRED = {"decision": "hired", "favorable_decision": "yes"}


def history(months=12, fall=(), poorer=(), seed=0, rows=1600):
    """Women's odds are halved in the months of `fall`, and their incomes lower in `poorer`."""
    rng = np.random.default_rng(seed)
    month, woman = np.repeat(np.arange(months), rows), rng.random(months * rows) < 0.5
    income = rng.normal(size=len(month)) - woman * np.isin(month, poorer)
    score = special.expit(income - 1 - 0.9 * woman * np.isin(month, fall))
    return pd.DataFrame(
        {
            "applied": pd.period_range("2026-01", periods=months, freq="M").strftime("%Y-%m-15")[
                month
            ],
            "sex": np.where(woman, "F", "M"),
            "income": income.round(2),
            "hired": words(rng.random(len(month)) < score),
        }
    )


def audit(frame, **options):
    return forsetiml.audit(
        frame, **{"sensitive": "sex", "time": "applied"} | HIRED | QUICK | options
    )


def alerts(result):
    return [each.name for each in result.periods.rows if each.alert]


def test_evidence_has_a_mean_of_at_most_one_over_all_tables_with_its_margins():
    gaps = np.array([-1.6, -0.4, 0.2, 0.8, 1.6])
    for everyone in (3, 20, 1600):
        for size, favored in np.ceil(everyone * np.random.default_rng(0).uniform(0, 0.66, (9, 2))):
            hits = np.arange(max(favored + size - everyone, 0), min(size, favored) + 1)[:, None]
            rest, ones = everyone - size, np.ones_like(hits)
            tables = hits / size, size * ones, ones, (favored - hits) / rest, rest * ones, ones
            logs = log_ratios(Contrasts(*tables, amounts=False), gaps)[:, 0]
            chances = stats.hypergeom.logpmf(hits, everyone, favored, size)
            assert special.logsumexp(logs + chances, axis=0).max() < 1e-9


def test_a_bad_november_is_flagged_alone_and_trips_the_gate_only_while_it_is_the_latest():
    frame, gate = history(fall=[10]), {"fail_on": "statistical_parity", "inconclusive": "pass"}
    year, until_then = audit(frame, **gate), audit(frame[frame.applied < "2026-12"], **gate)
    assert alerts(year) == alerts(until_then) == ["2026-11"]
    assert year.gate.passed
    assert [(each.cause, each.where) for each in until_then.gate.failures] == [("alert", "2026-11")]


def test_unasked_the_audit_offers_the_trend():
    [offer] = audit(history(fall=[10]), time=None).suggested
    assert (offer.option, offer.column, offer.every, offer.name) == (
        "time",
        "applied",
        "month",
        "2026-11",
    )
    assert audit(history(), time=None).suggested == []


@pytest.mark.parametrize("kind", ["new groups", "weights", "people", "scores"])
def test_adding_months_changes_no_earlier_alert(kind):
    frame, options = history(8, fall=range(2, 8), rows=900, seed=1)[::-1].copy(), {}
    rng, late = np.random.default_rng(0), frame.applied > "2026-06"
    if kind == "new groups":
        frame = pd.concat([frame, frame[late].assign(sex="X"), *[frame[late].assign(sex="X")] * 2])
    elif kind == "weights":
        frame["w"], options = rng.lognormal(0, np.where(late, 2, 0.3)), {"weight": "w"}
    elif kind == "people":
        frame["person_id"] = np.where(late, frame.index % 50, frame.index)
    else:
        frame["score"] = frame.income - 0.5 * (frame.sex == "F") + late
        options = {"decision": None, "favorable_decision": None, "score": "score"}
        options["favorable_score"] = "high"
    whole = audit(frame.drop(columns="income"), **options)
    early = audit(frame[frame.applied < "2026-06"].drop(columns="income"), **options)
    assert alerts(early) == [name for name in alerts(whole) if name < "2026-06"]
    assert alerts(early)
    assert getattr(early.cutoff, "value", 0) == getattr(whole.cutoff, "value", 0)


def test_the_same_people_every_month_do_not_pile_up_evidence():
    month = pd.DataFrame({"person_id": range(400), "sex": ["F", "M"] * 200})
    month["hired"] = words(month.index // 2 < np.where(month.sex == "F", 52, 68))
    frame = pd.concat([month.assign(applied=f"2026-{at:02}") for at in range(1, 13)])
    assert alerts(audit(frame)) == []
    assert alerts(audit(frame.drop(columns="person_id")))


@pytest.mark.parametrize(
    ("cause", "source", "words"),
    [("fall", "how_treated", "how like people are treated"), ("poorer", "who_applies", "“income”")],
)
def test_a_change_is_traced_to_its_source(cause, source, words):
    result = audit(history(6, **{cause: [4, 5]}))
    change = result.change
    assert (change.group, change.first, change.last) == ("F", "2026-05", "2026-06")
    assert getattr(change, source).value / change.total.value == pytest.approx(1, abs=0.25)
    assert words in result.findings[1].text.partition("Who applies accounts")[0]


def test_amounts_have_alerts_too():
    roles = {"problem": "regression", "target": "income", "sensitive": "sex"}
    result = forsetiml.audit(history(4, poorer=[2], rows=200), time="applied", **roles, **QUICK)
    assert alerts(result) == ["2026-03"]


def test_rows_without_a_date_are_counted_and_months_have_no_weeks():
    frame = history(2, rows=100).assign(applied=lambda rows: rows.applied.str[:7])
    frame.loc[:6, "applied"] = None
    assert audit(frame).periods.undated == 7
    with pytest.raises(InputError, match="only the month"):
        audit(frame, every="week")


def test_two_fair_years_seldom_alert_and_a_fall_is_found_in_two_months():
    assert false_alarms([0.5, 0.5], 100) <= 0.05
    assert found_in_two_months([0.5, 0.5], 100) >= 0.9
