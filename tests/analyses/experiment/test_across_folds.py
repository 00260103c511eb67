"""Every row of a small table, judged by a model that did not see it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference

import forsetiml
from benchmarks.across_folds import coverage
from forsetiml.metrics.assessment import GroupPair, Tolerances
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.transfer import Transfer
from forsetiml.tables.samples.lending import simulate_lending

ROLES = {
    "target": "loan_status",
    "favorable": "approved",
    "sensitive": "gender",
    "ignore": ["model_score", "model_decision"],
    "model": "logistic_regression",
}
PARITY = "statistical_parity"


@pytest.fixture(scope="module")
def loans() -> pd.DataFrame:
    return simulate_lending(1000, 1)


def test_a_model_that_memorizes_people_gets_no_credit_for_it():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(400, 3)).round(3), columns=list("abc")).assign(
        who=[f"P{at}" for at in range(400)],
        g=rng.choice(["x", "y"], 400),
        y=rng.integers(0, 2, 400),
    )
    [run] = forsetiml.experiment(
        pd.concat([people] * 3, ignore_index=True),
        target="y",
        favorable=1,
        sensitive="g",
        person="who",
        parameters={"n_estimators": 60, "max_depth": 8, "learning_rate": 0.5},
    ).runs
    assert sum(group.n for group in run.across_folds.groups) == 1200
    assert sum(group.people for group in run.across_folds.groups) == 400
    assert run.across_folds.utility["accuracy"].value == pytest.approx(0.5, abs=0.07)


def test_a_process_that_learns_nothing_gets_its_plain_figures_on_all_rows(loans):
    weights = np.random.default_rng(0).uniform(1, 4, len(loans))
    existing = {"model": "existing", "decision": "model_decision", "favorable_decision": "approved"}
    [run] = forsetiml.experiment(loans.assign(w=weights), **ROLES | existing, weight="w").runs
    approved = loans["model_decision"] == "approved"
    truth = demographic_parity_difference(
        approved, approved, sensitive_features=loans["gender"], sample_weight=weights
    )
    assert run.across_folds.gap(PARITY).value == pytest.approx(truth)
    assert dict(run.across_folds.gap_reach[PARITY]) == pytest.approx({"down": 0, "up": 0})


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (10_001, {}),
        (1000, {"across_folds": False}),
        (1000, {"test": {"region": "rural"}}),
        (4000, {"tolerances": {"gap": 0.5, "ratio": 0.1}}),
    ],
)
def test_no_folds_where_the_test_rows_do_or_were_chosen(rows, options):
    [run] = forsetiml.experiment(simulate_lending(rows, 1), **ROLES, **options).runs
    assert run.across_folds is None


def test_small_unknown_and_many_groups_and_amounts_are_judged_too(loans):
    crossed = loans.assign(ethnicity=loans["ethnicity"].mask(loans.index < 20))
    crossed.loc[20:24, "ethnicity"] = "Other"
    amount = {"problem": "regression", "target": "income", "favorable": None}
    for options in (
        {
            "sensitive": ["gender", "ethnicity"],
            "legitimate": "region",
            "mitigation": "reject_option",
        },
        amount | {"model": "linear_regression", "mitigation": "quantile_matching"},
    ):
        for run in forsetiml.experiment(crossed, **ROLES | options).runs:
            assert sum(group.n for group in run.across_folds.groups) == len(loans)
            for name, notion in run.across_folds.notions.items():
                assert 0 <= notion.gap.low <= notion.gap.value <= notion.gap.high, name


def test_the_interval_reaches_a_model_that_differs_from_those_of_its_folds():
    """The stand-ins have no gap, and the model itself has one of 0.2."""
    rng = np.random.default_rng(0)
    second, draws, tested = rng.random(5000) < 0.5, rng.random(5000), np.arange(1000)
    even, own = 1.0 * (draws < 0.5), 1.0 * (draws < 0.5 - 0.2 * second)
    groups = pd.Categorical(np.where(second, "b", "a"))
    rows = Observations("classification", groups, rng.integers(0, 2, 5000) * 1.0, even)
    pooled = replace(rows, decisions=np.concatenate([own[:1000], even[1000:]]))
    transfer = Transfer(pooled, pooled.take(tested), rows.take(tested))
    found = transfer.assess(
        GroupPair(unprivileged="b", privileged="a", named=True), Tolerances(), 0
    )
    assert found.gap(PARITY).value < 0.07
    assert found.gap(PARITY).high > 0.2
    assert found.metrics["statistical_parity_difference"].low < -0.2
    assert found.notions[PARITY].score.low < 0.6


def test_the_intervals_hold_the_deployed_rules_gap_and_are_narrower():
    found = coverage(6, ["group_thresholds"], model="logistic_regression")
    for title in ("Baseline", "Group thresholds"):
        covered, _, width, width_on_test = found[title]
        assert covered >= 0.8
        assert width < 0.6 * width_on_test
